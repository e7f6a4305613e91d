package lua

import (
	"errors"
	"runtime"
)

// The limits of a run.
const (
	MaxString  = 512 << 20 // bytes in one string
	MaxValues  = 8000      // arguments and results of one library function
	maxCalls   = 20_000    // that are nested in one coroutine
	maxNesting = 200       // of calls from Go, which use its stack, and of syntax

	stepsPerPoll = 1 << 16
	bytesPerStep = 4
)

// A VM runs Lua. It is for one goroutine at a time.
type VM struct {
	thread // that is running
	account
	steps int // of work, until the next poll

	// Globals are the global variables of whatever runs.
	Globals *Table
	// Roots are values outside the run that may share tables with it, and so keep them alive.
	Roots []Value
	// Poll is called a few times a millisecond during a run. An error ends the run, and Lua cannot catch it.
	Poll func() error
	// MemoryLimit is the number of bytes that a run may hold.
	MemoryLimit int
	// Next and NextElement are the iterators of pairs and ipairs, which a for loop runs without a call.
	Next, NextElement Value

	stringMeta, stringMethods *Table

	names      map[string]Value // see [VM.knownNames]
	spareStack []Value          // that is empty, for the next coroutine that runs
	running    *Coroutine       // or nil
	nesting    int              // of calls from Go
	raised     *Error           // on its way from a function of Go to the nearest call from Go
	stopped    error            // why the run is ending
	text       []byte           // of the buffers in use, the innermost last
	arena      *arena           // of this run, or nil
}

// New returns a machine with empty globals.
func New() *VM {
	vm := &VM{Globals: new(Table), Poll: func() error { return nil }, MemoryLimit: 1 << 30}
	vm.stringMeta, vm.stringMethods = &Table{ReadOnly: true}, new(Table)
	vm.Next, vm.NextElement = NewFunction(next), NewFunction(nextElement)
	return vm
}

// Spend accounts for work, in steps of about one instruction. It ends the run if that must stop.
func (vm *VM) Spend(steps int) {
	vm.steps -= steps
	if vm.steps < 0 {
		vm.poll()
	}
}

// SpendBytes accounts for reading or writing memory.
func (vm *VM) SpendBytes(n int) { vm.Spend(n / bytesPerStep) }

func (vm *VM) poll() {
	vm.steps = stepsPerPoll
	if err := vm.Poll(); err != nil {
		vm.stop(err)
	}
}

// Run calls f, and passes the results to use as its arguments. It returns the error that ended the run, or nil.
func (vm *VM) Run(f *Function, use func(Call), args ...Value) (thrown *Error) {
	vm.steps = stepsPerPoll
	defer func() {
		if cause := recover(); cause != nil {
			vm.arena = nil // what is thrown may be a table
			defer vm.reset()
			thrown = asError(cause)
			thrown.Source, thrown.Line = vm.innermostLine()
		}
	}()
	vm.Push(f.Value())
	Call{VM: vm}.Return(args...)
	vm.call(0, many)
	use(Call{VM: vm})
	vm.reset()
	return nil
}

// reset drops what a run has left, and keeps the memory that an ordinary one needs.
func (vm *VM) reset() {
	const keptValues, keptText = 4 << 10, 64 << 10
	clear(vm.stack)
	clear(vm.frames[:min(cap(vm.frames), len(vm.stack))]) // each call has taken a place on the stack
	vm.thread = thread{stack: vm.stack[:0], frames: vm.frames[:0]}
	if cap(vm.stack) > keptValues {
		vm.thread = thread{}
	}
	if cap(vm.text) > keptText {
		vm.text = nil
	}
	if vm.stopped != nil && errors.Is(vm.stopped, ErrMemory) {
		runtime.GC() // or the next runaway would come on top of this one
	}
	vm.recycleArena()
	vm.text, vm.nesting, vm.stopped = vm.text[:0], 0, nil
	vm.allocated, vm.isMeasured = 0, false
}
