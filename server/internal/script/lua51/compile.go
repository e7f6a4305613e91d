package lua51

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/parse"
)

// The limits of a chunk. gopher-lua's compiler recurses without one, and takes quadratic time over constants.
const (
	maxTokens    = 250_000
	maxConstants = 20_000
	maxDepth     = 1000
	maxUpvalues  = 60
	maxCode      = 1<<17 - 1 // instructions in a function: the reach of a jump
)

// placeholderMark starts the string constants that are replaced by other values after compiling.
var placeholderMark = sync.OnceValue(rand.Text)

// sites is the last constant of each compiled function.
type sites []site

func (sites) String() string       { return "sites" }
func (sites) Type() lua.LValueType { return lua.LTUserData }

func sitesOf(proto *lua.FunctionProto) sites { return proto.Constants[len(proto.Constants)-1].(sites) }

func (s sites) at(source string, line int) site {
	if line < 0 {
		return s[-line-1]
	}
	return site{source: source, line: line}
}

// A syntaxError is thrown within Compile.
type syntaxError struct {
	line    int
	message string
}

// Compile returns a chunk as a function with these globals. Its name starts with @ or =, or else messages quote it as source.
func (vm *VM) Compile(name, source string, globals Globals) (f *lua.LFunction, err error) {
	r := &rewriter{source: name, operators: vm.operators, constants: map[string]lua.LValue{}}
	if globals == vm.Globals {
		r.globals = globals.Table
	}
	defer func() {
		if cause := recover(); cause != nil {
			e, ok := cause.(syntaxError)
			if !ok {
				panic(cause)
			}
			err = errors.New(r.sites.at(name, e.line).prefix() + e.message)
		}
	}()
	checkSize(source)
	chunk, err := parse.Parse(strings.NewReader(source), name)
	if e := (*parse.Error)(nil); errors.As(err, &e) {
		if e.Pos.Line == parse.EOF {
			e.Pos.Line, e.Token = strings.Count(source, "\n")+1, "<eof>"
		}
		panic(syntaxError{e.Pos.Line, fmt.Sprintf("%s near '%.80s'", e.Message, e.Token)})
	}
	proto, err := lua.Compile(r.block(chunk), name)
	if e := (*lua.CompileError)(nil); errors.As(err, &e) {
		panic(syntaxError{e.Line, e.Message})
	}
	r.link(proto)
	return &lua.LFunction{Env: globals.env, Proto: proto}, nil
}

func checkSize(source string) {
	if len(source) < maxConstants {
		return
	}
	scanner, constants := parse.NewScanner(strings.NewReader(source), ""), map[string]struct{}{}
	var lexer parse.Lexer
	for count := 0; ; count++ {
		token, err := scanner.Scan(&lexer)
		if err != nil || token.Type == parse.EOF {
			return
		}
		if constants[token.Str] = struct{}{}; count == maxTokens || len(constants) > maxConstants {
			panic(syntaxError{token.Pos.Line, fmt.Sprintf("a script may have %d tokens, and %d different ones", maxTokens, maxConstants)})
		}
	}
}

func (r *rewriter) link(proto *lua.FunctionProto) {
	if len(proto.DbgUpvalues) > maxUpvalues {
		panic(syntaxError{proto.LineDefined, fmt.Sprintf("function at line %d has more than %d upvalues", proto.LineDefined, maxUpvalues)})
	}
	if len(proto.Code) > maxCode {
		panic(syntaxError{proto.LineDefined, "control structure too long"})
	}
	for i, constant := range proto.Constants {
		if s, ok := constant.(lua.LString); ok {
			if name, ok := strings.CutPrefix(string(s), placeholderMark()); ok {
				proto.Constants[i] = cmp.Or(r.operators[name], r.constants[name])
			}
		}
	}
	proto.Constants = append(proto.Constants, r.sites)
	proto.IsVarArg &^= lua.VarArgNeedsArg
	// The compiler leaves room for a thousand instructions in each function.
	proto.Code, proto.DbgSourcePositions = slices.Clone(proto.Code), slices.Clone(proto.DbgSourcePositions)
	proto.DbgCalls, proto.DbgLocals = nil, nil
	for _, inner := range proto.FunctionPrototypes {
		r.link(inner)
	}
}
