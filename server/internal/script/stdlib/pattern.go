package stdlib

import (
	"strings"

	"github.com/sellby-dev/sellby/server/internal/lua/libc"

	"github.com/sellby-dev/sellby/server/internal/lua"
)

const (
	maxCaptures   = 32
	maxBacktracks = 100_000 // choices that one match has open at once
)

// A matcher looks for one of Lua's patterns in a string, by backtracking.
type matcher struct {
	call
	subject, pattern string
	anchored         bool

	start, end  int // of the match
	captures    []capture
	fewCaptures [3]capture // spares most patterns an allocation
	depth       int
}

// A capture is a part of the subject. Its end may be one of the two constants.
type capture struct{ start, end int }

const (
	stillOpen    = -1
	positionOnly = -2
)

func newMatcher(c call, subject, pattern string, mayAnchor bool) *matcher {
	c.SpendBytes(len(pattern))
	m := &matcher{call: c, subject: subject, pattern: libc.String(pattern)}
	m.captures = m.fewCaptures[:0]
	if mayAnchor {
		m.pattern, m.anchored = strings.CutPrefix(m.pattern, "^")
	}
	return m
}

// find looks for the first match from an offset on.
func (m *matcher) find(offset int) bool {
	for m.start, m.depth = offset, 0; m.start <= len(m.subject); m.start++ {
		m.captures = m.captures[:0]
		if found := m.match(m.start, m.pattern); found || m.anchored {
			return found
		}
	}
	return false
}

func (m *matcher) whole() string { return m.subject[m.start:m.end] }

// value returns a capture. If there is none, the whole match counts as the first.
func (m *matcher) value(i int) lua.Value {
	switch {
	case i == 0 && len(m.captures) == 0:
		return m.NewString(m.whole())
	case i >= len(m.captures):
		m.Fail("invalid capture index")
	case m.captures[i].end == stillOpen:
		m.Fail("unfinished capture")
	case m.captures[i].end == positionOnly:
		return lua.Int(m.captures[i].start + 1)
	}
	return m.NewString(m.subject[m.captures[i].start:m.captures[i].end])
}

// push returns the captures, or at least some, as results.
func (m *matcher) push(atLeast int) int {
	count := max(atLeast, len(m.captures))
	for i := range count {
		m.Push(m.value(i))
	}
	return count
}

// match reports whether the rest of the pattern matches at an offset, and if so sets the end.
func (m *matcher) match(at int, pattern string) bool {
	m.depth++
	if m.depth > maxBacktracks {
		m.Fail("pattern too complex")
	}
	found := m.matchItems(at, pattern)
	m.depth--
	return found
}

func (m *matcher) matchItems(at int, pattern string) bool {
	for at >= 0 {
		m.Spend(1)
		if pattern == "" || pattern == "$" {
			m.end = at
			return pattern == "" || at == len(m.subject)
		}
		first, second := pattern[0], byte(0)
		if len(pattern) > 1 {
			second = pattern[1]
		}
		switch {
		case first == '(' && second == ')':
			return m.open(capture{at, positionOnly}, pattern[2:])
		case first == '(':
			return m.open(capture{at, stillOpen}, pattern[1:])
		case first == ')':
			return m.close(at, pattern[1:])
		case first == '%' && second == 'b':
			at, pattern = m.balanced(at, pattern[2:])
		case first == '%' && second == 'f':
			at, pattern = m.frontier(at, pattern[2:])
		case first == '%' && libc.IsDigit(second):
			at, pattern = m.repeated(at, int(second)-'1'), pattern[2:]
		default:
			class, rest := m.cutClass(pattern)
			if rest != "" && (rest[0] == '?' || rest[0] == '*' || rest[0] == '+' || rest[0] == '-') {
				return m.quantified(at, class, rest[0], rest[1:])
			} else if !m.has(at, class) {
				return false
			}
			at, pattern = at+1, rest
		}
	}
	return false
}

func (m *matcher) quantified(at int, class string, quantifier byte, rest string) bool {
	if quantifier == '-' {
		for ; !m.match(at, rest); at++ {
			if !m.has(at, class) {
				return false
			}
		}
		return true
	}
	end := at
	for m.has(end, class) && (quantifier != '?' || end == at) {
		end++
	}
	m.Spend(end - at)
	if quantifier == '+' {
		at++
	}
	for ; end >= at; end-- {
		if m.match(end, rest) {
			return true
		}
	}
	return false
}

func (m *matcher) open(c capture, rest string) bool {
	before := len(m.captures)
	if before == maxCaptures {
		m.Fail("too many captures")
	}
	m.captures = append(m.captures, c)
	found := m.match(c.start, rest)
	if !found {
		m.captures = m.captures[:before]
	}
	return found
}

func (m *matcher) close(at int, rest string) bool {
	for i := len(m.captures) - 1; i >= 0; i-- {
		if m.captures[i].end == stillOpen {
			m.captures[i].end = at
			found := m.match(at, rest)
			if !found {
				m.captures[i].end = stillOpen
			}
			return found
		}
	}
	m.Fail("invalid pattern capture")
	return false
}

// balanced, frontier and repeated return the offset after their item, or -1.
func (m *matcher) balanced(at int, pattern string) (int, string) {
	if len(pattern) < 2 {
		m.Fail("unbalanced pattern")
	}
	if !strings.HasPrefix(m.subject[at:], pattern[:1]) {
		return -1, ""
	}
	for open := 1; at+1 < len(m.subject); {
		m.Spend(1)
		at++
		switch m.subject[at] {
		case pattern[1]:
			open--
			if open == 0 {
				return at + 1, pattern[2:]
			}
		case pattern[0]:
			open++
		}
	}
	return -1, ""
}

func (m *matcher) frontier(at int, pattern string) (int, string) {
	if !strings.HasPrefix(pattern, "[") {
		m.Fail("missing '[' after '%%f' in pattern")
	}
	set, rest := m.cutClass(pattern)
	inside := func(i int) bool { return m.has(i, set) || (i < 0 || i == len(m.subject)) && inSet(0, set) }
	if inside(at-1) || !inside(at) {
		return -1, ""
	}
	return at, rest
}

func (m *matcher) repeated(at, i int) int {
	if i < 0 || i >= len(m.captures) || m.captures[i].end == stillOpen {
		m.Fail("invalid capture index")
	}
	if s, ok := m.value(i).Text(); ok && strings.HasPrefix(m.subject[at:], s) {
		return at + len(s)
	}
	return -1
}
