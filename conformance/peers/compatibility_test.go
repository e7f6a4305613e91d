package peers

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/server/resp"
)

// A suiteCase is an entry in cts.json, of the Tair team's resp-compatibility suite.
type suiteCase struct {
	Name, Tags string
	Skipped    bool
	Command    []string
	Result     []any // strings, numbers, nulls and arrays of them
	Unordered  bool  `json:"sort_result"`
	Binary     bool  `json:"command_binary"` // its commands have escapes as in C
	Inexact    bool  `json:"float_result"`
}

func TestCompatibilitySuite(t *testing.T) {
	path := os.Getenv("SELLBY_CTS")
	if path == "" {
		t.Skip("SKIPPED: $SELLBY_CTS does not name the suite's cts.json")
	}
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	var cases []suiteCase
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	require.NoError(t, decoder.Decode(&cases))
	cases = slices.DeleteFunc(cases, func(c suiteCase) bool { return c.Skipped || c.Tags == "cluster" })
	standalone := len(cases)

	byAddress(t, func(t *testing.T, addr string) {
		passed := 0
		for _, c := range cases {
			if t.Run(c.Name, func(t *testing.T) { c.check(t, connect(t, addr)) }) {
				passed++
			}
		}
		t.Logf("%d of %d standalone cases pass", passed, standalone)
	})
}

func (c suiteCase) check(t *testing.T, server client) {
	server.do("FLUSHALL")
	for i, line := range c.Command {
		words := split(line)
		if c.Binary {
			words = unescaped(t, words)
		}
		assert.Equal(t, c.text(c.Result[i]), c.text(value(server.do(words...))), line)
	}
}

func unescaped(t *testing.T, words []string) []string {
	for i, word := range words {
		var err error
		words[i], err = strconv.Unquote(`"` + word + `"`)
		require.NoError(t, err)
	}
	return words
}

// value gives a reply the form that JSON has.
func value(r resp.Reply) any {
	switch {
	case r.IsNull():
		return nil
	case r.Kind == resp.Integer:
		return json.Number(r.Text)
	case r.Kind == resp.Error:
		return "(error) " + r.Text
	case r.Kind != resp.Array:
		return r.Text
	}
	items := make([]any, len(r.Items))
	for i, item := range r.Items {
		items[i] = value(item)
	}
	return items
}

// text writes a value, without the differences that the case allows.
func (c suiteCase) text(v any) string {
	switch v := v.(type) {
	case []any:
		items := make([]string, len(v))
		for i, item := range v {
			items[i] = c.text(item)
		}
		if c.Unordered {
			slices.Sort(items)
		}
		return fmt.Sprint(items)
	case string:
		if f, err := strconv.ParseFloat(v, 64); err == nil && c.Inexact {
			v = fmt.Sprintf("%.6f", f)
		}
		return strconv.Quote(v)
	}
	return fmt.Sprint(v)
}
