// Package lua51 makes gopher-lua behave as Lua 5.1 does, and keeps it within limits.
//
// It uses gopher-lua's parser, compiler and interpreter through their public
// API. What those get wrong is rewritten before it is compiled, mostly into
// calls of the operators in this package, and its tables give way to [Table].
package lua51

import (
	"context"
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
	maxSlots   = 1 << 18   // values on the stack of one thread

	// Nested threads share one Go stack, so only the first few may recurse as deeply as Lua allows.
	deepThreads, deepCalls, shallowCalls = 4, 20_000, 1000

	stepsPerCheck = 1 << 16
	bytesPerStep  = 16
)

// A VM runs Lua. It is for one goroutine at a time.
type VM struct {
	Globals Globals
	// Poll is called about once a millisecond during a run. An error ends the run, and Lua cannot catch it.
	Poll func() error

	root       *lua.LState   // runs nothing; it holds the metatables of types
	threads    []*lua.LState // for protected calls, by nesting
	nesting    int
	operators  map[string]*lua.LFunction
	strict     *Table // the metatable of tables that have no missing keys
	stringMeta *Table // as scripts see it
	steps      int    // left until the next check
	heap       uint64 // at the run's first check
	current    *Coroutine
	coroutines map[*Coroutine]struct{} // that have started and not ended
}

// New returns a machine with empty, read-only globals.
func New() *VM {
	vm := &VM{root: newState(1), threads: make([]*lua.LState, maxNesting), coroutines: map[*Coroutine]struct{}{}}
	vm.stringMeta = vm.Library(nil)
	vm.installOperators()
	vm.strict = vm.Library(Functions{"__index": missingGlobal})
	vm.Globals = vm.NewGlobals()
	return vm
}

func newState(calls int) *lua.LState {
	return lua.NewState(lua.Options{
		SkipOpenLibs: true, MinimizeStackMemory: true, CallStackSize: calls,
		RegistrySize: 128, RegistryGrowStep: 4096, RegistryMaxSize: maxSlots,
	})
}

func (vm *VM) newThread(calls int) *lua.LState {
	thread := newState(calls)
	thread.G = vm.root.G
	thread.Panic = func(l *lua.LState) { Call{l, vm}.raiseFromInterpreter() }
	thread.SetContext(&meter{context.Background(), vm})
	return thread
}

// A meter counts instructions: the interpreter asks its context before each one.
type meter struct {
	context.Context
	vm *VM
}

func (m *meter) Done() <-chan struct{} {
	m.vm.Spend(1)
	return nil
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
		panic(&Error{Value: lua.LString(err.Error()), Stop: err})
	}
	if vm.heap == 0 {
		vm.heap = HeapSize()
	} else if HeapSize() > vm.heap+maxMemory {
		if runtime.GC(); HeapSize() > vm.heap+maxMemory*3/4 { // with less room, it would only collect again
			panic(&Error{Value: lua.LString("not enough memory: a script may use 1 GB")})
		}
	}
}

// HeapSize returns the bytes that the process has in objects and stacks. Go cannot tell which are Lua's.
func HeapSize() uint64 {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64() + samples[1].Value.Uint64()
}

// Run calls f and passes its first result to use, which may call Lua too.
func (vm *VM) Run(f *lua.LFunction, use func(Call, lua.LValue), args ...lua.LValue) *Error {
	vm.steps, vm.heap = stepsPerCheck, 0
	defer vm.endCoroutines()
	return vm.protect(func(c Call) { use(c, c.Invoke(f, args...)) })
}

// protect runs body on a thread of its own, and abandons that thread after an
// error. To catch one in place, gopher-lua cuts every closure off from its locals.
func (vm *VM) protect(body func(Call)) (err *Error) {
	at := vm.nesting
	if at == maxNesting {
		return &Error{Value: lua.LString("C stack overflow")}
	}
	thread := vm.threads[at]
	switch {
	case thread != nil:
	case at < deepThreads:
		thread = vm.newThread(deepCalls)
	default:
		thread = vm.newThread(shallowCalls)
	}
	vm.threads[at], vm.nesting = nil, at+1
	defer func() { vm.nesting = at }()
	defer Call{thread, vm}.catch(&err)
	body(Call{thread, vm})
	thread.SetTop(0)
	vm.threads[at] = thread
	return nil
}

// Protected calls the first of values with the others, and pushes the results unless it fails.
func (c Call) Protected(values ...lua.LValue) *Error {
	err := c.protect(func(inner Call) {
		inner.Return(values...)
		inner.L.Call(len(values)-1, lua.MultRet)
		inner.L.XMoveTo(c.L, inner.Top())
	})
	if err != nil && err.Stop != nil {
		panic(err)
	}
	return err
}
