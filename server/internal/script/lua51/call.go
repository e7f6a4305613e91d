package lua51

import (
	"math"

	lua "github.com/yuin/gopher-lua"
)

// A Call is a running function of Go, with its arguments, which count from 1.
// The methods that read one raise Lua's error if it is of the wrong type.
type Call struct {
	L *lua.LState
	*VM
}

// A Function pushes its results and returns their number.
type Function = func(Call) int

// Functions are the contents of a library.
type Functions = map[string]Function

// Function makes f a value.
func (vm *VM) Function(f Function) *lua.LFunction {
	return &lua.LFunction{IsG: true, GFunction: func(l *lua.LState) int { return f(Call{l, vm}) }}
}

// Top returns the number of arguments, and of values pushed since.
func (c Call) Top() int { return c.L.GetTop() }

// Arg returns an argument, or nil if there is none.
func (c Call) Arg(i int) lua.LValue { return c.L.Get(i) }

// From returns the arguments from the ith on.
func (c Call) From(i int) []lua.LValue {
	values := make([]lua.LValue, 0, max(0, c.Top()-i+1))
	for ; i <= c.Top(); i++ {
		values = append(values, c.Arg(i))
	}
	return values
}

// Return pushes results.
func (c Call) Return(values ...lua.LValue) int {
	for _, v := range values {
		c.L.Push(v)
	}
	return len(values)
}

// ReturnNumber pushes a number.
func (c Call) ReturnNumber(n float64) int {
	c.L.Push(c.Value(n))
	return 1
}

// ReturnString pushes a string that has just been made.
func (c Call) ReturnString(s string) int {
	c.Grow(0, len(s))
	return c.Return(lua.LString(s))
}

// Grow must come before a string of some size gets more bytes.
func (c Call) Grow(size, more int) {
	if more > MaxString-size {
		c.Throw(lua.LString("not enough memory: a string may have 512 MB"))
	}
	c.SpendBytes(more + bytesPerStep)
}

// Invoke calls a function, or a value with __call, for one result.
func (c Call) Invoke(f lua.LValue, args ...lua.LValue) lua.LValue {
	c.L.Push(f)
	c.L.Call(c.Return(args...), 1)
	result := c.L.Get(-1)
	c.L.Pop(1)
	return result
}

// BadArg raises an error about an argument.
func (c Call) BadArg(i int, problem string) {
	callee := c.siteAt(1).callee()
	if callee.kind == "method" {
		if i--; i == 0 {
			c.Fail("calling '%s' on bad self", callee.name)
		}
	}
	if callee.name == "" {
		callee.name = "?"
	}
	c.Fail("bad argument #%d to '%s' (%s)", i, callee.name, problem)
}

// Require raises an error about an argument unless ok.
func (c Call) Require(ok bool, i int, problem string) {
	if !ok {
		c.BadArg(i, problem)
	}
}

func (c Call) expect(ok bool, i int, want string) {
	if !ok && i > c.Top() {
		c.BadArg(i, want+" expected, got no value")
	} else if !ok {
		c.BadArg(i, want+" expected, got "+c.Arg(i).Type().String())
	}
}

// Any reads an argument that must be there, if only as nil.
func (c Call) Any(i int) lua.LValue {
	c.Require(i <= c.Top(), i, "value expected")
	return c.Arg(i)
}

// Table reads a table.
func (c Call) Table(i int) *Table {
	t, ok := c.Arg(i).(*Table)
	c.expect(ok, i, "table")
	return t
}

// Callback reads a function.
func (c Call) Callback(i int) *lua.LFunction {
	f, ok := c.Arg(i).(*lua.LFunction)
	c.expect(ok, i, "function")
	return f
}

// Text reads a string, or a number as one.
func (c Call) Text(i int) string {
	s, ok := ToString(c.Arg(i))
	c.expect(ok, i, "string")
	c.SpendBytes(min(len(s), stepsPerCheck))
	return s
}

// Number reads a number, or a string as one.
func (c Call) Number(i int) float64 {
	n, ok := ToNumber(c.Arg(i))
	c.expect(ok, i, "number")
	return n
}

// Int reads a number without its fraction.
func (c Call) Int(i int) int { return int(max(math.MinInt, min(math.MaxInt, Truncate(c.Number(i))))) }

// IntOr reads an optional integer.
func (c Call) IntOr(i, otherwise int) int {
	if c.Arg(i) == lua.LNil {
		return otherwise
	}
	return c.Int(i)
}

// TextOr reads an optional string.
func (c Call) TextOr(i int, otherwise string) string {
	if c.Arg(i) == lua.LNil {
		return otherwise
	}
	return c.Text(i)
}
