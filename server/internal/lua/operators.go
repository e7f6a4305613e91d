package lua

import (
	"math"

	"github.com/sellby-dev/sellby/server/internal/lua/libc"
)

// maxMetaChain is the longest chain of __index or __newindex tables.
const maxMetaChain = 100

var (
	indexEvent, newIndexEvent   = String("__index"), String("__newindex")
	callEvent, concatenateEvent = String("__call"), String("__concat")

	equalEvent, lessEvent, lessOrEqualEvent = String("__eq"), String("__lt"), String("__le")

	arithmeticEvents = [...]Value{
		opAdd: String("__add"), opSubtract: String("__sub"), opMultiply: String("__mul"), opDivide: String("__div"),
		opModulo: String("__mod"), opPower: String("__pow"), opNegate: String("__unm"),
	}
)

// Metatable returns a value's metatable, or nil.
func (vm *VM) Metatable(v Value) *Table {
	if v.isTable() {
		return v.table().Meta
	} else if v.isString() {
		return vm.stringMeta
	}
	return nil
}

// Metafield returns a field of a value's metatable, or Lua's nil.
func (vm *VM) Metafield(v, name Value) Value {
	if meta := vm.Metatable(v); meta != nil {
		return meta.Get(name)
	}
	return Nil
}

// Index reads a key with metamethods.
func (vm *VM) Index(object, key Value) Value {
	vm.SpendOn(key)
	for step := range maxMetaChain {
		t := object.Table()
		if t != nil {
			if v := t.Get(key); !v.IsNil() || t.Meta == nil {
				return v
			}
		}
		switch method := vm.Metafield(object, indexEvent); {
		case method.Function() != nil:
			return vm.Invoke(method, object, key)
		case !method.IsNil():
			object = method
		case t != nil:
			return Nil
		default:
			vm.failOn("index", step, object)
		}
	}
	vm.failHere("loop in gettable")
	return Nil
}

// assign writes a key with metamethods.
func (vm *VM) assign(object, key, v Value) {
	if object.isTable() && object.table().Meta == nil {
		vm.Set(object.table(), key, v)
		return
	}
	for step := range maxMetaChain {
		t, method := object.Table(), vm.Metafield(object, newIndexEvent)
		if t != nil {
			if method.IsNil() || !t.Get(key).IsNil() {
				vm.Set(t, key, v)
				return
			}
			vm.Set(t, key, Nil) // Lua checks the key and makes room for it, before it looks for a metamethod
		}
		switch {
		case method.Function() != nil:
			vm.Invoke(method, object, key, v)
			return
		case method.IsNil():
			vm.failOn("index", step, object)
		}
		object = method
	}
	vm.failHere("loop in settable")
}

// SpendOn accounts for comparing a value with another, which takes time if both are long strings.
func (vm *VM) SpendOn(v Value) {
	const comparedPerStep = 128
	if v.isString() {
		vm.Spend(v.length() / comparedPerStep)
	}
}

// compareByMeta applies a metamethod that both operands have.
func (vm *VM) compareByMeta(event, a, b Value) (result, ok bool) {
	method := vm.Metafield(a, event)
	if method.IsNil() || !method.Equal(vm.Metafield(b, event)) {
		return false, false
	}
	return vm.Invoke(method, a, b).IsTrue(), true
}

func (vm *VM) equal(a, b Value) bool {
	if a.isTable() && b.isTable() && a != b {
		result, _ := vm.compareByMeta(equalEvent, a, b)
		return result
	}
	vm.SpendOn(a)
	return a.Equal(b)
}

// Less is the operator <.
func (vm *VM) Less(a, b Value) bool {
	switch {
	case a.isNumber() && b.isNumber():
		return a.number() < b.number()
	case a.isString() && b.isString():
		vm.SpendOn(a)
		return a.text() < b.text()
	}
	result, ok := vm.compareByMeta(lessEvent, a, b)
	if !ok {
		vm.failToCompare(a, b)
	}
	return result
}

func (vm *VM) lessOrEqual(a, b Value) bool {
	if a.isString() && b.isString() {
		return !vm.Less(b, a)
	}
	if result, ok := vm.compareByMeta(lessOrEqualEvent, a, b); ok {
		return result
	}
	greater, ok := vm.compareByMeta(lessEvent, b, a)
	if !ok {
		vm.failToCompare(a, b)
	}
	return !greater
}

// binaryMeta applies the metamethod of either operand, if there is one.
func (vm *VM) binaryMeta(event, a, b Value) (result Value, ok bool) {
	method := vm.Metafield(a, event)
	if method.IsNil() {
		method = vm.Metafield(b, event)
	}
	if method.IsNil() {
		return Nil, false
	}
	return vm.Invoke(method, a, b), true
}

// ToNumber converts a number, or a string that holds one.
func (vm *VM) ToNumber(v Value) (float64, bool) {
	if !v.isString() {
		return v.Number()
	}
	vm.Spend(v.length())
	return libc.ParseNumber(libc.TrimSpace(libc.String(v.text())))
}

// modulo rounds the product, which some processors would otherwise fuse with the difference.
func modulo(x, y float64) float64 { return x - float64(math.Floor(x/y)*y) }

func calculate(op opcode, x, y float64) float64 {
	switch op {
	case opAdd:
		return x + y
	case opSubtract:
		return x - y
	case opMultiply:
		return x * y
	case opDivide:
		return x / y
	case opModulo:
		return modulo(x, y)
	case opPower:
		return libc.Pow(x, y)
	}
	return -x
}

func (vm *VM) arithmetic(op opcode, a, b Value) Value {
	x, aIsNumber := vm.ToNumber(a)
	y, bIsNumber := vm.ToNumber(b)
	if aIsNumber && bIsNumber {
		return Number(calculate(op, x, y))
	}
	result, ok := vm.binaryMeta(arithmeticEvents[op], a, b)
	if !ok && aIsNumber {
		vm.failOn("perform arithmetic on", 1, b)
	} else if !ok {
		vm.failOn("perform arithmetic on", 0, a)
	}
	return result
}

func (vm *VM) length(v Value) Value {
	if v.isTable() {
		return Int(v.table().Len())
	}
	if !v.isString() {
		vm.failOn("get length of", 0, v)
	}
	return Int(v.length())
}

// concatenate joins some values of the stack from the right, each run of strings and numbers at once.
func (vm *VM) concatenate(first, last int) Value {
	for last > first {
		start := last + 1
		for start > first && vm.stack[start-1].IsText() {
			start--
		}
		var result Value
		if start < last {
			result = vm.join(vm.stack[start : last+1])
		} else {
			start = last - 1
			result = vm.concatenateByMeta(vm.stack[start], vm.stack[last], start-first)
		}
		vm.stack[start], last = result, start
	}
	return vm.stack[first]
}

func (vm *VM) join(parts []Value) Value {
	size := 0
	for _, v := range parts {
		if v.isString() {
			size += v.length()
		}
	}
	joined := vm.NewBuffer()
	joined.grow(size)
	for _, v := range parts {
		joined.AddText(v)
	}
	return joined.Finish()
}

func (vm *VM) concatenateByMeta(a, b Value, operand int) Value {
	result, ok := vm.binaryMeta(concatenateEvent, a, b)
	if !ok && a.IsText() {
		vm.failOn("concatenate", operand+1, b)
	} else if !ok {
		vm.failOn("concatenate", operand, a)
	}
	return result
}
