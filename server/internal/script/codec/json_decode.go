package codec

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/sellby-dev/sellby/server/internal/lua"
	"github.com/sellby-dev/sellby/server/internal/lua/libc"
)

// A jsonDecoder reads what cjson does, which is more than JSON: any bytes in a string, and any number of C.
type jsonDecoder struct {
	call
	*jsonSettings
	input string
	at    int

	// The latest token.
	kind   string // its name in messages, or what is wrong with it
	start  int
	scalar lua.Value // or nil
}

func (s *jsonSettings) decode(c call) int {
	c.Require(c.Top() == 1, 1, "expected 1 argument")
	d := jsonDecoder{call: c, jsonSettings: s, input: c.Text(1)}
	if len(d.input) >= 2 && (d.input[0] == 0 || d.input[1] == 0) {
		c.Fail("JSON parser does not support UTF-16 or UTF-32")
	}
	c.SpendBytes(len(d.input))
	d.scan()
	v := d.value(1)
	d.expect(d.scan() == "T_END", "the end")
	return c.Return(v)
}

func (d *jsonDecoder) expect(ok bool, what string) {
	if !ok {
		d.Fail("Expected %s but found %s at character %d", what, d.kind, d.start+1)
	}
}

// value reads what starts with the latest token.
func (d *jsonDecoder) value(depth int) lua.Value {
	if !d.scalar.IsNil() {
		return d.scalar
	}
	d.expect(d.kind == "T_OBJ_BEGIN" || d.kind == "T_ARR_BEGIN", "value")
	if depth > min(d.decodeDepth, maxNesting) {
		d.Fail("Found too many nested data structures (%d) at character %d", depth, d.at)
	}
	t := d.NewTable(0, 0)
	d.Push(t.Value()) // so that its memory is counted while it is filled
	if d.kind == "T_OBJ_BEGIN" {
		d.items("T_OBJ_END", "comma or object end", func() {
			key := d.scalar
			d.expect(d.kind == "T_STRING", "object key string")
			d.expect(d.scan() == "T_COLON", "colon")
			d.scan()
			d.Set(t, key, d.value(depth+1))
		})
		return d.Pop()
	}
	n := 0
	d.items("T_ARR_END", "comma or array end", func() {
		n++
		d.SetAt(t, n, d.value(depth+1))
	})
	if d.markArrays == on {
		t.Meta = d.NewTable(0, 1)
		t.Meta.Set(arrayMark, lua.True)
	}
	return d.Pop()
}

func (d *jsonDecoder) items(end, expected string, item func()) {
	if d.scan() == end {
		return
	}
	for item(); d.scan() != end; item() {
		d.expect(d.kind == "T_COMMA", expected)
		d.scan()
	}
}

// peek returns the byte at an offset. Like the end, a zero ends the input.
func (d *jsonDecoder) peek(at int) byte {
	if at < len(d.input) {
		return d.input[at]
	}
	return 0
}

func (d *jsonDecoder) skip(prefix string) bool {
	found := strings.HasPrefix(d.input[d.at:], prefix)
	if found {
		d.at += len(prefix)
	}
	return found
}

func (d *jsonDecoder) scan() string {
	d.Spend(8)
	for b := d.peek(d.at); b == ' ' || b == '\t' || b == '\r' || b == '\n'; b = d.peek(d.at) {
		d.at++
	}
	d.start = d.at
	d.kind, d.scalar = d.token()
	return d.kind
}

var punctuation = [256]string{
	'{': "T_OBJ_BEGIN", '}': "T_OBJ_END", '[': "T_ARR_BEGIN", ']': "T_ARR_END", ':': "T_COLON", ',': "T_COMMA", 0: "T_END",
}

func (d *jsonDecoder) token() (string, lua.Value) {
	switch kind := punctuation[d.peek(d.at)]; {
	case kind != "":
		d.at = min(d.at+1, len(d.input))
		return kind, lua.Nil
	case d.skip(`"`):
		return d.text()
	case d.skip("true"):
		return "T_BOOLEAN", lua.True
	case d.skip("false"):
		return "T_BOOLEAN", lua.False
	case d.skip("null"):
		return "T_NULL", lua.Null
	}
	return d.number()
}

var (
	cNumber       = lazyRegexp(`^[-+]?(?i:0x(?:[\da-f]+\.?[\da-f]*|\.[\da-f]+)(?:p[-+]?\d+)?|(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf(?:inity)?|nan)`)
	notJSONNumber = lazyRegexp(`^(?i:\+|-?(?:0[x\d]|inf|nan))`)
)

func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func (d *jsonDecoder) number() (string, lua.Value) {
	rest := d.input[d.at:]
	if rest[0] != '-' && rest[0]-'0' > 9 {
		if d.decodeInvalid == off || !notJSONNumber().MatchString(rest) {
			return "invalid token", lua.Nil
		}
	} else if d.decodeInvalid == off && notJSONNumber().MatchString(rest) {
		return "invalid number", lua.Nil
	}
	digits := rest
	if end := strings.IndexFunc(rest, func(r rune) bool { return r <= ' ' || r == ',' || r == ']' || r == '}' }); end >= 0 {
		digits = rest[:end]
	}
	n, ok := libc.ParseNumber(digits)
	if !ok {
		digits = cNumber().FindString(rest)
		n, ok = libc.ParseNumber(digits)
		if !ok {
			return "invalid number", lua.Nil
		}
	}
	d.at += len(digits)
	return "T_NUMBER", lua.Number(n)
}

func (d *jsonDecoder) text() (string, lua.Value) {
	rest := d.input[d.at:]
	if end := strings.IndexByte(rest, '"'); end >= 0 && strings.IndexByte(rest[:end], '\\') < 0 && strings.IndexByte(rest[:end], 0) < 0 {
		d.at += end + 1
		return "T_STRING", d.NewString(rest[:end])
	}
	var text []byte
	for d.peek(d.at) != '"' {
		b, problem := d.peek(d.at), ""
		if b == 0 {
			problem = "unexpected end of string"
		} else if b != '\\' {
			text, d.at = append(text, b), d.at+1
		} else if i := strings.IndexByte(escapes, d.peek(d.at+1)); i >= 0 {
			text, d.at = append(text, escaped[i]), d.at+2
		} else if d.peek(d.at+1) != 'u' {
			problem = "invalid escape code"
		} else if r, size := unicodeEscape(d.input[d.at:]); size > 0 {
			text, d.at = utf8.AppendRune(text, r), d.at+size
		} else {
			problem = "invalid unicode escape code"
		}
		if problem != "" {
			d.start = d.at
			return problem, lua.Nil
		}
	}
	d.at++
	d.Allocate(len(text))
	return "T_STRING", lua.String(string(text))
}

// unicodeEscape reads one escape, or a pair of surrogates. The size is 0 if there is neither.
func unicodeEscape(s string) (r rune, size int) {
	const length = len(`\uFFFF`)
	unit := func(s string) rune {
		if len(s) >= length && s[:2] == `\u` {
			if n, err := strconv.ParseUint(s[2:length], 16, 16); err == nil {
				return rune(n)
			}
		}
		return -1
	}
	r = unit(s)
	if r < 0 {
		return 0, 0
	}
	if !utf16.IsSurrogate(r) {
		return r, length
	}
	r = utf16.DecodeRune(r, unit(s[length:]))
	if r == unicode.ReplacementChar {
		return 0, 0
	}
	return r, 2 * length
}
