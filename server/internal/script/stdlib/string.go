package stdlib

import (
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sellby-dev/sellby/server/internal/script/lua51"
)

func stringFunctions() functions {
	return functions{
		"byte": bytesOf, "char": fromBytes, "format": format, "rep": repeat, "reverse": reverse, "sub": substring,
		"lower": changeCase('A'), "upper": changeCase('a'), "gmatch": gmatch, "gfind": gmatch, "gsub": gsub,
		"find":  func(c call) int { return search(c, true) },
		"match": func(c call) int { return search(c, false) },
		"len":   func(c call) int { return integer(c, len(c.Text(1))) },
		"dump":  func(c call) int { c.Fail("unable to dump given function"); return 0 },
	}
}

// An output is a string being built, within the limit.
type output struct {
	call
	text strings.Builder
}

func (o *output) add(s string) {
	o.Grow(o.text.Len(), len(s))
	o.text.WriteString(s)
}

func (o *output) push() int { return o.Return(lua.LString(o.text.String())) }

// fromStart turns a position that counts from the end, if negative, into one that counts from 1.
func fromStart(position int, s string) int {
	if position < 0 {
		return max(0, position+len(s)+1)
	}
	return position
}

func slice(s string, first, last int) string {
	first, last = max(1, fromStart(first, s)), min(len(s), fromStart(last, s))
	if first > last {
		return ""
	}
	return s[first-1 : last]
}

func substring(c call) int {
	return c.Return(lua.LString(slice(c.Text(1), c.Int(2), c.IntOr(3, -1))))
}

func bytesOf(c call) int {
	s := slice(c.Text(1), c.IntOr(2, 1), c.IntOr(3, c.IntOr(2, 1)))
	if len(s)+c.Top() > lua51.MaxValues {
		c.Fail("stack overflow (string slice too long)")
	}
	for i := range len(s) {
		integer(c, int(s[i]))
	}
	return len(s)
}

func fromBytes(c call) int {
	b := make([]byte, c.Top())
	for i := range b {
		b[i] = byte(c.Int(i + 1))
		c.Require(int(b[i]) == c.Int(i+1), i+1, "invalid value")
	}
	return c.ReturnString(string(b))
}

func repeat(c call) int {
	s, n := c.Text(1), max(0, c.Int(2))
	if s != "" {
		c.Grow(0, len(s)*min(n, lua51.MaxString/len(s)+1))
	}
	return c.Return(lua.LString(strings.Repeat(s, n)))
}

func reverse(c call) int {
	b := []byte(c.Text(1))
	slices.Reverse(b)
	return c.ReturnString(string(b))
}

// changeCase flips the letters of the ASCII alphabet that starts at first.
func changeCase(first byte) lua51.Function {
	return func(c call) int {
		b := []byte(c.Text(1))
		for i := range b {
			if b[i]-first < 26 {
				b[i] ^= 'a' - 'A'
			}
		}
		return c.ReturnString(string(b))
	}
}

// search is find, which gives positions before any captures, or match.
func search(c call, positions bool) int {
	subject, pattern := c.Text(1), c.Text(2)
	start := min(max(0, fromStart(c.IntOr(3, 1), subject)-1), len(subject))
	if positions && (lua.LVAsBool(c.Arg(4)) || !strings.ContainsAny(pattern, "^$*+?.([%-")) {
		c.SpendBytes(len(subject))
		if i := strings.Index(subject[start:], pattern); i >= 0 {
			return integer(c, start+i+1) + integer(c, start+i+len(pattern))
		}
		return c.Return(lua.LNil)
	}
	m := newMatcher(c, subject, pattern, true)
	switch {
	case !m.find(start):
		return c.Return(lua.LNil)
	case positions:
		return integer(c, m.start+1) + integer(c, m.end) + c.Return(m.values(0)...)
	}
	return c.Return(m.values(1)...)
}

func gmatch(c call) int {
	m, start := newMatcher(c, c.Text(1), c.Text(2), false), 0
	return c.Return(c.Function(func(c call) int {
		if m.call = c; !m.find(start) {
			return 0
		}
		start = max(m.end, m.start+1)
		return c.Return(m.values(1)...)
	}))
}

func gsub(c call) int {
	m, kind := newMatcher(c, c.Text(1), c.Text(2), true), c.Arg(3).Type()
	limit := c.IntOr(4, len(m.subject)+1)
	c.Require(kind == lua.LTFunction || kind == lua.LTTable || lua.LVCanConvToString(c.Arg(3)), 3, "string/function/table expected")
	out, copied, count := output{call: c}, 0, 0
	out.text.Grow(min(len(m.subject), 1<<10))
	template, _ := lua51.ToString(c.Arg(3))
	for start := 0; count < limit && (count == 0 || !m.anchored) && m.find(start); count++ {
		out.add(m.subject[copied:m.start])
		switch kind {
		case lua.LTFunction:
			out.replace(m, c.Invoke(c.Arg(3), m.values(1)...))
		case lua.LTTable:
			out.replace(m, c.Index(c.Arg(3), m.value(0)))
		default:
			out.expand(m, template)
		}
		copied, start = m.end, max(m.end, m.start+1)
	}
	out.add(m.subject[copied:])
	return out.push() + integer(c, count)
}

func (o *output) replace(m *matcher, v lua.LValue) {
	s, ok := lua51.ToString(v)
	if lua.LVIsFalse(v) {
		s = m.whole()
	} else if !ok {
		o.Fail("invalid replacement value (a %s)", v.Type())
	}
	o.add(s)
}

func (o *output) expand(m *matcher, template string) {
	for {
		literal, rest, escaped := strings.Cut(template, "%")
		switch o.add(literal); {
		case !escaped:
			return
		case rest == "":
			o.add("\x00")
			return
		case rest[0] == '0':
			o.add(m.whole())
		case isDigit(rest[0]):
			o.replace(m, m.value(int(rest[0]-'1')))
		default:
			o.add(rest[:1])
		}
		template = rest[1:]
	}
}
