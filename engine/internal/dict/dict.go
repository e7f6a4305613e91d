// Package dict holds the fields of a hash or the members of a set.
//
// A small Dict is one packed byte slice in insertion order. A large one is a
// [table.Table].
package dict

import (
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/sellby-dev/sellby/engine/internal/table"
)

// A Dict maps names to values and deadlines. The zero Dict is empty.
type Dict struct {
	packed   packed
	large    *table.Table
	bound    table.Deadline // of a packed Dict's deadlines, while it has any
	count    int32
	volatile int32
}

// A Field refers to one name in a Dict. It holds, as do the strings borrowed
// through it, until a field is added, deleted or given another value.
type Field struct {
	item table.Item
	at   int
}

// Len returns the number of fields.
func (d *Dict) Len() int { return int(d.count) }

// Volatile returns the number of fields with a deadline.
func (d *Dict) Volatile() int { return int(d.volatile) }

// Packed reports whether the Dict is still small.
func (d *Dict) Packed() bool { return d.large == nil }

// Find returns the field with the name.
func (d *Dict) Find(name string) (Field, bool) {
	if d.large != nil {
		it := d.large.Find(name)
		return Field{item: it}, it.Exists()
	}
	at := d.packed.find(name)
	return Field{at: at}, at >= 0
}

// Prefetch warms the cache for finding up to [table.PrefetchBatch] names.
func (d *Dict) Prefetch(names []string) {
	if d.large != nil {
		d.large.Prefetch(nil, names, new(table.Hints))
	}
}

// Name returns a field's name.
func (d *Dict) Name(f Field) string {
	if d.large != nil {
		return f.item.Key()
	}
	return d.packed.name(f.at)
}

// Value returns a field's value.
func (d *Dict) Value(f Field) string {
	if d.large != nil {
		return f.item.Value()
	}
	return d.packed.value(f.at)
}

// Deadline returns a field's deadline.
func (d *Dict) Deadline(f Field) table.Deadline {
	if d.large != nil {
		return f.item.Due()
	}
	return d.packed.deadline(f.at)
}

// SetDeadline gives a field a deadline of at most [MaxDeadline], or [table.Never].
func (d *Dict) SetDeadline(f Field, deadline table.Deadline) {
	d.bound = min(d.Earliest(), deadline)
	d.volatile += weight(deadline) - weight(d.Deadline(f))
	if d.large != nil {
		d.large.SetDue(f.item, deadline)
	} else {
		d.packed.setDeadline(f.at, deadline)
	}
}

func weight(deadline table.Deadline) int32 {
	if deadline == table.Never {
		return 0
	}
	return 1
}

// Reserve makes room for adding fields whose names and values total size bytes.
func (d *Dict) Reserve(fields, size int) {
	size += fields * headerSize
	switch {
	case d.large != nil:
	case fields > maxPackedFields:
		d.unpack()
	case len(d.packed)+size <= maxPackedBytes:
		d.packed = d.packed.grow(size)
	}
}

// Large returns an empty Dict that is not packed.
func Large() *Dict { return &Dict{large: new(table.Table)} }

// Add copies in a name that is not in the Dict, with no deadline.
func (d *Dict) Add(name, value string) Field {
	if d.large == nil && (d.count == maxPackedFields || !d.packed.fits(name, value)) {
		d.unpack()
	}
	d.count++
	if d.large != nil {
		return Field{item: d.large.Insert(name, value)}
	}
	at := len(d.packed)
	d.packed = d.packed.add(name, value)
	return Field{at: at}
}

// SetValue replaces a field's value, and returns the field.
func (d *Dict) SetValue(f Field, value string) Field {
	if d.large == nil {
		name := d.packed.name(f.at)
		if len(value) <= len(d.packed.value(f.at)) || d.packed.fits(name, value) {
			d.packed = d.packed.setValue(f.at, value)
			return f
		}
		d.unpack()
		f, _ = d.Find(name)
	}
	f.item.SetValue(value)
	return f
}

// Delete removes a field.
func (d *Dict) Delete(f Field) {
	d.count--
	d.volatile -= weight(d.Deadline(f))
	if d.large != nil {
		d.large.Delete(f.item)
	} else {
		d.packed = slices.Delete(d.packed, f.at, d.packed.next(f.at))
	}
}

func (d *Dict) unpack() { d.large, d.packed = d.table(), nil }

// table copies the fields into a new table.
func (d *Dict) table() *table.Table {
	t := new(table.Table)
	for f := range d.All() {
		t.SetDue(t.Insert(d.Name(f), d.Value(f)), d.Deadline(f))
	}
	return t
}

// Clone returns an independent copy.
func (d *Dict) Clone() Dict {
	clone := *d
	clone.packed = slices.Clone(d.packed)
	if d.large != nil {
		clone.large = d.table()
	}
	return clone
}

// All yields every field. None may be added or deleted meanwhile.
func (d *Dict) All() iter.Seq[Field] {
	return func(yield func(Field) bool) {
		if d.large != nil {
			for it := range d.large.From(0) {
				if !yield(Field{item: it}) {
					return
				}
			}
		}
		for at := 0; at < len(d.packed) && yield(Field{at: at}); {
			at = d.packed.next(at)
		}
	}
}

// Scan is [table.Table.Scan]. A packed Dict is visited whole, as Redis does it.
func (d *Dict) Scan(cursor uint64, count int, visit func(Field)) uint64 {
	if d.large != nil {
		return d.large.Scan(cursor, count, func(it table.Item) { visit(Field{item: it}) })
	}
	for f := range d.All() {
		visit(f)
	}
	return 0
}

// Random returns a uniformly chosen field of a Dict that is not empty.
func (d *Dict) Random(rng *rand.Rand) Field {
	if d.large != nil {
		return Field{item: d.large.Random(rng)}
	}
	at := 0
	for range rng.IntN(d.Len()) {
		at = d.packed.next(at)
	}
	return Field{at: at}
}

// Size estimates the bytes that the Dict takes, from its first fields.
func (d *Dict) Size() int {
	if d.large == nil {
		return cap(d.packed)
	}
	const samples = 8
	seen, size := 0, 0
	d.large.Scan(0, samples, func(it table.Item) {
		seen, size = seen+1, size+table.ItemOverhead+len(it.Key())+len(it.Value())
	})
	return int(float64(size) / float64(max(seen, 1)) * float64(d.Len()))
}

// Preload loads the start of a packed Dict into the cache. The result means nothing.
func (d *Dict) Preload() (loaded byte) {
	const cacheLine = 64
	for at := 0; at < min(len(d.packed), 8*cacheLine); at += cacheLine {
		loaded += d.packed[at]
	}
	return loaded
}
