package lua51

import (
	"errors"
	"iter"

	lua "github.com/yuin/gopher-lua"
)

const maxCoroutines = 10_000 // that are suspended at once

// A Coroutine is a thread of Lua, on a coroutine of Go. It lasts until the end of its run at most.
type Coroutine struct {
	Status string

	body   *lua.LFunction
	thread *lua.LState
	values []lua.LValue // on their way in or out
	err    *Error
	resume func() (struct{}, bool)
	yield  func(struct{}) bool
	stop   func()
}

// NewCoroutine returns a suspended coroutine.
func NewCoroutine(body *lua.LFunction) *Coroutine { return &Coroutine{Status: "suspended", body: body} }

func (*Coroutine) String() string { return "thread" }

// Type implements [lua.LValue].
func (*Coroutine) Type() lua.LValueType { return lua.LTThread }

// Running returns the running coroutine, or nil.
func (vm *VM) Running() *Coroutine { return vm.current }

// Resume runs a coroutine until it yields or ends.
func (c Call) Resume(co *Coroutine, args []lua.LValue) ([]lua.LValue, *Error) {
	switch {
	case co.Status != "suspended":
		return nil, &Error{Value: lua.LString("cannot resume " + co.Status + " coroutine")}
	case c.nesting == maxNesting:
		return nil, &Error{Value: lua.LString(errNesting)}
	case co.thread == nil:
		c.start(co)
	}
	outer, nesting := c.current, c.nesting
	defer func() {
		if c.current, c.nesting = outer, nesting; outer != nil {
			outer.Status = "running"
		}
	}()
	if outer != nil {
		outer.Status = "normal"
	}
	c.current, c.nesting = co, nesting+1
	co.Status, co.values = "running", args
	if _, alive := co.resume(); alive {
		co.Status = "suspended"
	} else {
		c.end(co)
	}
	if co.err != nil && co.err.Stop != nil {
		panic(co.err)
	}
	return co.values, co.err
}

func (c Call) start(co *Coroutine) {
	if len(c.coroutines) == maxCoroutines {
		c.Fail("too many coroutines: %d may be suspended at once", maxCoroutines)
	}
	c.SpendBytes(16 << 10)
	co.thread, c.coroutines[co] = c.newThread(shallowCalls), struct{}{}
	inner := Call{co.thread, c.VM}
	co.resume, co.stop = iter.Pull(func(yield func(struct{}) bool) {
		defer inner.catch(&co.err)
		co.yield = yield
		inner.L.Push(co.body)
		inner.L.Call(inner.Return(co.values...), lua.MultRet)
		co.values = inner.From(1)
	})
}

// Yield suspends the running coroutine, and returns what it is resumed with.
func (c Call) Yield(values []lua.LValue) []lua.LValue {
	co := c.current
	if co == nil || co.thread != c.L {
		c.Throw(lua.LString("attempt to yield across metamethod/C-call boundary"))
	}
	if co.values = values; !co.yield(struct{}{}) {
		stop(errors.New("the run has ended"))
	}
	return co.values
}

func (vm *VM) end(co *Coroutine) {
	co.stop()
	co.Status, co.thread = "dead", nil
	delete(vm.coroutines, co)
}
