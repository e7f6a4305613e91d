package lua51

import (
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

const (
	doArithmetic = "perform arithmetic on"
	maxMetaChain = 100
)

func (vm *VM) operator(f Function) *lua.LFunction {
	function := vm.Function(f)
	function.Env = vm.root.Env // the mark of a function that is no level of the stack
	return function
}

func (vm *VM) installOperators() {
	vm.operators = map[string]*lua.LFunction{}
	for name, f := range (Functions{
		"get": getField, "set": setField, "setglobal": setGlobal, "#": length, "..": concatenate,
		"for": loopBound, "{}": emptyTable, "{": startTable, "call": uncallable,
		"+":      arithmetic("__add", func(a, b float64) float64 { return a + b }),
		"-":      arithmetic("__sub", func(a, b float64) float64 { return a - b }),
		"*":      arithmetic("__mul", func(a, b float64) float64 { return a * b }),
		"/":      arithmetic("__div", func(a, b float64) float64 { return a / b }),
		"%":      arithmetic("__mod", func(a, b float64) float64 { return a - float64(math.Floor(a/b)*b) }),
		"^":      arithmetic("__pow", Pow),
		"negate": arithmetic("__unm", func(a, _ float64) float64 { return -a }),
	}) {
		vm.operators[name] = vm.operator(f)
	}
	meta := NewRecord()
	meta.RawSetString("__call", vm.operators["call"])
	for _, example := range []lua.LValue{lua.LNil, lua.LTrue, lua.LNumber(0), new(Coroutine), Null} {
		vm.root.SetMetatable(example, meta)
	}
}

// SetStringMethods makes the functions of a library the methods of strings.
func (vm *VM) SetStringMethods(library *lua.LTable) {
	vm.stringMeta.RawSetString("__index", library)
	meta := NewRecord()
	meta.RawSetString("__index", library)
	meta.RawSetString("__call", vm.operators["call"])
	// The interpreter adds and subtracts numbers itself, but would read "010" as 8.
	meta.RawSetString("__add", vm.operators["+"])
	meta.RawSetString("__sub", vm.operators["-"])
	vm.root.SetMetatable(lua.LString(""), meta)
}

// Null is the only userdata there is: the null pointer, which stands for JSON's null.
var Null lua.LValue = null{}

type null struct{}

func (null) String() string       { return "userdata: (nil)" }
func (null) Type() lua.LValueType { return lua.LTUserData }

func uncallable(c Call) int {
	c.failOn("call", 0, c.Arg(1).Type().String())
	return 0
}

// binaryMeta applies the metamethod of either operand, if there is one.
func (c Call) binaryMeta(event string, a, b lua.LValue) (result lua.LValue, ok bool) {
	method := c.Metafield(a, event)
	if method == lua.LNil {
		method = c.Metafield(b, event)
	}
	if method == lua.LNil {
		return nil, false
	}
	return c.Invoke(method, a, b), true
}

func arithmetic(event string, op func(a, b float64) float64) Function {
	return func(c Call) int {
		a, b := c.Arg(1), c.Arg(c.Top())
		x, aIsNumber := ToNumber(a)
		y, bIsNumber := ToNumber(b)
		if aIsNumber && bIsNumber {
			return c.Return(lua.LNumber(op(x, y)))
		}
		result, ok := c.binaryMeta(event, a, b)
		if !ok && aIsNumber {
			c.failOn(doArithmetic, 1, b.Type().String())
		} else if !ok {
			c.failOn(doArithmetic, 0, a.Type().String())
		}
		return c.Return(result)
	}
}

func length(c Call) int {
	switch v := c.Arg(1).(type) {
	case lua.LString:
		return c.Return(lua.LNumber(len(v)))
	case *lua.LTable:
		return c.Return(lua.LNumber(v.Len()))
	}
	c.failOn("get length of", 0, c.Arg(1).Type().String())
	return 0
}

// concatenate joins its operands from the right, each run of strings and numbers at once.
func concatenate(c Call) int {
	for last := c.Top(); last > 1; last = c.Top() {
		first := last
		for first > 0 && lua.LVCanConvToString(c.Arg(first)) {
			first--
		}
		var result lua.LValue
		if first++; first < last {
			result = c.join(first, last)
		} else {
			result = c.concatenateByMeta(last - 1)
			first = last - 1
		}
		c.L.SetTop(first)
		c.L.Replace(first, result)
	}
	return 1
}

func (c Call) join(first, last int) lua.LValue {
	parts, size := make([]string, 0, 8), 0
	for i := first; i <= last; i++ {
		part, _ := ToString(c.Arg(i))
		c.Grow(size, len(part))
		parts, size = append(parts, part), size+len(part)
	}
	return lua.LString(strings.Join(parts, ""))
}

func (c Call) concatenateByMeta(left int) lua.LValue {
	result, ok := c.binaryMeta("__concat", c.Arg(left), c.Arg(left+1))
	if !ok {
		if lua.LVCanConvToString(c.Arg(left)) {
			left++
		}
		c.failOn("concatenate", left-1, c.Arg(left).Type().String())
	}
	return result
}

func loopBound(c Call) int {
	if c.Arg(1).Type() == lua.LTNumber {
		return c.Return(c.Arg(1))
	}
	n, ok := ToNumber(c.Arg(1))
	if !ok {
		c.failHere("'for' " + c.Text(2) + " must be a number")
	}
	return c.Return(lua.LNumber(n))
}

func getField(c Call) int { return c.Return(c.Index(c.Arg(1), c.Arg(2))) }

// Index reads a key with metamethods.
func (c Call) Index(object, key lua.LValue) lua.LValue {
	for step := range maxMetaChain {
		t, isTable := object.(*lua.LTable)
		if isTable {
			if v := Get(t, key); v != lua.LNil || t.Metatable == lua.LNil {
				return v
			}
		}
		switch method := c.Metafield(object, "__index"); {
		case method.Type() == lua.LTFunction:
			return c.Invoke(method, object, key)
		case method != lua.LNil:
			object = method
		case isTable:
			return lua.LNil
		default:
			c.failOn("index", step, object.Type().String())
		}
	}
	c.failHere("loop in gettable")
	return nil
}

func setField(c Call) int {
	object, key, v := c.Arg(1), c.Arg(2), c.Arg(3)
	for step := range maxMetaChain {
		t, isTable := object.(*lua.LTable)
		switch method := c.Metafield(object, "__newindex"); {
		case isTable && (method == lua.LNil || Get(t, key) != lua.LNil):
			c.Set(t, key, v)
			return 0
		case method.Type() == lua.LTFunction:
			c.Invoke(method, object, key, v)
			return 0
		case method != lua.LNil:
			object = method
		default:
			c.failOn("index", step, object.Type().String())
		}
	}
	c.failHere("loop in settable")
	return 0
}

func setGlobal(c Call) int {
	c.failHere(errReadOnly)
	return 0
}

func emptyTable(c Call) int { return c.Return(c.L.CreateTable(4, 1)) }

// startTable returns a function that builds a table over a chain of calls: with
// true and elements, with false and keys and values, and at last with nothing.
func startTable(c Call) int {
	var elements, entries []lua.LValue
	var self *lua.LFunction
	self = c.operator(func(c Call) int {
		switch c.Arg(1) {
		case lua.LTrue:
			elements = append(elements, c.From(2)...)
		case lua.LFalse:
			entries = append(entries, c.From(2)...)
		default:
			return c.Return(c.buildTable(elements, entries))
		}
		return c.Return(self)
	})
	return c.Return(self)
}

func (c Call) buildTable(elements, entries []lua.LValue) *lua.LTable {
	t := c.L.CreateTable(len(elements), 1)
	for i, v := range elements {
		t.RawSetInt(i+1, v)
	}
	for ; len(entries) > 0; entries = entries[2:] {
		if i, ok := position(entries[0]); !ok || i > len(elements) {
			c.Set(t, entries[0], entries[1])
		}
	}
	return t
}
