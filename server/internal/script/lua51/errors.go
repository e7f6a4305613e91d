package lua51

import (
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// An Error is a value that Lua has thrown.
type Error struct {
	Value lua.LValue
	// Source and Line are those of the innermost Lua function. Source is empty if there was none.
	Source string
	Line   int
	// Stop is set if Lua may not catch it: it is the error of [VM.Poll], or a lack of memory.
	Stop error
}

func stop(err error) { panic(&Error{Value: lua.LString(err.Error()), Stop: err}) }

// A site is an operation in the source that can fail. The compiler is told its
// index, negated, in place of a line, so that an error can name the variables in it.
type site struct {
	source   string
	line     int
	operands []operand
	method   string // that is called on the first operand
}

// An operand is a variable or field. The zero operand is any other expression.
type operand struct{ kind, name string }

func (s site) operand(i int) operand {
	if i < len(s.operands) {
		return s.operands[i]
	}
	return operand{}
}

func (s site) callee() operand {
	if s.method != "" {
		return operand{"method", s.method}
	}
	return s.operand(0)
}

func (s site) prefix() string {
	if s.source == "" {
		return ""
	}
	const longest = 43
	name := s.source[1:]
	if s.source[0] != '=' && s.source[0] != '@' {
		name = s.source
		if end := min(strings.IndexAny(name+"\n", "\r\n"), longest); end < len(name) {
			name = name[:end] + "..."
		}
		name = `[string "` + name + `"]`
	}
	return fmt.Sprintf("%s:%d: ", name, s.line)
}

// siteAt returns what the function at a level of the stack is doing. Level 0 is
// the running one, and operators do not count. A function of Go has the zero site.
func (c Call) siteAt(level int) site {
	for i := 0; ; i++ {
		frame, ok := c.L.GetStack(i)
		if !ok {
			return site{}
		}
		value, _ := c.L.GetInfo("fSl", frame, nil)
		switch f := value.(*lua.LFunction); {
		case f.IsG && f.Env == c.root.Env:
		case level == 0 && !f.IsG:
			return sitesOf(f.Proto).at(f.Proto.SourceName, frame.CurrentLine)
		case level == 0 || frame.What == "tail" || frame.What == "main":
			return site{}
		default:
			level--
		}
	}
}

// Where returns the prefix of a message about the function at a level of the stack.
func (c Call) Where(level int) string { return c.siteAt(level).prefix() }

// Throw raises a value as it is.
func (Call) Throw(v lua.LValue) { panic(&Error{Value: v}) }

// Fail raises an error at the caller of a library function.
func (c Call) Fail(format string, args ...any) {
	c.Throw(lua.LString(c.Where(1) + fmt.Sprintf(format, args...)))
}

// failHere raises an error of an operator, or of a library function that acts as one.
func (c Call) failHere(message string) { c.Throw(lua.LString(c.Where(0) + message)) }

// failOn says that an operand is of the wrong type for an action.
func (c Call) failOn(action string, position int, typeName string) {
	o := c.siteAt(0).operand(position)
	if action == "call" {
		o = c.siteAt(0).callee()
	}
	if o.kind != "" {
		c.failHere(fmt.Sprintf("attempt to %s %s '%s' (a %s value)", action, o.kind, o.name, typeName))
	}
	c.failHere(fmt.Sprintf("attempt to %s a %s value", action, typeName))
}

// catch is deferred around the use of a thread.
func (c Call) catch(result **Error) {
	switch cause := recover().(type) {
	case nil:
		return
	case *Error:
		*result = cause
	default:
		// If the stack overflows as a function is entered, gopher-lua panics over its line.
		level := 0
		if at := c.siteAt(0); at.source != "" && at.line == 0 {
			level = 1
		} else if cause != "lua callstack overflow" {
			panic(cause)
		}
		*result = &Error{Value: lua.LString(c.Where(level) + "stack overflow")}
	}
	for level := 0; level < 3 && (*result).Line == 0; level++ {
		at := c.siteAt(level)
		(*result).Source, (*result).Line = at.source, at.line
	}
}

// raiseFromInterpreter rewords the error that gopher-lua has left on the stack.
// The operators take all other failures off its hands.
func (c Call) raiseFromInterpreter() {
	if _, types, ok := strings.Cut(c.L.Get(-1).String(), "attempt to compare "); ok {
		c.failHere("attempt to compare " + types)
	}
	c.failHere("stack overflow")
}
