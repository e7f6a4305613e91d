package lua

import (
	"maps"
	"slices"
)

// A Native is a function of Go that Lua can call. It pushes its results and returns their number.
type Native = func(Call) int

// interrupted is what a [Native] returns in place of a number of results, through [Call.Yield] or [Call.Raise].
const interrupted = -1

// Natives are the contents of a library.
type Natives = map[string]Native

// NewFunction makes f a value.
func NewFunction(f Native) Value { return (&Function{native: f}).Value() }

// NewClosure is [NewFunction] for one that is made during a run. The values that f keeps must be given, so that their memory is counted.
func (vm *VM) NewClosure(f Native, kept ...Value) Value {
	vm.Allocate(functionSize + len(kept)*valueSize)
	return (&Function{native: f, upvalues: kept}).Value()
}

// NewLibrary returns a read-only table of functions.
func NewLibrary(functions Natives) *Table {
	t := &Table{ReadOnly: true}
	t.Add(functions)
	return t
}

// Add puts functions into a table.
func (t *Table) Add(functions Natives) {
	for _, name := range slices.Sorted(maps.Keys(functions)) {
		t.SetField(name, NewFunction(functions[name]))
	}
}

// SetStringMethods makes the functions of a library the methods of strings.
func (vm *VM) SetStringMethods(library *Table) {
	vm.stringMethods = library
	vm.stringMeta.Set(indexEvent, library.Value())
}
