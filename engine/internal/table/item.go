package table

import (
	"slices"
	"strings"

	"github.com/sellby-dev/sellby/engine/view"
)

// An Item refers to one key of a table, until that key is deleted.
// The zero Item refers to none.
//
// The strings and bytes that it returns are borrowed: they hold until the next
// insertion into the table, or the next change of this item's value.
type Item struct {
	page *page
	slot Slot
}

// An Object is a value that is more than bytes.
type Object interface {
	Len() int
}

// Meta is what the table's owner notes about an item. It starts as zero.
type Meta struct {
	Touched uint32
	Origin  uint32
}

func (it Item) offset() uint8 { return uint8(it.slot) }
func (it Item) entry() *entry { return &it.page.entries[it.offset()] }

// spill returns the item's record if it is a long one, or nil.
func (it Item) spill() *spill {
	if it.entry().keyLen != spilled {
		return nil
	}
	return &it.page.spills[it.offset()]
}

// Exists reports whether the item refers to a key.
func (it Item) Exists() bool { return it.page != nil }

// Slot returns the item's position, which never changes.
func (it Item) Slot() Slot { return it.slot }

// Key returns the item's key.
func (it Item) Key() string { return view.String(it.page.key(it.offset())) }

// Value returns the item's value.
func (it Item) Value() string { return view.String(it.page.value(it.offset())) }

// Bytes returns the item's value, to be changed in place.
func (it Item) Bytes() []byte {
	if s := it.spill(); s != nil && s.shared {
		s.value, s.shared = slices.Clone(s.value), false
	}
	return it.page.value(it.offset())
}

// Snapshot returns the item's value as a string that never changes. A long one is copied only if the item changes.
func (it Item) Snapshot() string {
	if s := it.spill(); s != nil {
		s.shared = true
		return it.Value()
	}
	return strings.Clone(it.Value())
}

// Due returns the item's deadline.
func (it Item) Due() Deadline { return it.page.deadlines[it.offset()] }

// Meta returns the owner's notes, to be changed in place.
func (it Item) Meta() *Meta { return &it.entry().Meta }

// Kind returns the tag that SetObject gave, or 0.
func (it Item) Kind() uint8 { return it.entry().kind }

// Object returns the item's object, or nil.
func (it Item) Object() Object {
	if it.Kind() == 0 {
		return nil
	}
	return it.page.objects[it.offset()]
}

// SetObject attaches an object under a tag other than 0, or with 0 and nil detaches it.
func (it Item) SetObject(kind uint8, object Object) {
	if it.page.objects == nil {
		it.page.objects = new([pageSlots]Object)
	}
	it.entry().kind, it.page.objects[it.offset()] = kind, object
}

// SetValue replaces the item's value with a copy of value.
func (it Item) SetValue(value string) {
	p, i := it.page, it.offset()
	if p.resize(i, len(value)) {
		copy(p.value(i), value)
		return
	}
	key := it.Key()
	p.discard(i)
	p.write(i, key, value)
}

// Adopt is SetValue for a string that never changes. A long one is copied only if the item changes.
func (it Item) Adopt(value string) {
	if len(value) < spilled {
		it.SetValue(value)
		return
	}
	key := strings.Clone(it.Key())
	it.page.discard(it.offset())
	it.page.spill(it.offset(), spill{key, view.Bytes(value), true})
}

// Extend pads the value with zeros to at least length, in amortized constant
// time a byte, and returns it to be changed in place.
func (it Item) Extend(length int) []byte {
	value := it.Bytes()
	if length <= len(value) {
		return value
	}
	if it.spill() == nil {
		var short [spilled]byte
		copy(short[:], value)
		it.SetValue(view.String(short[:min(length, spilled)]))
		value = it.Bytes()
	}
	if missing := length - len(value); missing > 0 {
		it.spill().value = append(value, make([]byte, missing)...)
	}
	return it.Bytes()
}
