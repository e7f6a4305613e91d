package lua

// The syntax tree. The line of a node is the one that an error in it is reported at.

// An expression compiles to code that puts its first value in a register. That
// is either the first free one, or a local, which only the last step may write.
type expression interface {
	compile(c *compiler, target register)
}

type statement interface {
	compile(c *compiler)
}

type block []statement

// A variable is a local or a parameter.
type variable struct {
	name     string
	owner    *functionLiteral
	shadowed *variable // of the same name
	register register

	used, assigned, captured bool
}

// isBoxed reports whether closures must share the variable. If it never changes, each gets a copy.
func (v *variable) isBoxed() bool { return v.captured && v.assigned }

// A reading is the line at which a global or a field is read. See [parser.readHere].
type reading struct {
	line        int
	isPostponed bool
}

// postpone has no effect the second time, which is after parentheses.
func (r *reading) postpone(line int) {
	if !r.isPostponed {
		r.line, r.isPostponed = line, true
	}
}

type (
	constant struct{ value Value }
	varargs  struct{}
	local    struct{ *variable }
	upvalue  struct {
		*variable
		index int
	}
	global struct {
		name Value
		reading
	}
	indexing struct {
		object, key expression
		reading
	}
	functionCall struct {
		callee    expression // or the object of a method
		method    Value      // or nil
		arguments []expression

		line, methodLine int
	}
	// A firstValue is a call or the three dots, in parentheses.
	firstValue struct{ expression }
	unary      struct {
		op      opcode
		operand expression
		line    int
	}
	arithmetic struct {
		op          opcode
		left, right expression
		line        int
	}
	comparison struct {
		operator    string
		left, right expression
		line        int
	}
	logical struct {
		isOr        bool
		left, right expression
	}
	concatenation struct {
		left, right expression
		line        int
	}
	tableLiteral struct{ fields []tableField }
	tableField   struct {
		key, value expression // an element has no key
		line       int
	}
	functionLiteral struct {
		outer      *functionLiteral
		parameters []*variable
		upvalues   []*variable
		body       block
		line       int // 0 for a chunk

		isVariadic, usesVarargs bool
		arg                     *variable // the table that Lua 5.0 had in place of the three dots
	}
)

type (
	declaration struct {
		variables []*variable
		values    []expression
	}
	localFunction struct {
		variable *variable
		function *functionLiteral
	}
	assignment struct {
		targets, values []expression
		line            int
	}
	callStatement struct{ call *functionCall }
	ifStatement   struct {
		clauses   []clause
		otherwise block
	}
	clause struct {
		condition expression
		body      block
	}
	whileLoop   clause
	repeatLoop  clause
	numericLoop struct {
		variable           *variable
		start, limit, step expression
		body               block
		line               int
	}
	genericLoop struct {
		variables []*variable
		values    []expression
		body      block
		line      int
	}
	breakStatement  struct{}
	returnStatement struct{ values []expression }
)

// isMultiple reports whether an expression gives all its values at the end of a list.
func isMultiple(e expression) bool {
	switch e.(type) {
	case *functionCall, varargs:
		return true
	}
	return false
}

func numberIn(e expression) (float64, bool) {
	k, _ := e.(*constant)
	if k == nil {
		return 0, false
	}
	return k.value.Number()
}
