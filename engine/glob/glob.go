// Package glob matches bytes against the patterns of KEYS and PSUBSCRIBE.
package glob

import "strings"

// Match reports whether the pattern matches all of text. In a pattern, * stands
// for any bytes, ? for one, [a-z] and [^abc] for one of a class, and a backslash
// makes the next byte literal. Every pattern is valid, and the time taken is at
// most the product of the two lengths.
func Match(pattern, text string) bool {
	p, t := 0, 0
	afterStar, starEnd := -1, 0 // only the latest star ever needs to take more
	for t < len(text) {
		if p < len(pattern) && pattern[p] == '*' {
			p++
			if p == len(pattern) {
				return true
			}
			afterStar, starEnd = p, t
			continue
		}
		if p < len(pattern) {
			if width, ok := matchByte(pattern[p:], text[t]); ok {
				p, t = p+width, t+1
				continue
			}
		}
		if afterStar < 0 {
			return false
		}
		starEnd++
		p, t = afterStar, starEnd
	}
	return strings.TrimLeft(pattern[p:], "*") == ""
}

// Prefix returns the bytes that every match of the pattern starts with.
func Prefix(pattern string) string {
	if i := strings.IndexAny(pattern, `*?[\`); i >= 0 {
		return pattern[:i]
	}
	return pattern
}

// matchByte tests b against the pattern's first element, and returns that element's width.
func matchByte(pattern string, b byte) (width int, ok bool) {
	switch c := pattern[0]; {
	case c == '?':
		return 1, true
	case c == '[':
		return matchClass(pattern, b)
	case c == '\\' && len(pattern) > 1:
		return 2, pattern[1] == b
	default:
		return 1, c == b
	}
}

// matchClass is matchByte for a class. One that is never closed takes the rest of the pattern.
func matchClass(pattern string, b byte) (width int, ok bool) {
	rest, negated := strings.CutPrefix(pattern[1:], "^")
	for rest != "" && rest[0] != ']' {
		low, high, n := rest[0], rest[0], 1
		if low == '\\' && len(rest) > 1 {
			low, high, n = rest[1], rest[1], 2
		} else if len(rest) > 2 && rest[1] == '-' {
			low, high, n = min(low, rest[2]), max(low, rest[2]), 3
		}
		ok = ok || low <= b && b <= high
		rest = rest[n:]
	}
	return len(pattern) - len(strings.TrimPrefix(rest, "]")), ok != negated
}
