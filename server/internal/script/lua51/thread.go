package lua51

import (
	"context"

	lua "github.com/yuin/gopher-lua"
)

// Nested threads share one Go stack, so only the first few may recurse as deeply as Lua allows.
const deepThreads, deepCalls, shallowCalls = 4, 20_000, 1000

const slotsPerCall = 25 // values on the stack, on average

func newState(calls int) *lua.LState {
	return lua.NewState(lua.Options{
		SkipOpenLibs: true, MinimizeStackMemory: true, IncludeGoStackTrace: true, CallStackSize: calls,
		RegistrySize: 128, RegistryGrowStep: calls, RegistryMaxSize: calls * slotsPerCall,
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

// A guard is a thread for protected calls. Each nesting has its own, as
// gopher-lua cuts every closure of a thread off from its locals after an error.
type guard struct {
	Call
	entry *lua.LFunction
	args  []lua.LValue
	use   func(Call) // the results
	err   *Error
}

// unwound ends a protected call whose error is known. Its trace keeps gopher-lua from making one.
var unwound = &lua.ApiError{StackTrace: "none"}

func (vm *VM) newGuard(calls int) *guard {
	g := &guard{Call: Call{vm.newThread(calls), vm}}
	raise := g.L.Panic
	g.entry = vm.Function(func(c Call) int {
		c.L.Panic = raise // which PCall has replaced
		if g.attempt(); g.err != nil {
			defer panic(unwound)
			c.L.Panic = func(*lua.LState) {}
			c.L.Error(lua.LNil, 0) // closures that outlive the call get their own copy of its locals
		}
		return 0
	})
	return g
}

func (g *guard) attempt() {
	defer g.catch(&g.err)
	g.L.Call(g.Return(g.args...), lua.MultRet)
	g.use(g.Call)
}

// protect calls f and lets use have its results as arguments. It returns what either throws.
func (vm *VM) protect(f lua.LValue, args []lua.LValue, use func(Call)) (thrown *Error) {
	at := vm.nesting
	if at == maxNesting {
		return &Error{Value: lua.LString(errNesting)}
	}
	g := vm.guards[at]
	if g == nil && at < deepThreads {
		g = vm.newGuard(deepCalls)
	} else if g == nil {
		g = vm.newGuard(shallowCalls)
	}
	vm.guards[at], vm.nesting, g.args, g.use = nil, at+1, args, use
	if err := g.L.PCall(g.Return(g.entry, f)-1, 0, nil); err != nil && err != unwound {
		panic(err) // a bug, which leaves the guard unfit for use
	}
	vm.guards[at], vm.nesting = g, at
	thrown, g.args, g.use, g.err = g.err, nil, nil, nil
	return thrown
}

// Protected calls the first of values with the others, and pushes the results unless it fails.
func (c Call) Protected(values ...lua.LValue) *Error {
	err := c.protect(values[0], values[1:], func(inner Call) { inner.L.XMoveTo(c.L, inner.Top()) })
	if err != nil && err.Stop != nil {
		panic(err)
	}
	return err
}
