package stdlib

import (
	"strings"

	"github.com/sellby-dev/sellby/server/internal/lua"
	"github.com/sellby-dev/sellby/server/internal/lua/libc"
)

var specialBytes = setOf("-^$*+?.([%%")

// isPlain reports whether find takes a pattern as it is. Lua looks no further than a zero byte.
func isPlain(pattern string) bool {
	for i := range len(libc.String(pattern)) {
		if specialBytes.has(pattern[i]) {
			return false
		}
	}
	return true
}

// search is find, which gives positions before any captures, or match.
func (cache patternCache) search(c call, positions bool) int {
	subject, pattern := c.Text(1), c.Text(2)
	start := min(max(0, fromStart(c.IntOr(3, 1), subject)-1), len(subject))
	if positions && (c.Arg(4).IsTrue() || isPlain(pattern)) {
		c.SpendBytes(len(subject) - start + len(pattern))
		if i := strings.Index(subject[start:], pattern); i >= 0 {
			return integer(c, start+i+1) + integer(c, start+i+len(pattern))
		}
		return c.Return(lua.Nil)
	}
	pattern, isAnchored := strings.CutPrefix(pattern, "^")
	m := matcher{call: c, subject: subject, items: cache.items(c, pattern), isAnchored: isAnchored}
	switch {
	case !m.find(start):
		return c.Return(lua.Nil)
	case positions:
		return integer(c, m.start+1) + integer(c, m.end) + m.push(0)
	}
	return m.push(1)
}

func (cache patternCache) gmatch(c call) int {
	subject, pattern, start := c.Text(1), c.Text(2), 0
	return c.Return(c.NewClosure(func(c call) int {
		m := matcher{call: c, subject: subject, items: cache.items(c, pattern)}
		if !m.find(start) {
			return 0
		}
		start = max(m.end, m.start+1)
		return m.push(1)
	}, c.Arg(1), c.Arg(2)))
}

func (cache patternCache) gsub(c call) int {
	subject, kind := c.Text(1), c.Arg(3).Kind()
	pattern, isAnchored := strings.CutPrefix(c.Text(2), "^")
	m := matcher{call: c, subject: subject, items: cache.items(c, pattern), isAnchored: isAnchored}
	limit := c.IntOr(4, len(subject)+1)
	c.Require(kind == lua.FunctionKind || kind == lua.TableKind || c.Arg(3).IsText(), 3, "string/function/table expected")
	out, copied, count := c.NewBuffer(), 0, 0
	template, _ := c.Arg(3).ToText()
	for start := 0; count < limit && (count == 0 || !isAnchored) && m.find(start); count++ {
		out.Add(subject[copied:m.start])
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
	out.Add(subject[copied:])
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
		plain, rest, escaped := strings.Cut(template, "%")
		out.Add(plain)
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
