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
	vm.operators = map[string]lua.LValue{}
	for name, f := range (Functions{
		"get": getField, "set": setField, "setglobal": setGlobal, "#": length, "..": concatenate,
		"for": loopBound, "{": construct, "call": callByMeta, "swapped": swapped, "arg": extraArguments,
		"==": equal, "<": less, "<=": lessOrEqual,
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
	// The interpreter knows no [Table], and would read "010" as 8. Through this
	// metatable it hands over whatever is not a plain case of its own operations.
	meta := vm.root.CreateTable(0, 8)
	for event, name := range map[string]string{
		"__add": "+", "__sub": "-", "__call": "call", "__index": "get", "__eq": "==", "__lt": "<", "__le": "<=",
	} {
		meta.RawSetString(event, vm.operators[name])
	}
	for _, example := range []lua.LValue{
		lua.LNil, lua.LTrue, lua.LNumber(0), lua.LString(""), new(Table), new(lua.LFunction), new(Coroutine), Null,
	} {
		vm.root.SetMetatable(example, meta)
	}
}

// Null is the only userdata there is: the null pointer, which stands for JSON's null.
var Null lua.LValue = null{}

type null struct{}

func (null) String() string       { return "userdata: (nil)" }
func (null) Type() lua.LValueType { return lua.LTUserData }

// swapped applies an operator, which is its last argument, to the other two in reverse.
func swapped(c Call) int {
	b, a, operator := c.Arg(1), c.Arg(2), c.Arg(3).(*lua.LFunction)
	c.L.SetTop(0)
	c.Return(a, b)
	return operator.GFunction(c.L)
}

// extraArguments makes the table that Lua 5.0 had in place of the three dots.
func extraArguments(c Call) int {
	t := NewTable(c.Top(), 1)
	copy(t.array, c.From(1))
	t.SetField("n", lua.LNumber(c.Top()))
	return c.Return(t)
}

func callByMeta(c Call) int {
	method := c.Metafield(c.Arg(1), "__call")
	if method.Type() != lua.LTFunction {
		c.failOn("call", 0, c.Arg(1).Type().String())
	}
	c.L.Insert(method, 1)
	c.L.Call(c.Top()-1, lua.MultRet)
	return c.Top()
}

// compareByMeta applies a metamethod that both operands have.
func (c Call) compareByMeta(event string, a, b lua.LValue) (result, ok bool) {
	method := c.Metafield(a, event)
	if method == lua.LNil || method != c.Metafield(b, event) {
		return false, false
	}
	return lua.LVAsBool(c.Invoke(method, a, b)), true
}

func equal(c Call) int {
	result, _ := c.compareByMeta("__eq", c.Arg(1), c.Arg(2))
	return c.Return(lua.LBool(result))
}

func (c Call) less(a, b lua.LValue) bool {
	result, ok := c.compareByMeta("__lt", a, b)
	if !ok {
		c.failHere("attempt to compare two " + a.Type().String() + " values")
	}
	return result
}

func less(c Call) int { return c.Return(lua.LBool(c.less(c.Arg(1), c.Arg(2)))) }

func lessOrEqual(c Call) int {
	result, ok := c.compareByMeta("__le", c.Arg(1), c.Arg(2))
	return c.Return(lua.LBool(result || !ok && !c.less(c.Arg(2), c.Arg(1))))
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
		a, b := c.Arg(1), c.Arg(-1)
		if x, ok := a.(lua.LNumber); ok {
			if y, ok := b.(lua.LNumber); ok {
				return c.ReturnNumber(op(float64(x), float64(y)))
			}
		}
		x, aIsNumber := ToNumber(a)
		y, bIsNumber := ToNumber(b)
		if aIsNumber && bIsNumber {
			return c.ReturnNumber(op(x, y))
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
		return c.ReturnNumber(float64(len(v)))
	case *Table:
		return c.ReturnNumber(float64(v.Len()))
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
	const numberSize = 16 // as a rule
	size := 0
	for i := first; i <= last; i++ {
		more := numberSize
		if s, ok := c.Arg(i).(lua.LString); ok {
			more = len(s)
		}
		c.Grow(size, more)
		size += more
	}
	var joined strings.Builder
	var digits [32]byte
	joined.Grow(size)
	for i := first; i <= last; i++ {
		switch v := c.Arg(i).(type) {
		case lua.LString:
			joined.WriteString(string(v))
		case lua.LNumber:
			joined.Write(AppendNumber(digits[:0], float64(v), Precision))
		}
	}
	return lua.LString(joined.String())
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
	c.spendOnKey(key)
	for step := range maxMetaChain {
		t, isTable := object.(*Table)
		if isTable {
			if v := t.Get(key); v != lua.LNil || t.Meta == nil {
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
	if t, ok := object.(*Table); ok && t.Meta == nil {
		c.Set(t, key, v)
		return 0
	}
	for step := range maxMetaChain {
		t, isTable := object.(*Table)
		switch method := c.Metafield(object, "__newindex"); {
		case isTable && (method == lua.LNil || t.Get(key) != lua.LNil):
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
