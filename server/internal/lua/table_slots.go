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

// find returns the slot of a key. An equal string replaces the key, so that [Table.identical] finds it the next time.
// A read-only table keeps its own, as it outlives the strings that are lent to a run.
func (t *Table) find(key Value) int {
	if len(t.slots) == 0 {
		return noSlot
	}
	if key.isString() {
		for i := key.hash() & (len(t.slots) - 1); i != noSlot; i = t.slots[i].next {
			other := &t.slots[i].key
			if *other == key {
				return i
			}
			if other.bits == key.bits && !other.isNumber() && other.text() == key.text() {
				if !t.ReadOnly {
					*other = key
				}
				return i
			}
		}
		return noSlot
	}
	for i := t.home(key); i != noSlot; i = t.slots[i].next {
		other := t.slots[i].key
		if other.pointer == key.pointer && (key.isNumber() && other.number() == key.number() || other == key && !key.IsNil()) {
			return i
		}
	}
	return noSlot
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
func (t *Table) rehash(a *arena, newKey Value) {
	var integers [32]int // by the power of two that first holds them
	entries := 0
	note := func(i int) {
		entries++
		if i > 0 {
			integers[bits.Len(uint(i-1))]++
		}
	}
	note(arrayIndex(newKey))
	for power := 0; 1<<power/2 < len(t.array); power++ {
		used := countValues(t.array[1<<power/2 : min(1<<power, len(t.array))])
		integers[power] += used
		entries += used
	}
	for _, s := range t.slots {
		if !s.value.IsNil() {
			note(arrayIndex(s.key))
		}
	}
	size, elements := 0, 0
	for power, held := 0, 0; 1<<power/2 < entries; power++ {
		held += integers[power]
		if held > 1<<power/2 {
			size, elements = 1<<power, held
		}
	}
	t.resize(a, size, entries-elements)
}

func countValues(values []Value) (n int) {
	for _, v := range values {
		if !v.IsNil() {
			n++
		}
	}
	return n
}

// emptySlots gives the table a new hash part with room for some entries.
func (t *Table) emptySlots(a *arena, entries int) {
	var slots []slot
	if entries > 0 {
		slots = a.newSlots(1 << bits.Len(uint(entries-1)))
	}
	for i := range slots {
		slots[i].next = noSlot
	}
	t.slots, t.free = slots, int32(len(slots))
}

// resize moves the entries to parts of new sizes, in Lua's order, since that decides which slot each gets.
func (t *Table) resize(a *arena, elements, entries int) {
	oldArray, oldSlots := t.array, t.slots
	if elements != len(oldArray) {
		t.array = a.newValues(elements)
		copy(t.array, oldArray)
	}
	t.emptySlots(a, entries)
	for i := elements; i < len(oldArray); i++ {
		if !oldArray[i].IsNil() {
			t.place(Int(i+1), oldArray[i])
		}
	}
	for _, s := range slices.Backward(oldSlots) {
		if !s.value.IsNil() {
			t.place(s.key, s.value)
		}
	}
}

// place adds a key that there is room for.
func (t *Table) place(key, v Value) {
	if element := t.element(key); element != nil {
		*element = v
	} else {
		t.insert(key, v)
	}
}
