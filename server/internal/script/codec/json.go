package codec

import (
	"fmt"
	"math"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sellby-dev/sellby/server/internal/script/lua51"
)

// arrayMark is the field of a metatable that makes its table an array, even if that is empty.
const arrayMark = "__is_cjson_array"

// jsonSettings belong to one cjson table, and last from script to script. A switch is one of the constants.
type jsonSettings struct {
	sparseAsObject, sparseRatio, sparseSafe int
	encodeDepth, decodeDepth, precision     int
	encodeInvalid, decodeInvalid            int
	keepBuffer, markArrays                  int
}

const (
	off = iota
	on
	asNull
)

// A jsonOption is an argument of a function that sets it if it is given, and returns it.
type jsonOption struct {
	value     *int
	low, high int
	isSwitch  bool
}

func newJSON(vm *lua51.VM) *lua51.Table {
	s := &jsonSettings{sparseRatio: 2, sparseSafe: 10, encodeDepth: 1000, decodeDepth: 1000, precision: lua51.Precision, decodeInvalid: on, keepBuffer: on}
	toggle := func(value *int) jsonOption { return jsonOption{value, off, on, true} }
	atLeast := func(low int, value *int) jsonOption { return jsonOption{value, low, math.MaxInt32, false} }
	library := vm.Library(functions{
		"encode": s.encode, "decode": s.decode,
		"new":                        func(c call) int { c.Spend(1000); return c.Return(writable(newJSON(vm))) },
		"encode_sparse_array":        configure(toggle(&s.sparseAsObject), atLeast(0, &s.sparseRatio), atLeast(0, &s.sparseSafe)),
		"encode_max_depth":           configure(atLeast(1, &s.encodeDepth)),
		"decode_max_depth":           configure(atLeast(1, &s.decodeDepth)),
		"encode_number_precision":    configure(jsonOption{&s.precision, 1, lua51.Precision, false}),
		"encode_invalid_numbers":     configure(jsonOption{&s.encodeInvalid, off, asNull, true}),
		"decode_invalid_numbers":     configure(toggle(&s.decodeInvalid)),
		"encode_keep_buffer":         configure(toggle(&s.keepBuffer)),
		"decode_array_with_array_mt": configure(toggle(&s.markArrays)),
	})
	library.SetField("null", lua51.Null)
	return describe(library, "cjson", "2.1.0")
}

func writable(t *lua51.Table) *lua51.Table {
	t.ReadOnly = false
	return t
}

func configure(options ...jsonOption) lua51.Function {
	return func(c call) int {
		c.Require(c.Top() <= len(options), len(options)+1, "found too many arguments")
		c.L.SetTop(len(options))
		for i, o := range options {
			if c.Arg(i+1) != lua.LNil {
				*o.value = o.read(c, i+1)
			}
			switch {
			case !o.isSwitch:
				c.Return(lua.LNumber(*o.value))
			case *o.value == asNull:
				c.ReturnString("null")
			default:
				c.Return(lua.LBool(*o.value == on))
			}
		}
		return len(options)
	}
}

func (o jsonOption) read(c call, i int) (n int) {
	switch {
	case !o.isSwitch:
		n = c.Int(i)
		c.Require(o.low <= n && n <= o.high, i, fmt.Sprintf("expected integer between %d and %d", o.low, o.high))
	case c.Arg(i) == lua.LTrue:
		n = on
	case c.Arg(i) != lua.LFalse:
		n = slices.Index([]string{"off", "on", "null"}[:o.high+1], c.Text(i))
		c.Require(n >= 0, i, "invalid option '"+c.Text(i)+"'")
	}
	return n
}

type jsonEncoder struct {
	call
	*jsonSettings
	out []byte
}

func (s *jsonSettings) encode(c call) int {
	c.Require(c.Top() == 1, 1, "expected 1 argument")
	e := jsonEncoder{c, s, make([]byte, 0, initialOutput)}
	e.value(c.Arg(1), 1)
	return c.ReturnString(string(e.out))
}

func (e *jsonEncoder) add(s string) {
	e.Grow(len(e.out), len(s))
	e.out = append(e.out, s...)
}

func (e *jsonEncoder) refuse(v lua.LValue, reason string) {
	e.Fail("Cannot serialise %s: %s", v.Type(), reason)
}

func (e *jsonEncoder) value(value lua.LValue, depth int) {
	switch v := value.(type) {
	case lua.LString:
		e.text(string(v))
	case lua.LNumber:
		e.number(v)
	case lua.LBool:
		e.add(v.String())
	case *lua51.Table:
		if depth > min(e.encodeDepth, maxNesting) {
			e.Fail("Cannot serialise, excessive nesting (%d)", depth)
		}
		e.table(v, depth+1)
	default:
		if v != lua.LNil && v != lua51.Null {
			e.refuse(v, "type not supported")
		}
		e.add("null")
	}
}

func (e *jsonEncoder) number(n lua.LNumber) {
	switch f := float64(n); {
	case !math.IsInf(f, 0) && !math.IsNaN(f):
		e.Grow(len(e.out), e.precision)
		e.out = lua51.AppendNumber(e.out, f, e.precision)
	case e.encodeInvalid == off:
		e.refuse(n, "must not be NaN or Inf")
	case e.encodeInvalid == asNull:
		e.add("null")
	case math.IsNaN(f):
		e.add("nan")
	default:
		e.add(lua51.FormatNumber(f, 1))
	}
}

// The bytes that JSON escapes with a letter, and those letters.
const escaped, escapes = "\"\\/\b\f\n\r\t", `"\/bfnrt`

func (e *jsonEncoder) text(s string) {
	e.add(`"`)
	start := 0
	for i := range len(s) {
		if b := s[i]; b < ' ' || b == 0x7f || b == '"' || b == '\\' || b == '/' {
			e.add(s[start:i])
			if j := strings.IndexByte(escaped, b); j >= 0 {
				e.add(`\` + escapes[j:j+1])
			} else {
				e.add(fmt.Sprintf(`\u%04x`, b))
			}
			start = i + 1
		}
	}
	e.add(s[start:])
	e.add(`"`)
}

// arrayLength returns -1 for a table that is to be an object.
func (e *jsonEncoder) arrayLength(t *lua51.Table) int {
	if lua.LVAsBool(e.Metafield(t, arrayMark)) {
		return t.Len()
	}
	count, greatest := shape(e.call, t)
	tooSparse := e.sparseRatio > 0 && greatest > count*e.sparseRatio && greatest > e.sparseSafe
	if tooSparse && e.sparseAsObject == off {
		e.refuse(t, "excessively sparse array")
	}
	if tooSparse || count == 0 {
		return -1
	}
	return greatest
}

func (e *jsonEncoder) table(t *lua51.Table, depth int) {
	separator := ""
	if n := e.arrayLength(t); n >= 0 {
		e.add("[")
		for i := range n {
			e.add(separator)
			e.value(t.At(i+1), depth)
			separator = ","
		}
		e.add("]")
		return
	}
	e.add("{")
	for key, v := range t.All() {
		switch e.add(separator); key := key.(type) {
		case lua.LString:
			e.text(string(key))
		case lua.LNumber:
			e.add(`"`)
			e.number(key)
			e.add(`"`)
		default:
			e.refuse(key, "table key must be a number or string")
		}
		e.add(":")
		e.value(v, depth)
		separator = ","
	}
	e.add("}")
}
