package lua

import "slices"

func (b block) compile(c *compiler) {
	free := c.free
	c.statements(b)
	c.free = free
}

// statements compiles a block, and leaves its locals in their registers.
func (c *compiler) statements(b block) {
	for _, s := range b {
		s.compile(c)
	}
}

func (s *declaration) compile(c *compiler) {
	c.bind(c.pushExactly(s.values, len(s.variables)), s.variables...)
}

func (s *localFunction) compile(c *compiler) {
	if !s.variable.isBoxed() {
		c.bind(c.free, s.variable)
		c.push(s.function) // a closure is in its register before it captures, so it can capture itself
		return
	}
	c.bind(c.push(&constant{Nil}), s.variable)
	c.store(local{s.variable}, entry{}, c.push(s.function), s.function.line)
	c.free--
}

func (s callStatement) compile(c *compiler) { c.call(s.call, opCall, 0) }

// An entry is a table and a key that have been evaluated, to be assigned to.
type entry struct {
	table, key lateOperand
	name       Value // in place of the key, unless it is nil
}

func (c *compiler) entryOf(table lateOperand, key expression, hold func(expression) lateOperand) entry {
	e := entry{table: table, name: fieldName(key)}
	if e.name.IsNil() {
		e.key = hold(key)
	}
	return e
}

func (c *compiler) storeEntry(e entry, value register, line int, table ...expression) {
	in := instruction{op: opSetField, a: c.read(e.table), c: value, k: e.name}
	if e.name.IsNil() {
		in.op, in.b = opSetIndex, c.read(e.key)
	}
	c.emitAt(line, in, table...)
}

func (c *compiler) store(target expression, e entry, value register, line int) {
	switch target := target.(type) {
	case local:
		if target.isBoxed() {
			c.emit(instruction{op: opSetBox, a: target.register, b: value})
		} else {
			c.move(target.register, value)
		}
	case *upvalue:
		c.emit(instruction{op: opSetSharedBox, b: value, n: int32(target.index)})
	case *global:
		c.emitAt(line, instruction{op: opSetGlobal, c: value, k: target.name})
	case *indexing:
		c.storeEntry(e, value, line, target.object)
	}
}

func (s *assignment) compile(c *compiler) {
	free := c.free
	entries := s.evaluateTargets(c)
	switch v, isLocal := s.targets[0].(local); {
	case len(s.targets) > 1 || len(s.values) > 1:
		first := c.pushExactly(s.values, len(s.targets))
		for i, target := range slices.Backward(s.targets) {
			c.store(target, entries[i], first+register(i), s.line)
		}
	case isLocal && !v.isBoxed():
		c.load(s.values[0], v.register)
	default:
		c.store(s.targets[0], entries[0], c.operand(s.values[0]), s.line)
	}
	c.free = free
}

func (s *assignment) evaluateTargets(c *compiler) []entry {
	entries := make([]entry, len(s.targets))
	for i, target := range s.targets {
		// Targets are assigned from the right, so a local among the later ones is copied before it changes.
		hold := func(e expression) lateOperand {
			if slices.Contains(s.targets[i+1:], e) {
				return lateOperand{register: c.push(e)}
			}
			return c.hold(e)
		}
		if target, isEntry := target.(*indexing); isEntry {
			entries[i] = c.entryOf(hold(target.object), target.key, hold)
		}
	}
	return entries
}

func (s *ifStatement) compile(c *compiler) {
	var done jumps
	for i, clause := range s.clauses {
		skip := c.branch(clause.condition, false, nil)
		clause.body.compile(c)
		if i < len(s.clauses)-1 || s.otherwise != nil {
			done = c.jump(done)
		}
		c.land(skip)
	}
	s.otherwise.compile(c)
	c.land(done)
}

// loop compiles a loop in a scope of its own, and lands its breaks after it.
func (c *compiler) loop(compile func()) {
	free, outer := c.free, c.breaks
	c.breaks = nil
	compile()
	c.land(c.breaks)
	c.free, c.breaks = free, outer
}

func (breakStatement) compile(c *compiler) { c.breaks = c.jump(c.breaks) }

func (s *whileLoop) compile(c *compiler) {
	c.loop(func() {
		start := c.next()
		c.breaks = c.branch(s.condition, false, nil)
		c.statements(s.body)
		c.emit(instruction{op: opLoop, n: start})
	})
}

func (s *repeatLoop) compile(c *compiler) {
	c.loop(func() {
		start := c.next()
		c.statements(s.body)
		c.breaks = c.branch(s.condition, true, c.breaks)
		c.emit(instruction{op: opLoop, n: start})
	})
}

// forBody compiles the body of a for loop, which the latest instruction jumps over. It returns the start.
func (c *compiler) forBody(body block, variables ...*variable) int32 {
	start := c.next()
	c.bind(c.reserve(len(variables)), variables...)
	body.compile(c)
	c.land(jumps{start - 1})
	return start
}

func (s *numericLoop) compile(c *compiler) {
	c.loop(func() {
		state := c.pushExactly([]expression{s.start, s.limit, s.step}, loopState)
		c.emitAt(s.line, instruction{op: opForInit, a: state})
		c.emitAt(s.line, instruction{op: opForStep, a: state, n: c.forBody(s.body, s.variable)})
	})
}

func (s *genericLoop) compile(c *compiler) {
	c.loop(func() {
		state := c.pushExactly(s.values, loopState)
		c.jump(nil)
		start := c.forBody(s.body, s.variables...)
		c.free = state + loopState
		c.reserve(loopState) // for the call, which gets a copy of the state
		c.nameCallee(iteratorKind, "(for generator)")
		c.emitAt(s.line, instruction{op: opIterate, a: state, c: uint8(len(s.variables)), n: start})
	})
}

func (s *returnStatement) compile(c *compiler) {
	free := c.free
	in := instruction{op: opReturn, a: free, b: many}
	if len(s.values) != 1 {
		in.b = c.pushAll(s.values)
	} else if call, isCall := s.values[0].(*functionCall); isCall {
		c.call(call, opTailCall, many)
	} else if isMultiple(s.values[0]) {
		c.pushMultiple(s.values[0], many)
	} else {
		in.a, in.b = c.operand(s.values[0]), 1
	}
	c.emit(in)
	c.free = free
}
