package lua

// branch emits code that jumps if the truth of a condition is when, and otherwise goes on. It adds those jumps to some others.
func (c *compiler) branch(condition expression, when bool, others jumps) jumps {
	free := c.free
	c.descend()
	defer func() { c.free, c.depth = free, c.depth-1 }()
	switch e := condition.(type) {
	case *constant:
		if e.value.IsTrue() == when {
			return c.jump(others)
		}
		return others
	case *unary:
		if e.op == opNot {
			return c.branch(e.operand, !when, others)
		}
	case *logical:
		if e.isOr == when {
			return c.branch(e.right, when, c.branch(e.left, when, others))
		}
		decided := c.branch(e.left, !when, nil)
		others = c.branch(e.right, when, others)
		c.land(decided)
		return others
	case *comparison:
		c.compare(e, when)
		return append(others, c.next()-1)
	}
	return c.test(c.operand(condition), when, others)
}

func (c *compiler) test(r register, when bool, others jumps) jumps {
	c.emit(instruction{op: opTest, a: r, c: flag(when)})
	return append(others, c.next()-1)
}

func flag(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}

// comparisons has the instructions for each operator, with a register and with a constant on its right.
var comparisons = map[string]struct {
	op, withConstant opcode
	swapped          bool
}{
	"==": {opEqual, opEqualK, false}, "~=": {opEqual, opEqualK, false},
	"<": {opLess, opLessK, false}, "<=": {opLessOrEqual, opLessOrEqualK, false},
	">": {opLess, opGreaterK, true}, ">=": {opLessOrEqual, opGreaterOrEqualK, true},
}

func (c *compiler) compare(e *comparison, when bool) {
	form := comparisons[e.operator]
	in := instruction{op: form.op, c: flag(when != (e.operator == "~="))}
	k, _ := e.right.(*constant)
	switch {
	case k != nil && (form.op == opEqual || k.value.isNumber()):
		in.op, in.a = form.withConstant, c.operand(e.left)
		in.k = c.valueOf(k)
	case form.swapped:
		in.b, in.a = c.operands(e.left, e.right)
	default:
		in.a, in.b = c.operands(e.left, e.right)
	}
	c.emitAt(e.line, in)
}

func (e *comparison) compile(c *compiler, target register) {
	holds := c.branch(e, true, nil)
	c.emit(instruction{op: opConstant, a: target, k: False})
	done := c.jump(nil)
	c.land(holds)
	c.emit(instruction{op: opConstant, a: target, k: True})
	c.land(done)
}

func (e *logical) compile(c *compiler, target register) {
	result := c.free
	var decided jumps
	if choice, _ := e.left.(*logical); e.isOr && choice != nil && !choice.isOr {
		// In "a and b or c" the value of a is never the result, so a is only a condition.
		otherwise := c.branch(choice.left, false, nil)
		decided = c.test(c.push(choice.right), true, nil)
		c.land(otherwise)
	} else {
		decided = c.test(c.push(e.left), e.isOr, nil)
	}
	c.free = result
	c.push(e.right)
	c.land(decided)
	c.move(target, result)
}
