package resp_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/server/resp"
)

var (
	goodLines = map[string][]string{
		" \t\r":                  nil,
		"SET  k\tv\r":            {"SET", "k", "v"},
		`"" ''`:                  {"", ""},
		`a"b c" d`:               {"ab c", "d"},
		`"\x41\x4g\q\n\r\t\b\a"`: {"Ax4gq\n\r\t\b\a"},
		`"\"" "\\" "\x+1"`:       {`"`, `\`, "x+1"},
		`'a\'b\n"'`:              {`a'b\n"`},
		"a\vb \"c\"\vd":          {"a\vb", "c", "d"},
		"\xff\x00":               {"\xff\x00"},
	}
	unbalancedLines = []string{`"a`, `'a`, `"a"b`, `'a''b'`, `"a\"`, `"a\`, `a'`}
)

func TestSplitInline(t *testing.T) {
	for line, want := range goodLines {
		words, err := resp.SplitInline(nil, line)
		assert.NoError(t, err, line)
		assert.Equal(t, want, words, line)
	}
	for _, line := range unbalancedLines {
		_, err := resp.SplitInline(nil, line)
		assert.EqualError(t, err, "ERR Protocol error: unbalanced quotes in request", line)
	}
}

func FuzzSplitInline(f *testing.F) {
	for line := range goodLines {
		f.Add(line)
	}
	for _, line := range unbalancedLines {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		words, err := resp.SplitInline(nil, line)
		if !strings.ContainsAny(line, "\"'\n\v\f") {
			require.NoError(t, err)
			plain := strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' || r == '\r' })
			assert.Equal(t, fmt.Sprintf("%q", plain), fmt.Sprintf("%q", words))
		}

		// Any bytes can be quoted, and what follows a balanced line is split on its own.
		quoted := ` "` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\x00", `\x00`).Replace(line) + `"`
		if err != nil {
			words = nil
		} else {
			quoted = line + quoted
		}
		longer, err := resp.SplitInline(nil, quoted)
		require.NoError(t, err)
		assert.Equal(t, append(words, line), longer)
	})
}
