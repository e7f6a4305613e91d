package stdlib

import (
	"slices"
	"strings"

	"github.com/sellby-dev/sellby/server/internal/lua"
)

func stringFunctions() functions {
	patterns := patternCache{}
	return functions{
		"byte": bytesOf, "char": fromBytes, "format": format, "rep": repeat, "reverse": reverse, "sub": substring,
		"lower": changeCase('A'), "upper": changeCase('a'), "gmatch": patterns.gmatch, "gfind": patterns.gmatch, "gsub": patterns.gsub,
		"find":  func(c call) int { return patterns.search(c, true) },
		"match": func(c call) int { return patterns.search(c, false) },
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
