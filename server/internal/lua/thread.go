package lua

import "slices"

const errNesting = "C stack overflow"

// A thread is the stack of values and of calls that the main program and each coroutine have.
type thread struct {
	// The length of the stack covers all that has been used. Its capacity has room for a window after that.
	stack  []Value
	top    int // the end of the values that are being passed
	frames []frame
}

// A frame is a call in progress. On the stack it has the function, any variable arguments, and then its registers.
type frame struct {
	function     *Function
	callee, base int   // the places of the function, where the results will go, and of the first register
	pc           int   // of the next instruction
	tailCalls    int   // that it has replaced
	wanted       uint8 // results
}

// start sets the fields one by one, which Go does faster than it copies a struct with a pointer.
func (fr *frame) start(f *Function, callee, base int, wanted uint8) {
	fr.function, fr.callee, fr.base, fr.wanted = f, callee, base, wanted
	fr.pc, fr.tailCalls = 0, 0
}

func (t *thread) frame() *frame { return &t.frames[len(t.frames)-1] }

func (t *thread) newFrame() *frame {
	if len(t.frames) == cap(t.frames) {
		t.frames = slices.Grow(t.frames, 2)
	}
	t.frames = t.frames[:len(t.frames)+1]
	return t.frame()
}

func (t *thread) window(base int) *window { return (*window)(t.stack[base : base+len(window{})]) }

// reserve makes the stack reach up to a place.
func (vm *VM) reserve(end int) {
	if end > len(vm.stack) {
		vm.growStack(end)
	}
}

func (vm *VM) growStack(end int) {
	const spare = 8
	if needed := end + spare + len(window{}); needed > cap(vm.stack) {
		size := needed + end
		vm.Allocate(size * valueSize)
		vm.stack = append(make([]Value, 0, size), vm.stack...)
	}
	vm.stack = vm.stack[:end+spare]
}

// Push adds a value to the stack.
func (vm *VM) Push(v Value) {
	if vm.top == len(vm.stack) {
		vm.growStack(vm.top)
	}
	vm.stack[vm.top] = v
	vm.top++
}

// Pop removes the last value from the stack.
func (vm *VM) Pop() Value {
	vm.top--
	return vm.stack[vm.top]
}

// call runs the function at a place of the stack, with the values after it, until it has put its results there.
func (vm *VM) call(callee int, wanted uint8) {
	if thrown := vm.callUntilRaised(callee, wanted); thrown != nil {
		panic(thrown)
	}
}

// callUntilRaised returns the error of [Call.Raise]. Any other is still a panic.
func (vm *VM) callUntilRaised(callee int, wanted uint8) *Error {
	vm.nesting++
	if vm.nesting >= maxNesting {
		vm.failHere(errNesting)
	}
	floor := len(vm.frames)
	if !vm.enter(callee, wanted) && len(vm.frames) > floor {
		vm.execute(floor)
	}
	vm.nesting--
	return vm.takeRaised()
}

// Invoke calls a function, or a value with __call, for one result.
func (vm *VM) Invoke(f Value, args ...Value) Value {
	callee := vm.top
	vm.reserve(callee + 1 + len(args))
	vm.stack[callee] = f
	for i, arg := range args {
		vm.stack[callee+1+i] = arg
	}
	vm.top += 1 + len(args)
	vm.call(callee, 1)
	return vm.Pop()
}

// callable returns the function at a place of the stack. If another value is there, it becomes the first argument of its __call.
func (vm *VM) callable(callee int) *Function {
	v := vm.stack[callee]
	if f := v.Function(); f != nil {
		return f
	}
	method := vm.Metafield(v, callEvent)
	if method.Function() == nil {
		vm.failOn("call", 0, v)
	}
	vm.Push(Nil)
	copy(vm.stack[callee+1:vm.top], vm.stack[callee:])
	vm.stack[callee] = method
	return method.Function()
}

// enter starts a call. A function of Go is also run, and has ended unless it yields or raises an error.
func (vm *VM) enter(callee int, wanted uint8) (isInterrupted bool) {
	f, base := vm.stack[callee].Function(), callee+1
	if f == nil {
		f = vm.callable(callee)
	}
	if len(vm.frames) >= maxCalls {
		vm.failHere("stack overflow")
	}
	if f.native != nil {
		vm.newFrame().start(f, callee, base, wanted)
		vm.Spend(8 + vm.top - base)
		results := f.native(Call{vm, base})
		if results == interrupted {
			return true
		}
		vm.leave(vm.top-results, results)
		return false
	}
	if f.isVariadic {
		base = vm.moveParameters(base, f.parameters)
	}
	vm.reserve(base + f.registers)
	for i := vm.top; i < base+f.parameters; i++ {
		vm.stack[i] = Nil
	}
	vm.newFrame().start(f, callee, base, wanted)
	vm.Spend(len(f.code)) // the most that it can do without a loop or a call
	return false
}

// moveParameters copies the named arguments to the top, so that the others stay below the registers. It returns where to.
func (vm *VM) moveParameters(first, count int) (base int) {
	for vm.top < first+count {
		vm.Push(Nil)
	}
	base = vm.top
	for i := range count {
		vm.Push(vm.stack[first+i])
	}
	return base
}

func (vm *VM) varargs(fr *frame) []Value {
	return vm.stack[fr.callee+1+fr.function.parameters : fr.base]
}

// leave ends the running call with some values of the stack as its results.
func (vm *VM) leave(first, count int) {
	fr := vm.frame()
	vm.frames = vm.frames[:len(vm.frames)-1]
	if fr.wanted == 1 && count > 0 {
		vm.stack[fr.callee] = vm.stack[first]
		vm.top = fr.callee + 1
		return
	}
	vm.deliver(fr.callee, fr.wanted, vm.stack[first:first+count])
}

// deliver copies values to a place of the stack, cut or filled to the wanted number, and sets the top after them.
func (vm *VM) deliver(to int, wanted uint8, values []Value) {
	count := int(wanted)
	if wanted == many {
		count = len(values)
		vm.steps -= count
	}
	vm.reserve(to + count)
	vm.top = to + count
	results := vm.stack[to:vm.top]
	for i := range results {
		if i < len(values) {
			results[i] = values[i]
		} else {
			results[i] = Nil
		}
	}
}

// tailCall starts a call in place of the running one. A function of Go gets an ordinary call, so that its errors have a line.
func (vm *VM) tailCall(callee int) (isInterrupted bool) {
	if vm.callable(callee).native != nil {
		return vm.enter(callee, many)
	}
	replaced := *vm.frame()
	vm.deliver(replaced.callee, many, vm.stack[callee:vm.top])
	vm.frames = vm.frames[:len(vm.frames)-1]
	vm.enter(replaced.callee, replaced.wanted)
	vm.frame().tailCalls = replaced.tailCalls + 1
	return false
}
