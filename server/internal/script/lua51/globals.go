package lua51

import (
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// Globals are the global variables of some chunks. Scripts can only read them, and only those that exist.
type Globals struct {
	// Table shows them to scripts.
	Table *Table
	env   *lua.LTable // from which the interpreter reads them
}

// NewGlobals returns globals without any variable.
func (vm *VM) NewGlobals() Globals {
	g := Globals{vm.Strict(new(Table)), vm.root.CreateTable(0, 0)}
	meta := vm.root.CreateTable(0, 1)
	meta.RawSetString("__index", vm.strict.Field("__index"))
	g.env.Metatable = meta
	return g
}

// Set defines a variable.
func (g Globals) Set(name string, v lua.LValue) {
	g.Table.SetField(name, v)
	g.env.RawSetString(name, v)
}

// SetAll defines a variable for each field of a table.
func (g Globals) SetAll(t *Table) {
	for name, v := range t.All() {
		g.Set(name.String(), v)
	}
}

// Library returns a read-only table of functions.
func (vm *VM) Library(functions Functions) *Table {
	t := &Table{ReadOnly: true}
	vm.Add(t, functions)
	return t
}

// Add puts functions into a table.
func (vm *VM) Add(t *Table, functions Functions) {
	for _, name := range slices.Sorted(maps.Keys(functions)) {
		t.SetField(name, vm.Function(functions[name]))
	}
}

// Strict makes t read-only, and reading a key that it lacks an error.
func (vm *VM) Strict(t *Table) *Table {
	t.Meta, t.ReadOnly = vm.strict, true
	return t
}

func missingGlobal(c Call) int {
	name, ok := ToString(c.Arg(2))
	if !ok {
		c.Fail("Second argument to luaProtectedTableError must be a string or number")
	}
	c.Fail("Script attempted to access nonexistent global variable '%s'", name)
	return 0
}

// SetStringMethods makes the functions of a library the methods of strings.
func (vm *VM) SetStringMethods(library *Table) { vm.stringMeta.SetField("__index", library) }

// Metatable returns a value's metatable, or nil.
func (vm *VM) Metatable(value lua.LValue) *Table {
	switch v := value.(type) {
	case *Table:
		return v.Meta
	case lua.LString:
		return vm.stringMeta
	}
	return nil
}

// Metafield returns a field of a value's metatable, or Lua's nil.
func (vm *VM) Metafield(v lua.LValue, name string) lua.LValue { return vm.Metatable(v).Field(name) }
