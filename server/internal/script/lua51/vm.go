// Package lua51 makes gopher-lua behave as Lua 5.1 does, and keeps it within limits.
//
// It uses gopher-lua's parser, compiler and interpreter through their public
// API. What those get wrong is rewritten before it is compiled, mostly into
// calls of the operators in this package, and its tables give way to [Table].
package lua51

import (
	"errors"
	"math"
	"runtime"
	"runtime/metrics"

	lua "github.com/yuin/gopher-lua"
)

// The limits of a run.
const (
	MaxString  = 512 << 20 // bytes in one string
	MaxValues  = 8000      // arguments and results of one library function
	maxMemory  = 1 << 30   // bytes by which the heap may grow
	maxNesting = 200       // of protected calls and coroutines

	stepsPerCheck = 1 << 14
	bytesPerStep  = 16
)

const errNesting = "C stack overflow"

var errMemory = errors.New("ERR not enough memory: a script may use 1 GB")

// A VM runs Lua. It is for one goroutine at a time.
type VM struct {
	// Globals must not change once a chunk has been compiled with them.
	Globals Globals
	// Poll is called a few times a millisecond during a run. An error ends the run, and Lua cannot catch it.
	Poll func() error

	root        *lua.LState // runs nothing; it holds the metatables of types
	guards      [maxNesting]*guard
	nesting     int
	operators   map[string]lua.LValue
	strict      *Table // the metatable of tables that have no missing keys
	stringMeta  *Table // as scripts see it
	steps       int    // left until the next check
	heap        uint64 // at the run's first check
	memoryLimit uint64
	integers    [256]lua.LValue // which need no allocation
	current     *Coroutine
	coroutines  map[*Coroutine]struct{} // that have started and not ended
}

// New returns a machine with empty, read-only globals.
func New() *VM {
	vm := &VM{root: newState(1), memoryLimit: maxMemory, coroutines: map[*Coroutine]struct{}{}}
	for i := range vm.integers {
		vm.integers[i] = lua.LNumber(i)
	}
	vm.stringMeta = vm.Library(nil)
	vm.installOperators()
	vm.strict = vm.Library(Functions{"__index": missingGlobal})
	vm.Globals = vm.NewGlobals()
	return vm
}

// Value returns a number as a value.
func (vm *VM) Value(n float64) lua.LValue {
	if i := uint8(int64(n)); math.Float64bits(float64(i)) == math.Float64bits(n) {
		return vm.integers[i]
	}
	return lua.LNumber(n)
}

// Spend accounts for work, in steps of about one instruction. It ends the run if that must stop.
func (vm *VM) Spend(steps int) {
	if vm.steps -= steps; vm.steps < 0 {
		vm.check()
	}
}

// SpendBytes accounts for reading or allocating memory.
func (vm *VM) SpendBytes(n int) { vm.Spend(n / bytesPerStep) }

func (vm *VM) check() {
	vm.steps = stepsPerCheck
	if err := vm.Poll(); err != nil {
		stop(err)
	}
	if vm.heap == 0 {
		vm.heap = HeapSize()
	} else if HeapSize() > vm.heap+vm.memoryLimit {
		if runtime.GC(); HeapSize() > vm.heap+vm.memoryLimit*3/4 { // with less room, it would only collect again
			stop(errMemory)
		}
	}
}

// HeapSize returns the bytes that the process has in objects and stacks. Go cannot tell which are Lua's.
func HeapSize() uint64 {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64() + samples[1].Value.Uint64()
}

// Run calls f and lets use have its results as arguments. That may call Lua too.
func (vm *VM) Run(f *lua.LFunction, use func(Call), args ...lua.LValue) *Error {
	vm.steps, vm.heap, vm.nesting = stepsPerCheck, 0, 0
	defer vm.release()
	return vm.protect(f, args, use)
}

// release frees what only the run that has ended has needed.
func (vm *VM) release() {
	if len(vm.coroutines) > 0 {
		for co := range vm.coroutines {
			vm.end(co)
		}
	}
	if vm.heap == 0 {
		return
	}
	clear(vm.guards[deepThreads:]) // the run was long, so their stacks may have grown
	if HeapSize() > vm.heap+vm.memoryLimit/2 {
		runtime.GC() // or the next run would have this garbage added to its limit
	}
}
