package lua51

import (
	"hash/maphash"
	"math"
	"math/bits"
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// A slot is an entry of the hash part. Keys with the same home are chained from
// it through other slots. A key stays when its value becomes nil.
type slot struct {
	key, value lua.LValue // the key is Go's nil in an unused slot
	next       int
}

const noSlot = -1

var identitySeed = maphash.MakeSeed()

func (t *Table) homeOfString(s string) int {
	hash := uint32(len(s))
	for i := len(s) - 1; i >= 0; i-- {
		hash ^= hash<<5 + hash>>2 + uint32(s[i])
	}
	return int(hash & uint32(len(t.slots)-1))
}

func (t *Table) home(key lua.LValue) int {
	mask := uint32(len(t.slots) - 1)
	switch k := key.(type) {
	case lua.LString:
		return t.homeOfString(string(k))
	case lua.LNumber:
		if halves := math.Float64bits(float64(k)); k != 0 {
			return int((uint32(halves) + uint32(halves>>32)) % (mask | 1))
		}
	case lua.LBool:
		if k {
			return int(1 & mask)
		}
	default:
		return int(uint32(maphash.Comparable(identitySeed, key)) & mask)
	}
	return 0
}

func (t *Table) find(key lua.LValue) int {
	if len(t.slots) == 0 {
		return noSlot
	}
	i := t.home(key)
	for i != noSlot && t.slots[i].key != key {
		i = t.slots[i].next
	}
	return i
}

// insert adds a key, unless that needs a slot and there is none.
func (t *Table) insert(key, v lua.LValue) bool {
	if len(t.slots) == 0 {
		return false
	}
	home := t.home(key)
	occupant := t.slots[home]
	if occupant.value == lua.LNil {
		t.slots[home] = slot{key, v, occupant.next}
		return true
	}
	for t.free--; t.free >= 0 && t.slots[t.free].key != nil; {
		t.free--
	}
	if t.free < 0 {
		return false
	}
	if before := t.home(occupant.key); before == home {
		t.slots[t.free], t.slots[home].next = slot{key, v, occupant.next}, t.free
	} else { // the occupant is a guest, and makes way
		for t.slots[before].next != home {
			before = t.slots[before].next
		}
		t.slots[t.free], t.slots[before].next, t.slots[home] = occupant, t.free, slot{key, v, noSlot}
	}
	return true
}

// rehash makes room for a new key. The array becomes the largest power of two that is more than half used.
func (t *Table) rehash(newKey lua.LValue) {
	var integers [32]int // by the power of two that first holds them
	entries := 0
	note := func(i int) {
		if entries++; i > 0 {
			integers[bits.Len(uint(i-1))]++
		}
	}
	note(position(newKey))
	for i, v := range t.array {
		if v != lua.LNil {
			note(i + 1)
		}
	}
	for _, s := range t.slots {
		if s.value != lua.LNil {
			note(position(s.key))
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
const smallPart = 4

func (t *Table) growArray(size int) {
	if size > cap(t.array) {
		t.array = append(make([]lua.LValue, 0, max(size, smallPart)), t.array...)
	}
	for len(t.array) < size {
		t.array = append(t.array, lua.LNil)
	}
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
		t.slots[i] = slot{nil, lua.LNil, noSlot}
	}
	t.free = len(t.slots)
}

func (t *Table) resize(elements, entries int) {
	t.growArray(elements)
	oldSlots, cutOff := t.slots, t.array[elements:]
	if cap(oldSlots) == smallPart {
		oldSlots = append(make([]slot, 0, smallPart), oldSlots...)
	}
	if t.array = t.array[:elements]; len(cutOff) > 0 {
		t.array = slices.Clone(t.array)
	}
	t.emptySlots(entries)
	for i, v := range cutOff {
		if v != lua.LNil {
			t.SetAt(elements+i+1, v)
		}
	}
	for _, s := range slices.Backward(oldSlots) {
		if s.value != lua.LNil {
			t.Set(s.key, s.value)
		}
	}
}
