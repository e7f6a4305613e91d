package stdlib

import (
	"strings"

	"github.com/sellby-dev/sellby/server/internal/lua/libc"
)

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
			m.Spend(i)
			return pattern[:i+1], pattern[i+1:]
		}
	}
	m.Fail("malformed pattern (missing ']')")
	return "", ""
}

func (m *matcher) has(at int, class string) bool {
	switch {
	case at < 0 || at >= len(m.subject):
		return false
	case class[0] == '%':
		return inClass(m.subject[at], class[1])
	case class[0] == '[':
		m.Spend(len(class))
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
		items = items[size:]
		if found {
			return !negated
		}
	}
	return negated
}

// inClass reports whether b matches a percent sign and then name.
func inClass(b, name byte) (in bool) {
	switch name | 0x20 {
	case 'a':
		in = libc.IsLetter(b)
	case 'c':
		in = b < ' ' || b == 0x7f
	case 'd':
		in = libc.IsDigit(b)
	case 'l':
		in = b-'a' < 26
	case 'p':
		in = ' ' < b && b < 0x7f && !libc.IsLetter(b) && !libc.IsDigit(b)
	case 's':
		in = b == ' ' || b-'\t' < 5
	case 'u':
		in = b-'A' < 26
	case 'w':
		in = libc.IsLetter(b) || libc.IsDigit(b)
	case 'x':
		in = libc.IsDigit(b) || b|0x20-'a' < 6
	case 'z':
		in = b == 0
	default:
		return b == name
	}
	return in == (name >= 'a')
}
