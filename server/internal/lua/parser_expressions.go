package lua

import "math"

func (p *parser) expressions() []expression {
	list := []expression{p.expression()}
	for p.accept(",") {
		p.readHere(list[len(list)-1])
		list = append(list, p.expression())
	}
	return list
}

// readHere moves the reading of a global or a field to the line of the latest token. Lua puts
// that off until it has passed the token that ends the expression, and an error has that line.
func (p *parser) readHere(e expression) {
	if read, isRead := e.(interface{ postpone(line int) }); isRead {
		read.postpone(p.lastLine)
	}
}

func (p *parser) expression() expression { return p.operation(0) }

const unaryPrecedence = 7

// precedence returns how tightly a token binds as a binary operator, or 0.
func precedence(kind string) int {
	switch kind {
	case "or":
		return 1
	case "and":
		return 2
	case "==", "~=", "<", "<=", ">", ">=":
		return 3
	case "..":
		return 4
	case "+", "-":
		return 5
	case "*", "/", "%":
		return 6
	case "^":
		return unaryPrecedence + 1
	}
	return 0
}

// operation reads an expression up to an operator that binds no tighter than floor.
func (p *parser) operation(floor int) expression {
	p.descend()
	left := p.operand()
	for precedence(p.token.kind) > floor {
		operator := p.token.kind
		rightFloor := precedence(operator)
		if operator == ".." || operator == "^" { // which group from the right
			rightFloor--
		}
		p.advance()
		p.readHere(left)
		left = p.combine(operator, left, p.operation(rightFloor))
	}
	p.nesting--
	return left
}

var arithmeticOps = map[string]opcode{"+": opAdd, "-": opSubtract, "*": opMultiply, "/": opDivide, "%": opModulo, "^": opPower}

func (p *parser) combine(operator string, left, right expression) expression {
	switch operator {
	case "and", "or":
		return &logical{operator == "or", left, right}
	case "==", "~=", "<", "<=", ">", ">=":
		return &comparison{operator, left, right, p.lastLine}
	case "..":
		return &concatenation{left, right, p.lastLine}
	}
	op := arithmeticOps[operator]
	x, leftIsNumber := numberIn(left)
	y, rightIsNumber := numberIn(right)
	if leftIsNumber && rightIsNumber {
		if n := calculate(op, x, y); !math.IsNaN(n) {
			return &constant{Number(n)}
		}
	}
	return &arithmetic{op, left, right, p.lastLine}
}

func (p *parser) unary(op opcode) expression {
	operand := p.operation(unaryPrecedence)
	if n, isNumber := numberIn(operand); isNumber && op == opNegate {
		return &constant{Number(-n)}
	}
	return &unary{op, operand, p.lastLine}
}

func (p *parser) operand() expression {
	switch value := p.token.value; {
	case p.token.kind == nameToken:
	case p.accept(numberToken), p.accept(stringToken):
		return &constant{value}
	case p.accept("nil"):
		return &constant{Nil}
	case p.accept("true"):
		return &constant{True}
	case p.accept("false"):
		return &constant{False}
	case p.accept("not"):
		return p.unary(opNot)
	case p.accept("-"):
		return p.unary(opNegate)
	case p.accept("#"):
		return p.unary(opLength)
	case p.accept("function"):
		return p.functionBody(false, p.line)
	case p.token.kind == "{":
		return p.tableLiteral()
	case p.token.kind == "...":
		if !p.function.isVariadic {
			p.fail("cannot use '...' outside a vararg function")
		}
		p.advance()
		p.function.usesVarargs = true
		return varargs{}
	}
	e, _ := p.suffixed()
	return e
}

// suffixed reads a name or an expression in parentheses, and any indexes and calls after it.
func (p *parser) suffixed() (e expression, isParenthesized bool) {
	isParenthesized = p.token.kind == "("
	for e = p.primary(); ; isParenthesized = false {
		switch p.token.kind {
		case ".":
			e = p.field(e)
		case "[":
			key := p.bracketedKey()
			e = &indexing{e, key, reading{line: p.lastLine}}
		case ":":
			p.advance()
			method := p.name()
			p.readHere(e)
			e = p.call(e, method)
		case "(", "{", stringToken:
			e = p.call(e, Nil)
		default:
			return e, isParenthesized
		}
	}
}

func (p *parser) primary() expression {
	if p.token.kind == nameToken {
		return p.resolve(p.name())
	}
	line := p.line
	if !p.accept("(") {
		p.fail("unexpected symbol")
	}
	e := p.expression()
	p.expectClosing(")", "(", line)
	p.readHere(e)
	if isMultiple(e) {
		return firstValue{e}
	}
	return e
}

// field reads a dot or a colon, and a name.
func (p *parser) field(object expression) expression {
	p.advance()
	key := &constant{p.name()}
	return &indexing{object, key, reading{line: p.lastLine}}
}

func (p *parser) bracketedKey() expression {
	p.expect("[")
	key := p.expression()
	p.expect("]")
	return key
}

func (p *parser) call(callee expression, method Value) expression {
	e := &functionCall{callee: callee, method: method, methodLine: p.lastLine, line: p.line}
	switch p.token.kind {
	case stringToken:
		e.arguments = []expression{&constant{p.token.value}}
		p.advance()
	case "{":
		e.arguments = []expression{p.tableLiteral()}
	case "(":
		if p.line != p.lastLine {
			p.fail("ambiguous syntax (function call x new statement)")
		}
		p.advance()
		if p.token.kind != ")" {
			e.arguments = p.expressions()
		}
		p.expectClosing(")", "(", e.line)
		if n := len(e.arguments); n > 0 {
			p.readHere(e.arguments[n-1])
		}
	default:
		p.fail("function arguments expected")
	}
	return e
}

func (p *parser) tableLiteral() expression {
	e, line := new(tableLiteral), p.line
	p.expect("{")
	var element expression // the latest field, if it has no key
	for more := true; more && p.token.kind != "}"; more = p.accept(",") || p.accept(";") {
		p.readHere(element)
		var key expression
		if p.token.kind == "[" {
			key = p.bracketedKey()
		} else if p.token.kind == nameToken && p.lookAhead() == "=" {
			key = &constant{p.name()}
		}
		if key != nil {
			p.expect("=")
		}
		value := p.expression()
		e.fields = append(e.fields, tableField{key, value, p.lastLine})
		element = nil
		if key == nil {
			element = value
		}
	}
	p.expectClosing("}", "{", line)
	p.readHere(element)
	return e
}
