package lua

import "math/bits"

// load puts a value in a register, and frees those that it needed on the way.
func (c *compiler) load(e expression, target register) {
	free := c.free
	c.descend()
	e.compile(c, target)
	c.depth--
	c.free = free
}

// push puts a value in a new register.
func (c *compiler) push(e expression) register {
	c.load(e, c.free)
	return c.reserve(1)
}

// operand returns a register that has a value, which is the local's own if it can be.
func (c *compiler) operand(e expression) register {
	if v, isLocal := e.(local); isLocal && !v.isBoxed() {
		return v.register
	}
	return c.push(e)
}

// A lateOperand is one that others are evaluated after. Lua reads a local only
// when it operates on it, so a call in those others may still change it.
type lateOperand struct {
	register register
	boxed    *variable // that is yet to be read into the register
}

func (c *compiler) hold(e expression) lateOperand {
	if v, isLocal := e.(local); isLocal && v.isBoxed() {
		return lateOperand{c.reserve(1), v.variable}
	}
	return lateOperand{register: c.operand(e)}
}

func (c *compiler) read(o lateOperand) register {
	if o.boxed != nil {
		c.load(local{o.boxed}, o.register)
	}
	return o.register
}

func (c *compiler) operands(left, right expression) (register, register) {
	held := c.hold(left)
	second := c.operand(right)
	return c.read(held), second
}

// pushAll pushes a list with all the values of its last expression. It returns their number, or many.
func (c *compiler) pushAll(list []expression) uint8 {
	for i, e := range list {
		if i == len(list)-1 && isMultiple(e) {
			c.pushMultiple(e, many)
			return many
		}
		c.push(e)
	}
	return uint8(len(list))
}

// pushExactly pushes a list that is cut, or filled with nil, to a number of values.
func (c *compiler) pushExactly(list []expression, count int) (first register) {
	first = c.free
	for i, e := range list {
		if i == len(list)-1 && i < count && isMultiple(e) {
			c.pushMultiple(e, uint8(count-i))
		} else {
			c.push(e)
		}
	}
	for int(c.free-first) < count {
		c.push(&constant{Nil})
	}
	c.free = first + register(count)
	return first
}

// pushMultiple pushes some values of a call or of the three dots. It reserves no register for many.
func (c *compiler) pushMultiple(e expression, count uint8) {
	if call, isCall := e.(*functionCall); isCall {
		c.call(call, opCall, count)
	} else {
		c.emit(instruction{op: opVarargs, a: c.free, c: count})
	}
	if count != many {
		c.reserve(int(count))
	}
}

// call leaves the results from the first free register on.
func (c *compiler) call(e *functionCall, op opcode, results uint8) {
	callee := c.free
	if e.method.IsNil() {
		c.push(e.callee)
	} else {
		object := c.operand(e.callee)
		c.free = callee
		c.emitAt(e.methodLine, instruction{op: opMethod, a: c.reserve(2), b: object, k: e.method}, e.callee)
	}
	in := instruction{op: op, a: callee, b: c.pushAll(e.arguments), c: results}
	if in.b != many {
		in.b = c.free - callee - 1
	}
	if e.method.IsNil() {
		c.emitAt(e.line, in, e.callee)
	} else {
		c.nameCallee("method", e.method.text())
		c.emitAt(e.line, in)
	}
	c.free = callee
}

func (e *functionCall) compile(c *compiler, target register) {
	c.call(e, opCall, 1)
	c.move(target, c.free)
}

func (varargs) compile(c *compiler, target register) {
	c.emit(instruction{op: opVarargs, a: target, c: 1})
}

func (e *constant) compile(c *compiler, target register) {
	c.emit(instruction{op: opConstant, a: target, k: c.valueOf(e)})
}

func (e local) compile(c *compiler, target register) {
	if e.isBoxed() {
		c.emit(instruction{op: opGetBox, a: target, b: e.register})
	} else {
		c.move(target, e.register)
	}
}

func (e *upvalue) compile(c *compiler, target register) {
	op := opGetUpvalue
	if e.isBoxed() {
		op = opGetSharedBox
	}
	c.emit(instruction{op: op, a: target, n: int32(e.index)})
}

func (e *global) compile(c *compiler, target register) {
	c.emitAt(e.line, instruction{op: opGetGlobal, a: target, k: e.name})
}

// fieldName returns the string constant that a key is, or nil.
func fieldName(key expression) Value {
	if k, _ := key.(*constant); k != nil && k.value.isString() {
		return k.value
	}
	return Nil
}

func (e *indexing) compile(c *compiler, target register) {
	in := instruction{op: opGetField, a: target, k: fieldName(e.key)}
	if in.k.IsNil() {
		in.op = opGetIndex
		in.b, in.c = c.operands(e.object, e.key)
	} else {
		in.b = c.operand(e.object)
	}
	c.emitAt(e.line, in, e.object)
}

func (e *unary) compile(c *compiler, target register) {
	c.emitAt(e.line, instruction{op: e.op, a: target, b: c.operand(e.operand)}, e.operand)
}

func (e *arithmetic) compile(c *compiler, target register) {
	in := instruction{op: e.op, a: target}
	if _, isNumber := numberIn(e.right); isNumber {
		in.op += opAddK - opAdd
		in.b = c.operand(e.left)
		in.k = c.valueOf(e.right.(*constant))
	} else if _, isNumber := numberIn(e.left); isNumber {
		in.c = c.operand(e.right) // first, as in Lua, which decides the sign of a zero in [compiler.valueOf]
		in.b = c.operand(e.left)
	} else {
		in.b, in.c = c.operands(e.left, e.right)
	}
	c.emitAt(e.line, in, e.left, e.right)
}

func (e *concatenation) compile(c *compiler, target register) {
	var parts []expression
	var last expression
	var line int
	for link := e; link != nil; link, _ = last.(*concatenation) {
		parts, last, line = append(parts, link.left), link.right, link.line
	}
	parts = append(parts, last)
	first := c.pushExactly(parts, len(parts))
	c.emitAt(line, instruction{op: opConcatenate, a: target, b: first, c: c.free - 1}, parts...)
}

// elementsPerStore is how many elements of a constructor Lua evaluates before it stores them.
// Scripts can tell, if the constructor also has those integers as keys.
const elementsPerStore = 50

func (e *tableLiteral) compile(c *compiler, target register) {
	table, creation := c.reserve(1), c.next()
	c.emit(instruction{op: opNewTable, a: table})
	elements, entries, stored := 0, 0, 0
	store := func(count uint8) {
		c.emit(instruction{op: opSetList, a: table, b: count, n: int32(stored)})
		c.free, stored = table+1, elements
	}
	for i, field := range e.fields {
		if elements-stored == elementsPerStore {
			store(elementsPerStore)
		}
		switch free := c.free; {
		case field.key != nil:
			entry := c.entryOf(lateOperand{register: table}, field.key, c.hold)
			c.storeEntry(entry, c.operand(field.value), field.line)
			c.free = free
			entries++
		case i == len(e.fields)-1 && isMultiple(field.value):
			c.pushMultiple(field.value, many)
			store(many)
		default:
			c.push(field.value)
			elements++
		}
	}
	if elements > stored {
		store(uint8(elements - stored))
	}
	c.code[creation].n, c.code[creation].k = int32(roomFor(elements)), Int(roomFor(entries))
	c.move(target, table)
}

// roomFor rounds a size up to four significant bits as Lua does, which shows in the length of a list with holes.
func roomFor(n int) int {
	unit := 1 << max(0, bits.Len(uint(n))-4)
	return (n + unit - 1) / unit * unit
}
