package lua

import (
	"iter"
	"math"
)

// A Table is a table of Lua. It keeps each entry where Lua 5.1 would, in an
// array or in a hash part, because scripts can tell: by the order of pairs and
// of JSON's keys, and by the length of a list with holes.
//
// Its methods know nothing of metamethods or of ReadOnly. The zero Table is empty.
type Table struct {
	Meta     *Table
	ReadOnly bool

	mark  mark
	free  int32 // no slot from this one on is unused
	array []Value
	slots []slot // none, or a power of two
}

func (t *Table) size() int { return tableSize + len(t.array)*valueSize + len(t.slots)*slotSize }

// Reset makes t a new table whose array is list, which it does not copy.
func (t *Table) Reset(list []Value) { *t = Table{array: list} }

// arrayIndex returns the integer that a key is, or 0 if it could not be in an array.
func arrayIndex(key Value) int {
	if n := key.number(); key.isNumber() && 1 <= n && n <= math.MaxInt32 && float64(int(n)) == n {
		return int(n)
	}
	return 0
}

// element returns the place of a key's value, if that is in the array.
func (t *Table) element(key Value) *Value {
	i := int(key.number())
	if key.isNumber() && uint(i-1) < uint(len(t.array)) && float64(i) == key.number() {
		return &t.array[i-1]
	}
	return nil
}

// Get returns the value of a key.
func (t *Table) Get(key Value) Value {
	if v := t.element(key); v != nil {
		return *v
	}
	if i := t.find(key); i != noSlot {
		return t.slots[i].value
	}
	return Nil
}

// At returns the value of an integer.
func (t *Table) At(i int) Value {
	if 0 < i && i <= len(t.array) {
		return t.array[i-1]
	} else if len(t.slots) == 0 {
		return Nil
	}
	return t.Get(Int(i))
}

// Field returns the value of a string. The table may be nil.
func (t *Table) Field(name string) Value {
	if t == nil || len(t.slots) == 0 {
		return Nil
	}
	return t.Get(String(name))
}

// Set gives a value to a key that is neither nil nor NaN.
func (t *Table) Set(key, v Value) { t.set(nil, key, v) }

func (t *Table) set(a *arena, key, v Value) (isRebuilt bool) {
	if place := t.element(key); place != nil {
		*place = v
	} else if i := t.find(key); i != noSlot {
		t.slots[i].value = v
	} else if !t.insert(key, v) {
		t.rehash(a, key)
		t.set(a, key, v)
		return true
	}
	return false
}

// SetAt gives a value to an integer.
func (t *Table) SetAt(i int, v Value) {
	if 0 < i && i <= len(t.array) {
		t.array[i-1] = v
	} else {
		t.Set(Int(i), v)
	}
}

// SetField gives a value to a string.
func (t *Table) SetField(name string, v Value) { t.Set(String(name), v) }

// Len returns an index that has a value, or 0, such that the next has none.
// A list with holes has several, and this search finds the one that Lua's does.
func (t *Table) Len() int {
	array := t.array
	if n := len(array); n > 0 && array[n-1].IsNil() {
		return border(0, n, func(i int) bool { return array[i-1].IsNil() })
	}
	present, absent := len(array), len(array)+1
	for !t.At(absent).IsNil() && absent <= math.MaxInt32/2 {
		present, absent = absent, 2*absent
	}
	return border(present, absent, func(i int) bool { return t.At(i).IsNil() })
}

// border bisects between an index that has a value and a higher one that has none.
func border(present, absent int, isAbsent func(int) bool) int {
	for absent-present > 1 {
		if middle := (present + absent) >> 1; isAbsent(middle) {
			absent = middle
		} else {
			present = middle
		}
	}
	return present
}

// from returns the first entry at or after a place, which counts through the array and then the slots.
func (t *Table) from(place int) (key, v Value, next int) {
	for ; place < len(t.array); place++ {
		if v := t.array[place]; !v.IsNil() {
			return Int(place + 1), v, place + 1
		}
	}
	for ; place < len(t.array)+len(t.slots); place++ {
		if s := t.slots[place-len(t.array)]; !s.value.IsNil() {
			return s.key, s.value, place + 1
		}
	}
	return Nil, Nil, place
}

// All iterates over the entries.
func (t *Table) All() iter.Seq2[Value, Value] {
	return func(yield func(key, v Value) bool) {
		for key, v, place := t.from(0); !key.IsNil() && yield(key, v); {
			key, v, place = t.from(place)
		}
	}
}

// Capacity returns the number of places that going through all entries has to look at.
func (t *Table) Capacity() int { return len(t.array) + len(t.slots) }
