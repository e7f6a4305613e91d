package lua51

import (
	"fmt"
	"iter"
	"math"

	lua "github.com/yuin/gopher-lua"
)

// A Table is a table of Lua. It keeps each entry where Lua 5.1 would, in an
// array or in a hash part, because scripts can tell: by the order of pairs and
// of JSON's keys, and by the length of a list with holes. gopher-lua's own table
// differs in those, and fills memory up to any integer key.
//
// Its methods know nothing of metamethods or of ReadOnly. The zero Table is empty.
type Table struct {
	Meta     *Table
	ReadOnly bool

	array []lua.LValue
	slots []slot // none, or a power of two
	free  int    // no slot from this one on is unused
}

// NewTable returns a table with room for some elements and some other entries.
func NewTable(elements, entries int) *Table {
	t := new(Table)
	t.resize(elements, entries)
	return t
}

func (t *Table) String() string { return fmt.Sprintf("table: %p", t) }

// Type implements [lua.LValue].
func (*Table) Type() lua.LValueType { return lua.LTTable }

// Reset makes the table a list of n nils, in its old memory if that is about the right size.
func (t *Table) Reset(n int) {
	const spare = 64
	if cap(t.array) > n+spare {
		t.array = nil
	}
	*t = Table{array: t.array[:0]}
	t.growArray(n)
}

// position returns the integer that a key is, or 0 if it could not be in an array.
func position(key lua.LValue) int {
	if n, ok := key.(lua.LNumber); ok && 1 <= n && n <= math.MaxInt32 && lua.LNumber(int(n)) == n {
		return int(n)
	}
	return 0
}

// Get returns the value of a key.
func (t *Table) Get(key lua.LValue) lua.LValue {
	if i := position(key); 0 < i && i <= len(t.array) {
		return t.array[i-1]
	}
	if i := t.find(key); i != noSlot {
		return t.slots[i].value
	}
	return lua.LNil
}

// At returns the value of an integer.
func (t *Table) At(i int) lua.LValue {
	if 0 < i && i <= len(t.array) {
		return t.array[i-1]
	} else if len(t.slots) == 0 {
		return lua.LNil
	}
	return t.Get(lua.LNumber(i))
}

// Field returns the value of a string. The table may be nil.
func (t *Table) Field(name string) lua.LValue {
	if t != nil && len(t.slots) > 0 {
		for i := t.homeOfString(name); i != noSlot; i = t.slots[i].next {
			if key, ok := t.slots[i].key.(lua.LString); ok && string(key) == name {
				return t.slots[i].value
			}
		}
	}
	return lua.LNil
}

// Set gives a value to a key that is neither nil nor NaN.
func (t *Table) Set(key, v lua.LValue) {
	if i := position(key); 0 < i && i <= len(t.array) {
		t.array[i-1] = v
	} else if i := t.find(key); i != noSlot {
		t.slots[i].value = v
	} else if !t.insert(key, v) {
		t.rehash(key)
		t.Set(key, v)
	}
}

// SetAt gives a value to an integer.
func (t *Table) SetAt(i int, v lua.LValue) {
	if 0 < i && i <= len(t.array) {
		t.array[i-1] = v
	} else {
		t.Set(lua.LNumber(i), v)
	}
}

// SetField gives a value to a string.
func (t *Table) SetField(name string, v lua.LValue) { t.Set(lua.LString(name), v) }

// Len returns an index that has a value, or 0, such that the next has none.
func (t *Table) Len() int {
	present, absent := 0, len(t.array)
	if absent == 0 || t.array[absent-1] != lua.LNil {
		for present, absent = absent, absent+1; t.At(absent) != lua.LNil && absent <= math.MaxInt32/2; {
			present, absent = absent, 2*absent
		}
	}
	for absent-present > 1 {
		if middle := (present + absent) / 2; t.At(middle) == lua.LNil {
			absent = middle
		} else {
			present = middle
		}
	}
	return present
}

// from returns the first entry at or after a place, which counts through the array and then the slots.
func (t *Table) from(place int) (key, v lua.LValue, next int) {
	for ; place < len(t.array); place++ {
		if v = t.array[place]; v != lua.LNil {
			return lua.LNumber(place + 1), v, place + 1
		}
	}
	for ; place < len(t.array)+len(t.slots); place++ {
		if s := t.slots[place-len(t.array)]; s.value != lua.LNil {
			return s.key, s.value, place + 1
		}
	}
	return lua.LNil, lua.LNil, place
}

// All iterates over the entries.
func (t *Table) All() iter.Seq2[lua.LValue, lua.LValue] {
	return func(yield func(key, v lua.LValue) bool) {
		for key, v, place := t.from(0); key != lua.LNil && yield(key, v); {
			key, v, place = t.from(place)
		}
	}
}

// Next returns the entry after a key of t, or the first after nil.
func (c Call) Next(t *Table, key lua.LValue) (next, v lua.LValue) {
	place := position(key)
	if key != lua.LNil && (place == 0 || place > len(t.array)) {
		i := t.find(key)
		if i == noSlot {
			c.failHere("invalid key to 'next'")
		}
		place = len(t.array) + i + 1
	}
	next, v, end := t.from(place)
	c.Spend(end - place)
	return next, v
}

// Set is [Table.Set] for a script, which may be refused.
func (c Call) Set(t *Table, key, v lua.LValue) {
	c.Writable(t)
	if n, ok := key.(lua.LNumber); ok && math.IsNaN(float64(n)) {
		c.failHere("table index is NaN")
	} else if key == lua.LNil {
		c.failHere("table index is nil")
	}
	c.spendOnKey(key)
	t.Set(key, v)
}

// spendOnKey accounts for hashing.
func (c Call) spendOnKey(key lua.LValue) {
	if s, ok := key.(lua.LString); ok {
		c.SpendBytes(len(s))
	}
}

const errReadOnly = "Attempt to modify a readonly table"

// Writable raises an error if t is read-only.
func (c Call) Writable(t *Table) {
	if t.ReadOnly {
		c.failHere(errReadOnly)
	}
}
