package lua

import (
	"fmt"
	"slices"
)

// Lua's own limits on a function.
const (
	maxLocals   = 200
	maxUpvalues = 60
)

const errSyntaxLevels = "chunk has too many syntax levels"

// A parser builds the syntax tree by recursive descent, and finds the variable that each name means.
type parser struct {
	lexer
	token    token
	ahead    token // if it has a kind
	lastLine int   // of the token before this one
	nesting  int

	visible map[string]*variable
	scope
}

// A scope is the state of the function that is being parsed.
type scope struct {
	function *functionLiteral
	locals   []*variable
	loops    int
}

func parse(source string, known map[string]Value, nesting int) *functionLiteral {
	p := parser{
		lexer:   lexer{source: source, line: 1, known: known, strings: map[string]Value{}},
		nesting: nesting,
		visible: map[string]*variable{},
		scope:   scope{function: &functionLiteral{isVariadic: true}},
	}
	p.advance()
	p.function.body = p.statements()
	p.require(endToken)
	return p.function
}

func (p *parser) advance() {
	p.lastLine = p.line
	if p.ahead.kind == "" {
		p.token = p.scan()
	} else {
		p.token, p.ahead = p.ahead, token{}
	}
}

func (p *parser) lookAhead() string {
	p.ahead = p.scan()
	return p.ahead.kind
}

func (p *parser) fail(message string) { failNear(p.line, message, p.token.String()) }

func (p *parser) accept(kind string) bool {
	found := p.token.kind == kind
	if found {
		p.advance()
	}
	return found
}

func (p *parser) require(kind string) {
	if p.token.kind != kind {
		p.fail("'" + kind + "' expected")
	}
}

func (p *parser) expect(kind string) {
	p.require(kind)
	p.advance()
}

// expectClosing reads the token that ends what another began on some line.
func (p *parser) expectClosing(kind, opening string, line int) {
	if p.token.kind != kind && line != p.line {
		p.fail(fmt.Sprintf("'%s' expected (to close '%s' at line %d)", kind, opening, line))
	}
	p.expect(kind)
}

func (p *parser) name() Value {
	name := p.token.value
	p.expect(nameToken)
	return name
}

func (p *parser) descend() {
	p.nesting++
	if p.nesting > maxNesting {
		panic(syntaxError{p.line, errSyntaxLevels})
	}
}

func (p *parser) limit(f *functionLiteral, count, most int, what string) {
	if count <= most {
		return
	}
	subject := "main function"
	if f.line > 0 {
		subject = fmt.Sprint("function at line ", f.line)
	}
	panic(syntaxError{p.line, fmt.Sprintf("%s has more than %d %s", subject, most, what)})
}

// newVariable returns a local that is not yet in scope. Some others are to be declared before it.
func (p *parser) newVariable(name string, others int) *variable {
	p.limit(p.function, len(p.locals)+others+1, maxLocals, "local variables")
	return &variable{name: name, owner: p.function}
}

// moreVariables adds to a list for as long as commas follow.
func (p *parser) moreVariables(variables ...*variable) []*variable {
	for p.accept(",") {
		variables = append(variables, p.newVariable(p.name().text(), len(variables)))
	}
	return variables
}

func (p *parser) declare(variables ...*variable) {
	for _, v := range variables {
		v.shadowed, p.visible[v.name] = p.visible[v.name], v
	}
	p.locals = append(p.locals, variables...)
}

// forget takes all but the first locals out of scope.
func (p *parser) forget(kept int) {
	for _, v := range slices.Backward(p.locals[kept:]) {
		p.visible[v.name] = v.shadowed
	}
	p.locals = p.locals[:kept]
}

func (p *parser) resolve(name Value) expression {
	v := p.visible[name.text()]
	if v == nil {
		return &global{name, reading{line: p.lastLine}}
	}
	v.used = true
	if v.owner == p.function {
		return local{v}
	}
	v.captured = true
	return &upvalue{v, p.capture(p.function, v)}
}

// capture makes v an upvalue of a function and of those between it and the owner.
func (p *parser) capture(f *functionLiteral, v *variable) (index int) {
	if i := slices.Index(f.upvalues, v); i >= 0 {
		return i
	}
	if f.outer != v.owner {
		p.capture(f.outer, v)
	}
	f.upvalues = append(f.upvalues, v)
	p.limit(f, len(f.upvalues), maxUpvalues, "upvalues")
	return len(f.upvalues) - 1
}

// functionBody reads from the parameters to the end.
func (p *parser) functionBody(isMethod bool, line int) *functionLiteral {
	outer, f := p.scope, &functionLiteral{outer: p.function, line: line}
	p.scope = scope{function: f}
	p.expect("(")
	if isMethod {
		p.declare(p.newVariable("self", 0))
	}
	for more := p.token.kind != ")"; more; more = !f.isVariadic && p.accept(",") {
		switch {
		case p.token.kind == nameToken:
			p.declare(p.newVariable(p.name().text(), 0))
		case p.accept("..."):
			f.isVariadic = true
		default:
			p.fail("<name> or '...' expected")
		}
	}
	f.parameters = slices.Clone(p.locals)
	if f.isVariadic {
		f.arg = p.newVariable("arg", 0)
		p.declare(f.arg)
	}
	p.expect(")")
	f.body = p.statements()
	p.expectClosing("end", "function", line)
	p.forget(0)
	p.scope = outer
	return f
}
