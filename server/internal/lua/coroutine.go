package lua

// A Coroutine is a thread of Lua. It is only data, so one that is abandoned is collected like a table.
type Coroutine struct {
	// Status is "suspended", "running", "normal" or "dead".
	Status string

	body    Value
	thread  thread     // its own, or while it is active that of its resumer
	resumer *Coroutine // while it is active, unless that is the main thread
	nesting int        // of the machine when it was resumed
	mark    mark
}

// NewCoroutine returns a suspended coroutine for a function of Lua.
func (vm *VM) NewCoroutine(body *Function) *Coroutine {
	vm.Allocate(coroutineSize)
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
	values, thrown := c.resume(co, c.From(i))
	return c.Return(values...), thrown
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
	if status == "dead" {
		co.thread = thread{}
	}
	if vm.running != nil {
		vm.running.Status = "running"
	}
}

// Yield suspends the running coroutine with the arguments, if the caller returns what it does.
func (c Call) Yield() int {
	if c.running == nil || c.running.nesting != c.nesting {
		c.Throw(String("attempt to yield across metamethod/C-call boundary"))
	}
	return interrupted
}
