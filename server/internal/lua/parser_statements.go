package lua

func (p *parser) atBlockEnd() bool {
	switch p.token.kind {
	case "else", "elseif", "end", "until", endToken:
		return true
	}
	return false
}

// statements reads a block, and leaves its locals in scope.
func (p *parser) statements() (b block) {
	p.descend()
	for last := false; !last && !p.atBlockEnd(); p.accept(";") {
		last = p.token.kind == "return" || p.token.kind == "break"
		b = append(b, p.statement())
	}
	p.nesting--
	return b
}

// block reads a block in a scope of its own, which starts with some variables.
func (p *parser) block(variables ...*variable) block {
	outer := len(p.locals)
	p.declare(variables...)
	b := p.statements()
	p.forget(outer)
	return b
}

func (p *parser) loopBody(variables ...*variable) block {
	p.loops++
	b := p.block(variables...)
	p.loops--
	return b
}

func (p *parser) statement() statement {
	switch line := p.line; {
	case p.accept("local"):
		return p.declaration()
	case p.accept("if"):
		return p.ifStatement(line)
	case p.accept("for"):
		return p.forLoop(line)
	case p.accept("while"):
		condition := p.expression()
		p.expect("do")
		body := p.loopBody()
		p.expectClosing("end", "while", line)
		return &whileLoop{condition, body}
	case p.accept("repeat"):
		return p.repeatLoop(line)
	case p.accept("do"):
		body := p.block()
		p.expectClosing("end", "do", line)
		return body
	case p.accept("function"):
		return p.functionStatement(line)
	case p.accept("return"):
		if p.atBlockEnd() || p.token.kind == ";" {
			return new(returnStatement)
		}
		return &returnStatement{p.expressions()}
	case p.accept("break"):
		if p.loops == 0 {
			p.fail("no loop to break")
		}
		return breakStatement{}
	}
	return p.callOrAssignment()
}

func (p *parser) declaration() statement {
	isFunction := p.accept("function")
	first := p.newVariable(p.name().text(), 0)
	if isFunction {
		p.declare(first)
		return &localFunction{first, p.functionBody(false, p.line)}
	}
	s := &declaration{variables: p.moreVariables(first)}
	if p.accept("=") {
		s.values = p.expressions()
	}
	p.declare(s.variables...)
	return s
}

func (p *parser) ifStatement(line int) statement {
	s := new(ifStatement)
	for more := true; more; more = p.accept("elseif") {
		condition := p.expression()
		p.expect("then")
		s.clauses = append(s.clauses, clause{condition, p.block()})
	}
	if p.accept("else") {
		s.otherwise = p.block()
	}
	p.expectClosing("end", "if", line)
	return s
}

func (p *parser) repeatLoop(line int) statement {
	outer := len(p.locals)
	p.loops++
	body := p.statements()
	p.loops--
	p.expectClosing("until", "repeat", line)
	condition := p.expression()
	p.forget(outer)
	return &repeatLoop{condition, body}
}

func (p *parser) forLoop(line int) (s statement) {
	outer, name := len(p.locals), p.name().text()
	for range loopState { // which counts towards the limit on locals
		p.declare(p.newVariable("(for state)", 0))
	}
	switch first := p.newVariable(name, 0); {
	case p.accept("="):
		s = p.numericLoop(first)
	case p.token.kind == "," || p.token.kind == "in":
		s = p.genericLoop(first)
	default:
		p.fail("'=' or 'in' expected")
	}
	p.expectClosing("end", "for", line)
	p.forget(outer)
	return s
}

func (p *parser) numericLoop(v *variable) statement {
	s := &numericLoop{variable: v, start: p.expression(), step: &constant{Int(1)}}
	p.expect(",")
	s.limit = p.expression()
	if p.accept(",") {
		s.step = p.expression()
	}
	p.expect("do")
	s.line = p.lastLine
	s.body = p.loopBody(v)
	return s
}

func (p *parser) genericLoop(first *variable) statement {
	s := &genericLoop{variables: p.moreVariables(first)}
	p.expect("in")
	s.line = p.line
	s.values = p.expressions()
	p.expect("do")
	s.body = p.loopBody(s.variables...)
	return s
}

func (p *parser) functionStatement(line int) statement {
	target, isMethod := p.resolve(p.name()), false
	for !isMethod && (p.token.kind == "." || p.token.kind == ":") {
		isMethod = p.token.kind == ":"
		target = p.field(target)
	}
	p.markAssigned(target)
	return &assignment{[]expression{target}, []expression{p.functionBody(isMethod, line)}, line}
}

func (p *parser) callOrAssignment() statement {
	first, isParenthesized := p.suffixed()
	if call, isCall := first.(*functionCall); isCall {
		return callStatement{call}
	}
	s := new(assignment)
	for target := first; ; target, isParenthesized = p.suffixed() {
		if isParenthesized {
			p.fail("syntax error")
		}
		p.limit(p.function, len(s.targets), maxNesting-p.nesting, "variables in assignment")
		p.markAssigned(target)
		s.targets = append(s.targets, target)
		if !p.accept(",") {
			break
		}
	}
	p.expect("=")
	s.values = p.expressions()
	s.line = p.lastLine
	return s
}

func (p *parser) markAssigned(target expression) {
	switch target := target.(type) {
	case local:
		target.assigned = true
	case *upvalue:
		target.assigned = true
	case *functionCall:
		p.fail("syntax error")
	}
}
