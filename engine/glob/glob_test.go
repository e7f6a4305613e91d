package glob_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sellby-dev/sellby/engine/glob"
)

var examples = []struct {
	pattern, text string
	matches       bool
}{
	{"", "", true},
	{"", "a", false},
	{"*", "", true},
	{"h?llo", "hello", true},
	{"h?llo", "hllo", false},
	{"?", "é", false}, // two bytes
	{"h*l*o", "hello, hello", true},
	{"*ab", "aab", true},
	{"*a", "ab", false},
	{"h[ae]llo", "hallo", true},
	{"h[^e]llo", "hello", false},
	{"[a-c]", "b", true},
	{"[c-a]", "b", true},
	{"[]", "]", false},
	{"[^]", "x", true},
	{`[\]]`, "]", true},
	{"[a-]", "]", true}, // a range from ] to a, never closed
	{"[ab", "b", true},
	{`\*`, "*", true},
	{`\*`, "a", false},
	{`a\`, `a\`, true},
	{"\x00*\xff", "\x00\r\n\xff", true},
}

func TestMatch(t *testing.T) {
	for _, e := range examples {
		assert.Equal(t, e.matches, glob.Match(e.pattern, e.text), "%q on %q", e.pattern, e.text)
	}
}

// A matcher that tried every split would never finish this.
func TestManyStarsDoNotBacktrackExponentially(t *testing.T) {
	assert.False(t, glob.Match(strings.Repeat("a*", 1000)+"b", strings.Repeat("a", 5000)))
}

func FuzzMatch(f *testing.F) {
	for _, e := range examples {
		f.Add(e.pattern, e.text)
	}
	f.Fuzz(func(t *testing.T, pattern, text string) {
		matches := glob.Match(pattern, text)
		assert.Equal(t, plainMatch(pattern, text), matches)
		assert.True(t, !matches || strings.HasPrefix(text, glob.Prefix(pattern)))
	})
}

// plainMatch follows the lengths of all the prefixes of text that the pattern so far matches.
func plainMatch(pattern, text string) bool {
	matched := make([]bool, len(text)+1)
	matched[0] = true
	for pattern != "" {
		if pattern[0] == '*' {
			for n := range len(text) {
				matched[n+1] = matched[n+1] || matched[n]
			}
			pattern = pattern[1:]
			continue
		}
		var accepts [256]bool
		accepts, pattern = element(pattern)
		for n := len(text); n > 0; n-- {
			matched[n] = matched[n-1] && accepts[text[n-1]]
		}
		matched[0] = false
	}
	return matched[len(text)]
}

// element returns the bytes that the start of a pattern stands for, and the rest of the pattern.
func element(p string) (accepts [256]bool, rest string) {
	fill := func(low, high byte, value bool) {
		for b := int(low); b <= int(high); b++ {
			accepts[b] = value
		}
	}
	switch {
	case p[0] == '?':
		fill(0, 255, true)
		return accepts, p[1:]
	case p[0] == '\\' && len(p) > 1:
		p = p[1:]
		fallthrough
	case p[0] != '[':
		accepts[p[0]] = true
		return accepts, p[1:]
	}
	p, negated := strings.CutPrefix(p[1:], "^")
	fill(0, 255, negated)
	for ; p != "" && p[0] != ']'; p = p[1:] {
		if p[0] == '\\' && len(p) > 1 {
			p = p[1:]
		} else if len(p) > 2 && p[1] == '-' {
			fill(min(p[0], p[2]), max(p[0], p[2]), !negated)
			p = p[2:]
		}
		accepts[p[0]] = !negated
	}
	return accepts, strings.TrimPrefix(p, "]")
}
