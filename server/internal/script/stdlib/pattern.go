package stdlib

import (
	"strings"

	"github.com/sellby-dev/sellby/server/internal/lua/libc"
)

const (
	maxCaptures = 32
	maxItems    = 100_000 // in one pattern, which bounds the recursion of a match
)

// An item is one step of a parsed pattern.
type item struct {
	kind       itemKind
	quantifier byte // of a class: one of ? * + -, or zero
	text       string
	set        byteSet
}

type itemKind uint8

const (
	literal       itemKind = iota // the text
	class                         // a byte of the set
	openCapture                   // (
	closeCapture                  // )
	position                      // ()
	balanced                      // %b, with its two bytes as the text
	frontier                      // %f, with its set
	backReference                 // %1, with its digit as the text
	subjectEnd                    // $
	// A malformed item has a message as its text. As in Lua, that is raised only if a match gets so far.
	malformed
)

// A patternCache holds the items of short patterns, since scripts use the same few over and over.
type patternCache map[string][]item

func (cache patternCache) items(c call, pattern string) []item {
	const longest, most = 128, 64
	if items, ok := cache[pattern]; ok {
		return items
	}
	c.Spend(8 * len(pattern))
	if len(pattern) > longest {
		return parsePattern(pattern)
	}
	if len(cache) == most {
		clear(cache)
	}
	pattern = strings.Clone(pattern) // which may be lent to this run
	cache[pattern] = parsePattern(pattern)
	return cache[pattern]
}

func parsePattern(pattern string) (items []item) {
	for rest := libc.String(pattern); rest != ""; {
		if len(items) == maxItems {
			return append(items, item{kind: malformed, text: "pattern too complex"})
		}
		var next item
		next, rest = cutItem(rest)
		items = append(items, next)
	}
	return items
}

func cutItem(pattern string) (first item, rest string) {
	switch {
	case pattern == "$":
		return item{kind: subjectEnd}, ""
	case strings.HasPrefix(pattern, "()"):
		return item{kind: position}, pattern[2:]
	case pattern[0] == '(':
		return item{kind: openCapture}, pattern[1:]
	case pattern[0] == ')':
		return item{kind: closeCapture}, pattern[1:]
	case strings.HasPrefix(pattern, "%b") && len(pattern) >= 4:
		return item{kind: balanced, text: pattern[2:4]}, pattern[4:]
	case strings.HasPrefix(pattern, "%b"):
		return item{kind: malformed, text: "unbalanced pattern"}, ""
	case strings.HasPrefix(pattern, "%f["):
		return cutSet(frontier, pattern[2:])
	case strings.HasPrefix(pattern, "%f"):
		return item{kind: malformed, text: "missing '[' after '%f' in pattern"}, ""
	case pattern == "%":
		return item{kind: malformed, text: "malformed pattern (ends with '%')"}, ""
	case pattern[0] == '%' && libc.IsDigit(pattern[1]):
		return item{kind: backReference, text: pattern[1:2]}, pattern[2:]
	}
	if n := literalLength(pattern); n > 0 {
		return item{kind: literal, text: pattern[:n]}, pattern[n:]
	}
	first, rest = cutClass(pattern)
	if startsWithQuantifier(rest) {
		first.quantifier, rest = rest[0], rest[1:]
	}
	return first, rest
}

func startsWithQuantifier(s string) bool { return s != "" && strings.IndexByte("?*+-", s[0]) >= 0 }

// literalLength counts the first bytes that stand for themselves, once each.
func literalLength(pattern string) (n int) {
	for n < len(pattern) && strings.IndexByte("$()%.[", pattern[n]) < 0 && !startsWithQuantifier(pattern[n+1:]) {
		n++
	}
	return n
}

// cutClass splits off an item that matches one byte.
func cutClass(pattern string) (first item, rest string) {
	switch pattern[0] {
	case '[':
		return cutSet(class, pattern)
	case '%':
		return item{kind: class, set: escapedSet(pattern[1])}, pattern[2:]
	case '.':
		return item{kind: class, set: byteSet{}.complement()}, pattern[1:]
	}
	return item{kind: class, set: rangeSet(pattern[0], pattern[0])}, pattern[1:]
}

// cutSet splits off a set in brackets. Its first member may be a closing bracket.
func cutSet(kind itemKind, pattern string) (first item, rest string) {
	members, isNegated := strings.CutPrefix(pattern[1:], "^")
	for i := 0; i < len(members); i++ {
		if members[i] == '%' {
			i++
		} else if members[i] == ']' && i > 0 {
			set := setOf(members[:i])
			if isNegated {
				set = set.complement()
			}
			return item{kind: kind, set: set}, members[i+1:]
		}
	}
	return item{kind: malformed, text: "malformed pattern (missing ']')"}, ""
}
