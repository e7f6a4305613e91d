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

// Meta is what the table's owner notes about an item. It starts as zero.
type Meta struct {
	Touched uint32
	Origin  uint32
}

func (it Item) offset() uint8 { return uint8(it.slot) }
func (it Item) entry() *entry { return &it.page.entries[it.offset()] }

// spill returns the item's record if it is a long one, or nil.
func (it Item) spill() *spill {
	if !it.entry().isSpilled() {
		return nil
	}
	return &it.page.spills[it.entry().at()]
}

// Exists reports whether the item refers to a key.
func (it Item) Exists() bool { return it.page != nil }

// Slot returns the item's position, which never changes.
func (it Item) Slot() Slot { return it.slot }

// Key returns the item's key.
func (it Item) Key() string { return view.String(it.page.key(it.offset())) }

// Value returns the item's value.
func (it Item) Value() string { return view.String(it.page.value(it.offset())) }

// Due returns the item's deadline.
func (it Item) Due() Deadline { return it.page.deadlines[it.offset()] }

// Meta returns the owner's notes, to be changed in place.
func (it Item) Meta() *Meta {
	if it.page.meta == nil {
		it.page.meta = new([pageSlots]Meta)
	}
	return &it.page.meta[it.offset()]
}

// Rank returns one more note of the owner's, which starts as zero and takes no room until it is set.
func (it Item) Rank() uint32 {
	if it.page.ranks == nil {
		return 0
	}
	return it.page.ranks[it.offset()]
}

// SetRank changes what Rank returns.
func (it Item) SetRank(rank uint32) {
	if it.page.ranks == nil {
		it.page.ranks = new([pageSlots]uint32)
	}
	it.page.ranks[it.offset()] = rank
}

// Size returns the bytes that the meter counts for the item.
func (it Item) Size() int {
	if s := it.spill(); s != nil {
		return s.size() + it.ObjectSize()
	}
	return it.entry().size() + it.ObjectSize()
}

// Bytes returns the item's value, to be changed in place.
func (it Item) Bytes() []byte {
	if s := it.spill(); s != nil && s.shared {
		it.replaceSpilled(slices.Clone(s.bytes))
	}
	return it.page.value(it.offset())
}

func (it Item) replaceSpilled(bytes []byte) {
	s := it.spill()
	it.page.account(cap(bytes) - cap(s.bytes))
	s.Text = Text{bytes: bytes}
}

// Snapshot returns the item's value as a string that never changes. A long one is copied only if the item changes.
func (it Item) Snapshot() string {
	if s := it.spill(); s != nil {
		s.shared = true
		return it.Value()
	}
	return strings.Clone(it.Value())
}

// Share returns the item's value for another item to adopt. A long one is copied only if either item changes.
func (it Item) Share() Text { return Text{view.Bytes(it.Snapshot()), true} }

// Surrender is Share for an item that is about to be deleted, so that the other need never copy.
func (it Item) Surrender() Text {
	if s := it.spill(); s != nil {
		return s.Text
	}
	return it.Share()
}

// Adopt replaces the item's value.
func (it Item) Adopt(text Text) {
	if len(text.bytes) <= MaxInline {
		it.SetValue(view.String(text.bytes))
		return
	}
	key := it.Key()
	it.page.discard(it.offset())
	it.page.spill(it.offset(), key, text)
	it.page.repackIfUnder(2)
}

// SetValue replaces the item's value with a copy of value.
func (it Item) SetValue(value string) {
	p, i := it.page, it.offset()
	s := it.spill()
	switch {
	case s == nil && len(value) == int(it.entry().valueLen):
		copy(p.value(i), value)
	case s != nil && !s.shared && len(value) <= cap(s.bytes) && 4*(len(s.key)+len(value)) >= 3*(len(s.key)+cap(s.bytes)):
		s.bytes = append(s.bytes[:0], value...)
	default:
		key, before := it.Key(), p.arenaBytes
		p.discard(i)
		p.write(i, key, value)
		if p.arenaBytes < before {
			p.repackIfUnder(2)
		}
	}
}

// Extend pads the value with zeros to at least length, in amortized constant
// time a byte, and returns it to be changed in place.
func (it Item) Extend(length int) []byte {
	value := it.Bytes()
	if length <= len(value) {
		return value
	}
	if it.spill() == nil {
		var short [MaxInline + 1]byte
		copy(short[:], value)
		it.SetValue(view.String(short[:min(length, len(short))]))
		value = it.Bytes()
	}
	if missing := length - len(value); missing > 0 {
		it.replaceSpilled(append(value, make([]byte, missing)...))
	}
	return it.Bytes()
}
