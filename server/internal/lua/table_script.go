package lua

import "math"

// These are the operations on a table that a script is charged for, and that can raise an error.

// NewTable returns a table with room for some elements and some other entries.
func (vm *VM) NewTable(elements, entries int) *Table {
	vm.Allocate(tableSize + elements*valueSize + entries*slotSize)
	t := vm.arena.newTable()
	if elements > 0 {
		t.array = vm.arena.newValues(elements)
	}
	if entries > 0 {
		t.emptySlots(vm.arena, entries)
	}
	return t
}

// entryAfter returns the entry after a key of t, or the first after nil.
func (vm *VM) entryAfter(t *Table, key Value) (next, v Value) {
	place := arrayIndex(key)
	if !key.IsNil() && (place == 0 || place > len(t.array)) {
		i := t.find(key)
		if i == noSlot {
			vm.Throw(String("invalid key to 'next'"))
		}
		place = len(t.array) + i + 1
	}
	next, v, end := t.from(place)
	vm.SpendOn(key)
	vm.Spend(end - place)
	return next, v
}

// Set is [Table.Set] for a script, which may be refused.
func (vm *VM) Set(t *Table, key, v Value) {
	vm.Writable(t)
	if key.isNumber() && math.IsNaN(key.number()) {
		vm.failHere("table index is NaN")
	} else if key.IsNil() {
		vm.failHere("table index is nil")
	}
	vm.SpendOn(key)
	isRebuilt := t.set(vm.arena, key, v)
	if isRebuilt {
		vm.Allocate(t.size())
	}
}

// SetAt is [VM.Set] for an integer.
func (vm *VM) SetAt(t *Table, i int, v Value) {
	if 0 < i && i <= len(t.array) && !t.ReadOnly {
		t.array[i-1] = v
	} else {
		vm.Set(t, Int(i), v)
	}
}

// Writable raises an error if t is read-only.
func (vm *VM) Writable(t *Table) {
	if t.ReadOnly {
		vm.failHere("Attempt to modify a readonly table")
	}
}

// next is the iterator of pairs.
func next(c Call) int {
	key, v := c.entryAfter(c.Table(1), c.Arg(2))
	if key.IsNil() {
		return c.Return(key)
	}
	return c.Return(key, v)
}

// nextElement is the iterator of ipairs.
func nextElement(c Call) int {
	i := c.Int(2) + 1
	if v := c.Table(1).At(i); !v.IsNil() {
		return c.Return(Int(i), v)
	}
	return 0
}
