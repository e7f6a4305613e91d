package stdlib

import (
	"slices"
	"strings"

	"github.com/sellby-dev/sellby/server/internal/lua/libc"

	"github.com/sellby-dev/sellby/server/internal/lua"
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
	return c.Return(c.NewString(slice(c.Text(1), c.Int(2), c.IntOr(3, -1))))
}

func bytesOf(c call) int {
	s := slice(c.Text(1), c.IntOr(2, 1), c.IntOr(3, c.IntOr(2, 1)))
	if len(s)+c.Top() > lua.MaxValues {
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
		c.CheckLength(len(s) * min(n, lua.MaxString/len(s)+1))
		c.Allocate(len(s) * n)
	}
	return c.Return(lua.String(strings.Repeat(s, n)))
}

func reverse(c call) int {
	b := []byte(c.Text(1))
	slices.Reverse(b)
	return c.ReturnString(string(b))
}

// changeCase flips the letters of the ASCII alphabet that starts at first.
func changeCase(first byte) lua.Native {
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
	if positions && (c.Arg(4).IsTrue() || !strings.ContainsAny(pattern, "^$*+?.([%-")) {
		c.SpendBytes(len(subject) - start + len(pattern))
		if i := strings.Index(subject[start:], pattern); i >= 0 {
			return integer(c, start+i+1) + integer(c, start+i+len(pattern))
		}
		return c.Return(lua.Nil)
	}
	m := newMatcher(c, subject, pattern, true)
	switch {
	case !m.find(start):
		return c.Return(lua.Nil)
	case positions:
		return integer(c, m.start+1) + integer(c, m.end) + m.push(0)
	}
	return m.push(1)
}

func gmatch(c call) int {
	m, start := newMatcher(c, c.Text(1), c.Text(2), false), 0
	return c.Return(lua.NewFunction(func(c call) int {
		m.call = c
		if !m.find(start) {
			return 0
		}
		start = max(m.end, m.start+1)
		return m.push(1)
	}, c.Arg(1), c.Arg(2)))
}

func gsub(c call) int {
	m, kind := newMatcher(c, c.Text(1), c.Text(2), true), c.Arg(3).Kind()
	limit := c.IntOr(4, len(m.subject)+1)
	c.Require(kind == lua.FunctionKind || kind == lua.TableKind || c.Arg(3).IsText(), 3, "string/function/table expected")
	out, copied, count := c.NewBuffer(), 0, 0
	template, _ := c.Arg(3).ToText()
	for start := 0; count < limit && (count == 0 || !m.anchored) && m.find(start); count++ {
		out.Add(m.subject[copied:m.start])
		switch kind {
		case lua.FunctionKind:
			arguments := c.Top()
			m.push(1)
			m.replace(out, c.Invoke(c.Arg(3), c.From(arguments+1)...))
			c.SetTop(arguments)
		case lua.TableKind:
			m.replace(out, c.Index(c.Arg(3), m.value(0)))
		default:
			m.expand(out, template)
		}
		copied, start = m.end, max(m.end, m.start+1)
	}
	out.Add(m.subject[copied:])
	return c.Return(out.Finish()) + integer(c, count)
}

func (m *matcher) replace(out lua.Buffer, v lua.Value) {
	s, ok := v.ToText()
	if !v.IsTrue() {
		s = m.whole()
	} else if !ok {
		m.Fail("invalid replacement value (a %s)", v.Kind())
	}
	out.Add(s)
}

func (m *matcher) expand(out lua.Buffer, template string) {
	for {
		literal, rest, escaped := strings.Cut(template, "%")
		out.Add(literal)
		switch {
		case !escaped:
			return
		case rest == "":
			out.Add("\x00")
			return
		case rest[0] == '0':
			out.Add(m.whole())
		case libc.IsDigit(rest[0]):
			m.replace(out, m.value(int(rest[0]-'1')))
		default:
			out.Add(rest[:1])
		}
		template = rest[1:]
	}
}
