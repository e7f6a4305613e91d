package codec

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sellby-dev/sellby/server/internal/lua"
	"github.com/sellby-dev/sellby/server/internal/lua/libc"
)

// arrayMark is the field of a metatable that makes its table an array, even if that is empty.
var arrayMark = lua.String("__is_cjson_array")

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

func newJSON() *lua.Table {
	s := &jsonSettings{sparseRatio: 2, sparseSafe: 10, encodeDepth: 1000, decodeDepth: 1000, precision: lua.Precision, decodeInvalid: on, keepBuffer: on}
	toggle := func(value *int) jsonOption { return jsonOption{value, off, on, true} }
	atLeast := func(low int, value *int) jsonOption { return jsonOption{value, low, math.MaxInt32, false} }
	library := lua.NewLibrary(functions{
		"encode": s.encode, "decode": s.decode,
		"new":                        copyOfJSON,
		"encode_sparse_array":        configure(toggle(&s.sparseAsObject), atLeast(0, &s.sparseRatio), atLeast(0, &s.sparseSafe)),
		"encode_max_depth":           configure(atLeast(1, &s.encodeDepth)),
		"decode_max_depth":           configure(atLeast(1, &s.decodeDepth)),
		"encode_number_precision":    configure(jsonOption{&s.precision, 1, lua.Precision, false}),
		"encode_invalid_numbers":     configure(jsonOption{&s.encodeInvalid, off, asNull, true}),
		"decode_invalid_numbers":     configure(toggle(&s.decodeInvalid)),
		"encode_keep_buffer":         configure(toggle(&s.keepBuffer)),
		"decode_array_with_array_mt": configure(toggle(&s.markArrays)),
	})
	library.SetField("null", lua.Null)
	return describe(library, "cjson", "2.1.0")
}

// copyOfJSON returns a library with settings of its own, which a script may change.
func copyOfJSON(c call) int {
	const size = 2 << 10
	c.Allocate(size)
	library := newJSON()
	library.ReadOnly = false
	return c.Return(library.Value())
}

func configure(options ...jsonOption) lua.Native {
	return func(c call) int {
		c.Require(c.Top() <= len(options), len(options)+1, "found too many arguments")
		c.SetTop(len(options))
		for i, o := range options {
			if !c.Arg(i + 1).IsNil() {
				*o.value = o.read(c, i+1)
			}
			switch {
			case !o.isSwitch:
				c.Return(lua.Int(*o.value))
			case *o.value == asNull:
				c.ReturnString("null")
			default:
				c.Return(lua.Bool(*o.value == on))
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
	case c.Arg(i) == lua.True:
		n = on
	case c.Arg(i) != lua.False:
		n = slices.Index([]string{"off", "on", "null"}[:o.high+1], c.Text(i))
		c.Require(n >= 0, i, "invalid option '"+c.Text(i)+"'")
	}
	return n
}

type jsonEncoder struct {
	call
	*jsonSettings
	out lua.Buffer
}

func (s *jsonSettings) encode(c call) int {
	c.Require(c.Top() == 1, 1, "expected 1 argument")
	e := jsonEncoder{c, s, c.NewBuffer()}
	e.value(c.Arg(1), 1)
	return c.Return(e.out.Finish())
}

func (e *jsonEncoder) refuse(v lua.Value, reason string) {
	e.Fail("Cannot serialise %s: %s", v.Kind(), reason)
}

func (e *jsonEncoder) value(v lua.Value, depth int) {
	switch v.Kind() {
	case lua.StringKind:
		e.text(v.String())
	case lua.NumberKind:
		e.number(v)
	case lua.BooleanKind:
		e.out.Add(v.String())
	case lua.TableKind:
		if depth > min(e.encodeDepth, maxNesting) {
			e.Fail("Cannot serialise, excessive nesting (%d)", depth)
		}
		e.table(v.Table(), depth+1)
	case lua.NilKind, lua.UserdataKind:
		e.out.Add("null")
	default:
		e.refuse(v, "type not supported")
	}
}

func (e *jsonEncoder) number(n lua.Value) {
	f, _ := n.Number()
	switch {
	case !math.IsInf(f, 0) && !math.IsNaN(f):
		e.out.AddNumber(f, e.precision)
	case e.encodeInvalid == off:
		e.refuse(n, "must not be NaN or Inf")
	case e.encodeInvalid == asNull:
		e.out.Add("null")
	case math.IsNaN(f):
		e.out.Add("nan")
	default:
		e.out.Add(libc.FormatNumber(f, 1))
	}
}

// The bytes that JSON escapes with a letter, and those letters.
const escaped, escapes = "\"\\/\b\f\n\r\t", `"\/bfnrt`

func (e *jsonEncoder) text(s string) {
	e.out.Add(`"`)
	start := 0
	for i := range len(s) {
		if b := s[i]; b < ' ' || b == 0x7f || b == '"' || b == '\\' || b == '/' {
			e.out.Add(s[start:i])
			if j := strings.IndexByte(escaped, b); j >= 0 {
				e.out.Add(`\` + escapes[j:j+1])
			} else {
				e.out.Add(fmt.Sprintf(`\u%04x`, b))
			}
			start = i + 1
		}
	}
	e.out.Add(s[start:])
	e.out.Add(`"`)
}

// arrayLength returns -1 for a table that is to be an object.
func (e *jsonEncoder) arrayLength(t *lua.Table) int {
	if e.Metafield(t.Value(), arrayMark).IsTrue() {
		return t.Len()
	}
	count, greatest := shape(e.call, t)
	tooSparse := e.sparseRatio > 0 && greatest > count*e.sparseRatio && greatest > e.sparseSafe
	if tooSparse && e.sparseAsObject == off {
		e.refuse(t.Value(), "excessively sparse array")
	}
	if tooSparse || count == 0 {
		return -1
	}
	return greatest
}

func (e *jsonEncoder) table(t *lua.Table, depth int) {
	separator := ""
	if n := e.arrayLength(t); n >= 0 {
		e.out.Add("[")
		for i := range n {
			e.out.Add(separator)
			e.value(t.At(i+1), depth)
			separator = ","
		}
		e.out.Add("]")
		return
	}
	e.out.Add("{")
	for key, v := range t.All() {
		e.out.Add(separator)
		switch key.Kind() {
		case lua.StringKind:
			e.text(key.String())
		case lua.NumberKind:
			e.out.Add(`"`)
			e.number(key)
			e.out.Add(`"`)
		default:
			e.refuse(key, "table key must be a number or string")
		}
		e.out.Add(":")
		e.value(v, depth)
		separator = ","
	}
	e.out.Add("}")
}
