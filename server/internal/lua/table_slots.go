package lua

import (
	"hash/maphash"
	"math/bits"
	"slices"
)

// A slot is an entry of the hash part. Keys with the same home are chained from
// it through other slots. A key stays when its value becomes nil.
type slot struct {
	key, value Value // the key is nil in an unused slot
	next       int
}

const noSlot = -1

var identitySeed = maphash.MakeSeed()

func (t *Table) home(key Value) int {
	mask := len(t.slots) - 1
	switch key.Kind() {
	case StringKind:
		return key.hash() & mask
	case NumberKind:
		if key.number() == 0 {
			return 0
		}
		return int((uint32(key.bits) + uint32(key.bits>>32)) % uint32(mask|1))
	case NilKind, BooleanKind:
		return int(flag(key.IsTrue())) & mask
	}
	return int(maphash.Comparable(identitySeed, key.pointer)) & mask
}

// identical returns the place of a value, if it is not nil and its key is this string at this address.
// That is the usual case, and small enough to be inlined. It may miss any other key.
func (t *Table) identical(name Value) *Value {
	for i := name.hash() & (len(t.slots) - 1); uint(i) < uint(len(t.slots)); {
		s := &t.slots[i]
		if s.key == name && s.value != (Value{}) {
			return &s.value
		}
		i = s.next
	}
	return nil
}

// unusedHome returns the slot that a new string goes to, if nothing has to move and no metamethod can apply.
func (t *Table) unusedHome(name Value) *slot {
	if i := name.hash() & (len(t.slots) - 1); t.Meta == nil && uint(i) < uint(len(t.slots)) && t.slots[i].key.IsNil() {
		return &t.slots[i]
	}
	return nil
}

func (t *Table) find(key Value) int {
	if len(t.slots) == 0 {
		return noSlot
	}
	if key.isString() {
		for i := key.hash() & (len(t.slots) - 1); i != noSlot; i = t.slots[i].next {
			other := t.slots[i].key
			if other == key || other.bits == key.bits && !other.isNumber() && other.text() == key.text() {
				return i
			}
		}
		return noSlot
	}
	for i := t.home(key); i != noSlot; i = t.slots[i].next {
		other := t.slots[i].key
		if other.pointer == key.pointer && other.Equal(key) && !key.IsNil() {
			return i
		}
	}
	return noSlot
}

// add is [Table.Set] for a key that is not among the slots.
func (t *Table) add(key, v Value) (isRebuilt bool) {
	if place := t.element(key); place != nil {
		*place = v
	} else if !t.insert(key, v) {
		t.rehash(key)
		t.add(key, v)
		return true
	}
	return false
}

// insert adds a key, unless that needs a slot and there is none.
func (t *Table) insert(key, v Value) bool {
	if len(t.slots) == 0 {
		return false
	}
	home := t.home(key)
	occupant := t.slots[home]
	if occupant.value.IsNil() {
		t.slots[home] = slot{key, v, occupant.next}
		return true
	}
	for t.free--; t.free >= 0 && !t.slots[t.free].key.IsNil(); {
		t.free--
	}
	if t.free < 0 {
		return false
	}
	if before := t.home(occupant.key); before == home {
		t.slots[t.free], t.slots[home].next = slot{key, v, occupant.next}, int(t.free)
	} else { // the occupant is a guest, and makes way
		for t.slots[before].next != home {
			before = t.slots[before].next
		}
		t.slots[t.free], t.slots[before].next, t.slots[home] = occupant, int(t.free), slot{key, v, noSlot}
	}
	return true
}

// rehash makes room for a new key. The array becomes the largest power of two that is more than half used.
func (t *Table) rehash(newKey Value) {
	var integers [32]int // by the power of two that first holds them
	entries := 0
	note := func(i int) {
		if entries++; i > 0 {
			integers[bits.Len(uint(i-1))]++
		}
	}
	note(arrayIndex(newKey))
	for i, v := range t.array {
		if !v.IsNil() {
			note(i + 1)
		}
	}
	for _, s := range t.slots {
		if !s.value.IsNil() {
			note(arrayIndex(s.key))
		}
	}
	size, elements := 0, 0
	for power, held := 0, 0; 1<<power/2 < entries; power++ {
		if held += integers[power]; held > 1<<power/2 {
			size, elements = 1<<power, held
		}
	}
	t.resize(size, entries-elements)
}

// A part that starts to grow gets memory for this many at once, and is then resized in place.
// That memory may be allocated with the table and so outlive its use, which is why an old part is cleared.
const smallPart = 4

func (t *Table) growArray(size int) {
	if size > cap(t.array) {
		old := t.array
		t.array = append(make([]Value, 0, max(size, smallPart)), old...)
		clear(old[:min(len(old), smallPart)])
	}
	t.array = t.array[:max(size, len(t.array))] // what is past the length is always nil
}

// emptySlots replaces the hash part with an empty one that has room for some entries.
func (t *Table) emptySlots(entries int) {
	switch size := 1 << bits.Len(uint(entries-1)); {
	case entries == 0:
		t.slots = nil
	case size <= smallPart && cap(t.slots) == smallPart:
		t.slots = t.slots[:size]
	case t.slots == nil: // many tables never get a second key
		t.slots = make([]slot, size)
	default:
		t.slots = make([]slot, size, max(size, smallPart))
	}
	for i := range t.slots {
		t.slots[i].next = noSlot
	}
	t.free = int32(len(t.slots))
}

func (t *Table) resize(elements, entries int) {
	t.growArray(elements)
	oldSlots, oldArray := t.slots, t.array
	if cap(oldSlots) == smallPart {
		oldSlots = append(make([]slot, 0, smallPart), oldSlots...)
		clear(t.slots)
	}
	if elements < len(oldArray) {
		t.array = slices.Clone(oldArray[:elements])
		defer clear(oldArray)
	}
	t.emptySlots(entries)
	for i, v := range oldArray[elements:] {
		if !v.IsNil() {
			t.SetAt(elements+i+1, v)
		}
	}
	for _, s := range slices.Backward(oldSlots) {
		if !s.value.IsNil() {
			t.add(s.key, s.value)
		}
	}
}
