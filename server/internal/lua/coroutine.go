package lua

// A Coroutine is a thread of Lua. It is only data, so one that is abandoned is collected like a table.
type Coroutine struct {
	// Status is "suspended", "running", "normal" or "dead".
	Status string

	body        Value
	thread      thread     // its own, or while it is active that of its resumer
	parked      []Value    // its values, while it is suspended without a stack
	resumer     *Coroutine // while it is active, unless that is the main thread
	stackLength int
	nesting     int // of the machine when it was resumed
	mark        mark
}

// NewCoroutine returns a suspended coroutine for a function of Lua.
func (vm *VM) NewCoroutine(body *Function) *Coroutine {
	vm.Allocate(coroutineSize + shallowStack*valueSize)
	return &Coroutine{Status: "suspended", body: body.Value()}
}

// Running returns the running coroutine, or nil.
func (vm *VM) Running() *Coroutine { return vm.running }

// Resume runs a coroutine with the arguments from the ith on, until it yields or ends. It pushes what that gives.
func (c Call) Resume(co *Coroutine, i int) (results int, thrown *Error) {
	if co.Status != "suspended" {
		return 0, &Error{Value: String("cannot resume " + co.Status + " coroutine")}
	} else if c.nesting >= maxNesting {
		return 0, &Error{Value: String(errNesting)}
	}
	c.unpark(co)
	values, thrown := c.resume(co, c.From(i))
	results = c.Return(values...)
	c.park(co)
	return results, thrown
}

func (vm *VM) resume(co *Coroutine, args []Value) (values []Value, thrown *Error) {
	status := "dead"
	vm.switchTo(co)
	defer func() { vm.switchBack(co, status) }()
	defer vm.catch(&thrown, len(vm.text))
	if len(vm.frames) == 0 {
		vm.Push(co.body)
		vm.deliver(1, many, args)
		vm.enter(0, many)
	} else { // the call of yield is still in progress
		first := vm.frame().base
		vm.deliver(first, many, args)
		vm.leave(first, len(args))
	}
	vm.execute(0)
	if vm.raised != nil {
		return nil, vm.takeRaised()
	} else if len(vm.frames) == 0 {
		return vm.stack[:vm.top], nil
	}
	status = "suspended"
	return vm.stack[vm.frame().base:vm.top], nil
}

func (vm *VM) switchTo(co *Coroutine) {
	if vm.running != nil {
		vm.running.Status = "normal"
	}
	vm.nesting++
	co.Status, co.resumer, co.nesting = "running", vm.running, vm.nesting
	vm.thread, co.thread = co.thread, vm.thread
	vm.running = co
}

func (vm *VM) switchBack(co *Coroutine, status string) {
	vm.thread, co.thread = co.thread, vm.thread
	vm.running, vm.nesting = co.resumer, co.nesting-1
	co.Status, co.resumer = status, nil
	if vm.running != nil {
		vm.running.Status = "running"
	}
}

// A stack takes some kilobytes, because of its window. So coroutines that are no deeper than this take turns with one.
const shallowStack = 64

func (vm *VM) park(co *Coroutine) {
	t := &co.thread
	if co.Status == "dead" {
		t.top, t.frames = 0, nil
	} else if len(t.stack) > shallowStack {
		return
	}
	co.parked = append(co.parked, t.stack[:t.top]...)
	if len(t.stack) <= shallowStack {
		clear(t.stack)
		vm.spareStack = t.stack[:0]
	}
	co.stackLength, t.stack = len(t.stack), nil
}

func (vm *VM) unpark(co *Coroutine) {
	if co.thread.stack != nil {
		return
	}
	stack := vm.spareStack
	if size := shallowStack + len(window{}); cap(stack) < size {
		vm.Allocate(size * valueSize)
		stack = make([]Value, 0, size)
	}
	vm.spareStack, co.thread.stack = nil, stack[:co.stackLength]
	copy(co.thread.stack, co.parked)
	clear(co.parked)
	co.parked = co.parked[:0]
}

// Yield suspends the running coroutine with the arguments. A [Native] must return its result at once.
func (c Call) Yield() int {
	if c.running == nil || c.running.nesting != c.nesting {
		c.Throw(String("attempt to yield across metamethod/C-call boundary"))
	}
	return interrupted
}
