// Package dict holds the fields of a hash or the members of a set.
//
// A small Dict is a packed run of records in insertion order, and a column of their deadlines.
// A large one is a [table.Table].
package dict

import (
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/sellby-dev/sellby/engine/internal/table"
)

// A Dict maps names to values and deadlines. The zero Dict is empty.
type Dict struct {
	packed    packed
	deadlines column
	large     *table.Table
	bound     table.Deadline // of a packed Dict's deadlines, while it has any
	count     int32
	volatile  int32
}

// A Field refers to one name in a Dict. It holds, as do the strings borrowed
// through it, until a field is added, deleted or given another value.
type Field struct {
	item      table.Item
	at, index int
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
	return d.packed.find(name)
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
	return d.deadlines.get(f.index)
}

// SetDeadline gives a field a deadline of at most [MaxDeadline], or [table.Never].
func (d *Dict) SetDeadline(f Field, deadline table.Deadline) {
	d.bound = min(d.Earliest(), deadline)
	d.volatile += weight(deadline) - weight(d.Deadline(f))
	if d.large != nil {
		d.large.SetDue(f.item, deadline)
	} else {
		d.deadlines = d.deadlines.set(f.index, deadline)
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
		d.enlarge()
	case len(d.packed)+size <= maxPackedBytes:
		d.packed = d.packed.grow(size)
	}
}

// Large returns an empty Dict that is not packed.
func Large() *Dict { return &Dict{large: new(table.Table)} }

// Add copies in a name that is not in the Dict, with no deadline.
func (d *Dict) Add(name, value string) Field {
	if d.large == nil && (d.count == maxPackedFields || !d.packed.fits(name, value)) {
		d.enlarge()
	}
	d.count++
	if d.large != nil {
		return Field{item: d.large.Insert(name, value)}
	}
	at := len(d.packed)
	d.packed = d.packed.add(name, value)
	return Field{at: at, index: d.Len() - 1}
}

// SetValue replaces a field's value, and returns the field.
func (d *Dict) SetValue(f Field, value string) Field {
	if d.large == nil {
		name := d.packed.name(f.at)
		if len(value) <= len(d.packed.value(f.at)) || d.packed.fits(name, value) {
			d.packed = d.packed.setValue(f.at, value)
			return f
		}
		d.enlarge()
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
		d.deadlines = d.deadlines.delete(f.index)
	}
}

func (d *Dict) enlarge() { d.large, d.packed, d.deadlines = d.table(), nil, nil }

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
	clone.packed, clone.deadlines = slices.Clone(d.packed), slices.Clone(d.deadlines)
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
		for f := (Field{}); f.at < len(d.packed) && yield(f); f.index++ {
			f.at = d.packed.next(f.at)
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
	f := Field{index: rng.IntN(d.Len())}
	for range f.index {
		f.at = d.packed.next(f.at)
	}
	return f
}

// Preload loads the start of a packed Dict into the cache. The result means nothing.
func (d *Dict) Preload() (loaded byte) {
	const cacheLine = 64
	for at := 0; at < min(len(d.packed), 8*cacheLine); at += cacheLine {
		loaded += d.packed[at]
	}
	return loaded
}
