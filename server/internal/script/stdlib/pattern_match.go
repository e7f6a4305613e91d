package stdlib

import (
	"strings"

	"github.com/sellby-dev/sellby/server/internal/lua"
)

// A matcher looks for a pattern in a string, by backtracking.
type matcher struct {
	call
	subject    string
	items      []item
	isAnchored bool

	start, end int // of the match
	captured   int
	captures   [maxCaptures]capture
}

// A capture is a part of the subject. Its end may be one of the two constants.
type capture struct{ start, end int32 }

const (
	stillOpen    = -1
	positionOnly = -2
)

// noMatch is returned in place of an offset.
const noMatch = -1

// find looks for the first match from an offset on.
func (m *matcher) find(offset int) bool {
	for m.start = offset; m.start <= len(m.subject); m.start++ {
		if !m.isAnchored && len(m.items) > 0 {
			m.start += m.skip(&m.items[0], m.subject[m.start:])
		}
		m.captured = 0
		m.end = m.match(m.start, m.items)
		if m.end != noMatch || m.isAnchored {
			return m.end != noMatch
		}
	}
	return false
}

// skip counts the first bytes of s at which the first item of a pattern cannot match.
func (m *matcher) skip(first *item, s string) (n int) {
	switch {
	case first.kind == literal:
		n = strings.IndexByte(s, first.text[0])
		if n < 0 {
			n = len(s)
		}
	case first.kind == class && (first.quantifier == 0 || first.quantifier == '+'):
		for n < len(s) && !first.set.has(s[n]) {
			n++
		}
	}
	m.SpendBytes(n)
	return n
}

// match returns the offset at which some items end, if they match at another.
func (m *matcher) match(at int, items []item) int {
	for ; at != noMatch && len(items) > 0; items = items[1:] {
		it := &items[0]
		m.Spend(1 + len(it.text)/16)
		switch it.kind {
		case literal:
			at = m.after(at, it.text)
		case class:
			if it.quantifier == '-' {
				return m.fewest(at, it, items[1:])
			}
			return m.most(at, it, items[1:])
		case openCapture:
			return m.open(capture{int32(at), stillOpen}, items[1:])
		case position:
			return m.open(capture{int32(at), positionOnly}, items[1:])
		case closeCapture:
			return m.close(at, items[1:])
		case balanced:
			at = m.afterBalanced(at, it.text[0], it.text[1])
		case backReference:
			at = m.afterRepetition(at, int(it.text[0])-'1')
		case frontier:
			if it.set.has(m.byteOrZero(at-1)) || !it.set.has(m.byteOrZero(at)) {
				return noMatch
			}
		case subjectEnd:
			if at < len(m.subject) {
				return noMatch
			}
		case malformed:
			m.Fail("%s", it.text)
		}
	}
	return at
}

func (m *matcher) byteOrZero(at int) byte {
	if at < 0 || at == len(m.subject) {
		return 0
	}
	return m.subject[at]
}

// most takes as many bytes of a class as it may, and gives them back until the rest matches.
func (m *matcher) most(at int, it *item, rest []item) int {
	taken, limit := at, len(m.subject)
	if it.quantifier == 0 || it.quantifier == '?' {
		limit = min(limit, at+1)
	}
	for taken < limit && it.set.has(m.subject[taken]) {
		taken++
	}
	m.Spend(taken - at)
	if it.quantifier == 0 || it.quantifier == '+' {
		at++
	}
	for ; taken >= at; taken-- {
		if end := m.match(taken, rest); end != noMatch {
			return end
		}
	}
	return noMatch
}

// fewest takes one byte of a class after another until the rest matches.
func (m *matcher) fewest(at int, it *item, rest []item) int {
	for ; ; at++ {
		end := m.match(at, rest)
		if end != noMatch || at == len(m.subject) || !it.set.has(m.subject[at]) {
			return end
		}
	}
}

func (m *matcher) open(c capture, rest []item) int {
	if m.captured == maxCaptures {
		m.Fail("too many captures")
	}
	m.captures[m.captured] = c
	m.captured++
	end := m.match(int(c.start), rest)
	if end == noMatch {
		m.captured--
	}
	return end
}

func (m *matcher) close(at int, rest []item) int {
	i := m.captured - 1
	for i >= 0 && m.captures[i].end != stillOpen {
		i--
	}
	if i < 0 {
		m.Fail("invalid pattern capture")
	}
	m.captures[i].end = int32(at)
	end := m.match(at, rest)
	if end == noMatch {
		m.captures[i].end = stillOpen
	}
	return end
}

func (m *matcher) after(at int, text string) int {
	if strings.HasPrefix(m.subject[at:], text) {
		return at + len(text)
	}
	return noMatch
}

func (m *matcher) afterBalanced(at int, opening, closing byte) int {
	if at == len(m.subject) || m.subject[at] != opening {
		return noMatch
	}
	open := 1
	for at++; at < len(m.subject); at++ {
		m.Spend(1)
		switch m.subject[at] {
		case closing:
			open--
			if open == 0 {
				return at + 1
			}
		case opening:
			open++
		}
	}
	return noMatch
}

func (m *matcher) afterRepetition(at, i int) int {
	if i < 0 || i >= m.captured || m.captures[i].end == stillOpen {
		m.Fail("invalid capture index")
	}
	if text, ok := m.value(i).Text(); ok {
		return m.after(at, text)
	}
	return noMatch
}

func (m *matcher) whole() string { return m.subject[m.start:m.end] }

// value returns a capture. If there is none, the whole match counts as the first.
func (m *matcher) value(i int) lua.Value {
	switch {
	case i == 0 && m.captured == 0:
		return m.NewString(m.whole())
	case i >= m.captured:
		m.Fail("invalid capture index")
	case m.captures[i].end == stillOpen:
		m.Fail("unfinished capture")
	case m.captures[i].end == positionOnly:
		return lua.Int(int(m.captures[i].start) + 1)
	}
	return m.NewString(m.subject[m.captures[i].start:m.captures[i].end])
}

// push returns the captures, or at least some, as results.
func (m *matcher) push(atLeast int) int {
	count := max(atLeast, m.captured)
	for i := range count {
		m.Push(m.value(i))
	}
	return count
}
