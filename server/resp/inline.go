package resp

import (
	"strconv"
	"strings"
)

const (
	spaces        = " \t\r\n\v\f"
	errUnbalanced = ProtocolError("unbalanced quotes in request")
)

// SplitInline appends the words of a line, which may be quoted as in redis-cli.
func SplitInline(args []string, line string) ([]string, error) {
	for {
		line = strings.TrimLeft(line, spaces)
		if line == "" {
			return args, nil
		}
		end := strings.IndexAny(line, " \t\r\"'")
		if end < 0 {
			end = len(line)
		}
		word, rest := line[:end], line[end:]
		if rest != "" && (rest[0] == '"' || rest[0] == '\'') {
			quoted, after, ok := unquote(rest)
			if !ok || after != "" && !strings.Contains(spaces, after[:1]) {
				return args, errUnbalanced
			}
			word, rest = word+quoted, after
		}
		args, line = append(args, word), rest
	}
}

// unquote reads the quoted text at the start of s. Double quotes know C's
// escapes; single quotes only their own.
func unquote(s string) (word, rest string, ok bool) {
	var out []byte
	for quote, i := s[0], 1; i < len(s); i++ {
		c := s[i]
		switch {
		case c == quote:
			return string(out), s[i+1:], true
		case c == '\\' && i+1 < len(s) && (quote == '"' || s[i+1] == quote):
			var width int
			c, width = unescape(s[i+1:])
			i += width
		}
		out = append(out, c)
	}
	return "", "", false
}

func unescape(s string) (c byte, width int) {
	if len(s) > 2 && s[0] == 'x' {
		if n, err := strconv.ParseUint(s[1:3], 16, 8); err == nil {
			return byte(n), 3
		}
	}
	if i := strings.IndexByte("nrtba", s[0]); i >= 0 {
		return "\n\r\t\b\a"[i], 1
	}
	return s[0], 1
}
