package lua

import (
	"cmp"
	"math"

	"github.com/sellby-dev/sellby/server/internal/lua/libc"
)

// A Call is a running function of Go, with its arguments, which count from 1.
// The methods that read one raise Lua's error if it is of the wrong type.
type Call struct {
	*VM
	base int
}

// Top returns the number of arguments, and of values pushed since.
func (c Call) Top() int { return c.top - c.base }

// SetTop drops arguments, or adds nils, until there are n.
func (c Call) SetTop(n int) {
	for c.Top() < n {
		c.Push(Nil)
	}
	c.top = c.base + n
}

// Arg returns an argument, or nil if there is none.
func (c Call) Arg(i int) Value {
	if at := c.base + i - 1; at < c.top {
		return c.stack[at]
	}
	return Value{}
}

// From lends the arguments from the ith on, until the next push.
func (c Call) From(i int) []Value { return c.stack[min(c.base+i-1, c.top):c.top] }

// Prepend puts a value before the last n, and returns n+1.
func (c Call) Prepend(v Value, n int) int {
	c.Push(v)
	values := c.stack[c.top-n-1 : c.top]
	copy(values[1:], values)
	values[0] = v
	return n + 1
}

// Return pushes results.
func (c Call) Return(values ...Value) int {
	for _, v := range values {
		c.Push(v)
	}
	return len(values)
}

// ReturnNumber pushes a number.
func (c Call) ReturnNumber(n float64) int {
	c.Push(Number(n))
	return 1
}

// ReturnString pushes a string that has just been made.
func (c Call) ReturnString(s string) int {
	c.Allocate(len(s))
	c.Push(String(s))
	return 1
}

// BadArg raises an error about an argument.
func (c Call) BadArg(i int, problem string) {
	callee := c.calleeAt(1)
	if callee.kind == "method" {
		i--
		if i == 0 {
			c.Fail("calling '%s' on bad self (%s)", callee.name, problem)
		}
	}
	c.Fail("bad argument #%d to '%s' (%s)", i, cmp.Or(callee.name, "?"), problem)
}

// Require raises an error about an argument unless ok.
func (c Call) Require(ok bool, i int, problem string) {
	if !ok {
		c.BadArg(i, problem)
	}
}

func (c Call) wrongKind(i int, want Kind) {
	got := "no value"
	if i <= c.Top() {
		got = c.Arg(i).Kind().String()
	}
	c.BadArg(i, want.String()+" expected, got "+got)
}

// Any reads an argument that must be there, if only as nil.
func (c Call) Any(i int) Value {
	c.Require(i <= c.Top(), i, "value expected")
	return c.Arg(i)
}

// Table reads a table.
func (c Call) Table(i int) *Table {
	t := c.Arg(i).Table()
	if t == nil {
		c.wrongKind(i, TableKind)
	}
	return t
}

// Callback reads a function.
func (c Call) Callback(i int) Value {
	if c.Arg(i).Function() == nil {
		c.wrongKind(i, FunctionKind)
	}
	return c.Arg(i)
}

// Text reads a string, or a number as one.
func (c Call) Text(i int) string {
	v := c.Arg(i)
	if v.isString() {
		return v.text()
	}
	if !v.isNumber() {
		c.wrongKind(i, StringKind)
	}
	return v.String()
}

// Number reads a number, or a string as one.
func (c Call) Number(i int) float64 {
	v := c.Arg(i)
	if v.isNumber() {
		return v.number()
	}
	n, ok := c.ToNumber(v)
	if !ok {
		c.wrongKind(i, NumberKind)
	}
	return n
}

// Int reads a number without its fraction.
func (c Call) Int(i int) int {
	return int(max(math.MinInt, min(math.MaxInt, libc.Truncate(c.Number(i)))))
}

// IntOr reads an optional integer.
func (c Call) IntOr(i, otherwise int) int {
	if c.Arg(i).IsNil() {
		return otherwise
	}
	return c.Int(i)
}

// TextOr reads an optional string.
func (c Call) TextOr(i int, otherwise string) string {
	if c.Arg(i).IsNil() {
		return otherwise
	}
	return c.Text(i)
}
