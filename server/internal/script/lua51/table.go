package lua51

import (
	"iter"
	"maps"
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// A sparse is the key of a positive integer that does not adjoin a table's array.
// Given the number itself, gopher-lua would fill the gap and count it in the length.
type sparse float64

func (sparse) String() string       { return "number" }
func (sparse) Type() lua.LValueType { return lua.LTNumber }

// vacated is the value of a sparse key that was removed, from which a traversal may still go on.
var vacated lua.LValue = sparse(0)

// sealed stands in for the metatable of a read-only table.
var sealed lua.LValue = lua.LTrue

// NewTable returns a table with room for an array.
func NewTable(elements int) *lua.LTable {
	var anyState *lua.LState
	return anyState.CreateTable(elements, 0)
}

// NewRecord returns a table for a few named fields, for which the default room is far too much.
func NewRecord() *lua.LTable {
	var anyState *lua.LState
	return anyState.CreateTable(0, 1)
}

// Library returns a read-only table of functions.
func (vm *VM) Library(functions Functions) *lua.LTable {
	t := NewRecord()
	t.Metatable = sealed
	vm.Add(t, functions)
	return t
}

// Add puts functions into a table, even a read-only one.
func (vm *VM) Add(t *lua.LTable, functions Functions) {
	for _, name := range slices.Sorted(maps.Keys(functions)) {
		t.RawSetString(name, vm.Function(functions[name]))
	}
}

// Strict makes t read-only, and reading a key that it lacks an error.
func (vm *VM) Strict(t *lua.LTable) *lua.LTable {
	t.Metatable = vm.strict
	return t
}

// Writable raises an error if t is read-only.
func (c Call) Writable(t *lua.LTable) {
	if t.Metatable != lua.LNil && (t.Metatable == sealed || t.Metatable == c.strict) {
		c.failHere(errReadOnly)
	}
}

const errReadOnly = "Attempt to modify a readonly table"

// Metatable returns a value's metatable, or nil.
func (vm *VM) Metatable(v lua.LValue) *lua.LTable {
	if t, ok := v.(*lua.LTable); ok {
		meta, _ := t.Metatable.(*lua.LTable)
		return meta
	} else if v.Type() == lua.LTString {
		return vm.stringMeta
	}
	return nil
}

// Metafield returns a field of a value's metatable, or Lua's nil.
func (vm *VM) Metafield(v lua.LValue, name string) lua.LValue {
	if meta := vm.Metatable(v); meta != nil {
		return meta.RawGetString(name)
	}
	return lua.LNil
}

func position(key lua.LValue) (int, bool) {
	n, ok := key.(lua.LNumber)
	if !ok || n < 1 || n > math.MaxInt32 {
		return 0, false
	}
	return int(n), lua.LNumber(int(n)) == n
}

// Get reads a key without metamethods.
func Get(t *lua.LTable, key lua.LValue) lua.LValue {
	if i, ok := position(key); ok {
		return At(t, i)
	}
	return t.RawGetH(key)
}

// At is [Get] for an integer.
func At(t *lua.LTable, i int) lua.LValue {
	if i < 1 || i > math.MaxInt32 {
		return t.RawGetH(lua.LNumber(i))
	}
	if v := t.RawGetInt(i); v != lua.LNil {
		return v
	}
	if v := t.RawGetH(sparse(i)); v != vacated {
		return v
	}
	return lua.LNil
}

// Set writes a key without metamethods.
func (c Call) Set(t *lua.LTable, key, v lua.LValue) {
	c.Writable(t)
	if i, ok := position(key); ok {
		SetAt(t, i, v)
		return
	}
	if n, ok := key.(lua.LNumber); ok && math.IsNaN(float64(n)) {
		c.failHere("table index is NaN")
	} else if key == lua.LNil {
		c.failHere("table index is nil")
	}
	t.RawSetH(key, v)
}

// SetAt is [Call.Set] for an integer and a table that is known to be writable.
func SetAt(t *lua.LTable, i int, v lua.LValue) {
	switch n := t.Len(); {
	case i < 1 || i > math.MaxInt32:
		t.RawSetH(lua.LNumber(i), v)
	case i > n+1 && v != lua.LNil:
		t.RawSetH(sparse(i), v)
	case i > n+1:
		if At(t, i) != lua.LNil {
			t.RawSetH(sparse(i), vacated)
		}
	case i == n && v == lua.LNil:
		t.RawSetInt(i, v)
		for range n - t.Len() { // or every Len would walk over them
			t.Remove(0)
		}
	case i <= n:
		t.RawSetInt(i, v)
	default:
		for v != lua.LNil && v != vacated {
			t.RawSetInt(i, v)
			i++
			if v = t.RawGetH(sparse(i)); v != lua.LNil {
				t.RawSetH(sparse(i), lua.LNil)
			}
		}
	}
}

// Next returns the entry after key: those of the array, and then the others in the order of their making.
func Next(t *lua.LTable, key lua.LValue) (next, v lua.LValue) {
	i, isInteger := position(key)
	if n := t.Len(); key == lua.LNil || isInteger && (i <= n || t.RawGetH(sparse(i)) == lua.LNil) {
		for i++; i <= n; i++ {
			if v = t.RawGetInt(i); v != lua.LNil {
				return lua.LNumber(i), v
			}
		}
		if key = lua.LNil; n > 0 {
			key = lua.LNumber(n)
		}
	} else if isInteger {
		key = sparse(i)
	}
	for next, v = t.Next(key); v == vacated; {
		next, v = t.Next(next)
	}
	if n, ok := next.(sparse); ok {
		next = lua.LNumber(n)
	}
	return next, v
}

// All iterates over a table as [Next] does.
func All(t *lua.LTable) iter.Seq2[lua.LValue, lua.LValue] {
	return func(yield func(key, v lua.LValue) bool) {
		for key, v := Next(t, lua.LNil); key != lua.LNil && yield(key, v); {
			key, v = Next(t, key)
		}
	}
}
