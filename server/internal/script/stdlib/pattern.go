package stdlib

import (
	"strings"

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

	start, end int // of the match
	captures   []capture
	depth      int
}

// A capture is a part of the subject. Its end may be one of the two constants.
type capture struct{ start, end int }

const (
	stillOpen    = -1
	positionOnly = -2
)

func newMatcher(c call, subject, pattern string, mayAnchor bool) *matcher {
	c.SpendBytes(len(pattern))
	m := &matcher{call: c, subject: subject}
	if m.pattern, _, _ = strings.Cut(pattern, "\x00"); mayAnchor {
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
	if m.depth++; m.depth > maxBacktracks {
		m.Fail("pattern too complex")
	}
	found := m.matchItems(at, pattern)
	m.depth--
	return found
}

func (m *matcher) matchItems(at int, pattern string) bool {
	for at >= 0 {
		m.Spend(1)
		switch {
		case pattern == "" || pattern == "$":
			m.end = at
			return pattern == "" || at == len(m.subject)
		case strings.HasPrefix(pattern, "()"):
			return m.open(capture{at, positionOnly}, pattern[2:])
		case pattern[0] == '(':
			return m.open(capture{at, stillOpen}, pattern[1:])
		case pattern[0] == ')':
			return m.close(at, pattern[1:])
		case strings.HasPrefix(pattern, "%b"):
			at, pattern = m.balanced(at, pattern[2:])
		case strings.HasPrefix(pattern, "%f"):
			at, pattern = m.frontier(at, pattern[2:])
		case len(pattern) > 1 && pattern[0] == '%' && isDigit(pattern[1]):
			at, pattern = m.repeated(at, int(pattern[1])-'1'), pattern[2:]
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
		switch at++; m.subject[at] {
		case pattern[1]:
			if open--; open == 0 {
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

// cutClass splits off the item that matches one byte.
func (m *matcher) cutClass(pattern string) (class, rest string) {
	switch {
	case pattern == "%":
		m.Fail("malformed pattern (ends with '%%')")
	case pattern[0] == '%':
		return pattern[:2], pattern[2:]
	case pattern[0] != '[':
		return pattern[:1], pattern[1:]
	}
	first := len(pattern) - len(strings.TrimPrefix(pattern[1:], "^"))
	for i := first; i < len(pattern); i++ {
		if pattern[i] == '%' {
			i++
		} else if pattern[i] == ']' && i > first {
			return pattern[:i+1], pattern[i+1:]
		}
	}
	m.Fail("malformed pattern (missing ']')")
	return "", ""
}

func (m *matcher) has(at int, class string) bool {
	m.Spend(len(class))
	switch {
	case at < 0 || at >= len(m.subject):
		return false
	case class[0] == '%':
		return inClass(m.subject[at], class[1])
	case class[0] == '[':
		return inSet(m.subject[at], class)
	}
	return class == "." || class[0] == m.subject[at]
}

func inSet(b byte, set string) bool {
	items, negated := strings.CutPrefix(set[1:len(set)-1], "^")
	for items != "" {
		found, size := items[0] == b, 1
		if items[0] == '%' && len(items) > 1 {
			found, size = inClass(b, items[1]), 2
		} else if len(items) > 2 && items[1] == '-' {
			found, size = items[0] <= b && b <= items[2], 3
		}
		if items = items[size:]; found {
			return !negated
		}
	}
	return negated
}

func isDigit(b byte) bool  { return b-'0' < 10 }
func isLetter(b byte) bool { return b|0x20-'a' < 26 }

// inClass reports whether b matches a percent sign and then name.
func inClass(b, name byte) (in bool) {
	switch name | 0x20 {
	case 'a':
		in = isLetter(b)
	case 'c':
		in = b < ' ' || b == 0x7f
	case 'd':
		in = isDigit(b)
	case 'l':
		in = b-'a' < 26
	case 'p':
		in = ' ' < b && b < 0x7f && !isLetter(b) && !isDigit(b)
	case 's':
		in = b == ' ' || b-'\t' < 5
	case 'u':
		in = b-'A' < 26
	case 'w':
		in = isLetter(b) || isDigit(b)
	case 'x':
		in = isDigit(b) || b|0x20-'a' < 6
	case 'z':
		in = b == 0
	default:
		return b == name
	}
	return in == (name >= 'a')
}
