package script_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/server/internal/script"
	"github.com/sellby-dev/sellby/server/resp"
)

// eval returns a script's reply as it is on the wire, or the text of its error.
func eval(c *script.Cache, source string) string {
	var w resp.Writer
	p, err := c.Load(source, false)
	if err == nil {
		err = p.Run(&w, nil, nil)
	}
	if err != nil {
		return err.Error()
	}
	return string(w.Buf)
}

// numbered repeats a format for the numbers below n.
func numbered(format string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func nested(open, inner, shut string, depth int) string {
	return strings.Repeat(open, depth) + inner + strings.Repeat(shut, depth)
}

func TestPastALimitAScriptGetsAnError(t *testing.T) {
	const recurse = "local function f() %s end return f()"
	c := newCache()
	for _, limit := range []struct{ name, source, want string }{
		{"tokens", strings.Repeat("do end ", 1_000_001), "a script may have 2000000 tokens"},
		{"nested parentheses", "return " + nested("(", "1", ")", 1_000_000), "too many syntax levels"},
		{"nested tables", "return " + nested("{", "", "}", 200), "too many syntax levels"},
		{"nested blocks", nested("do ", "", "end ", 200), "too many syntax levels"},
		{"chained operators", "return a" + strings.Repeat("+1", 100_000), "too many syntax levels"},
		{"chained conditions", "if a" + strings.Repeat(" or a", 100_000) + " then end", "too many syntax levels"},
		{"chained calls", "f()" + strings.Repeat("()", 100_000), "too many syntax levels"},
		{"registers", "f(" + strings.Repeat("1,", 250) + "1)", "function or expression too complex"},
		{"locals", numbered("local a%d ", 201), "main function has more than 200 local variables"},
		{"upvalues", numbered("local a%d ", 61) + "return function() return {" + numbered("a%d,", 61) + "} end", "more than 60 upvalues"},

		{"recursion", fmt.Sprintf(recurse, "return 1 + f()"), "user_script:1: stack overflow"},
		{"recursion with many locals", fmt.Sprintf(recurse, numbered("local a%d ", 100)+"return 1 + f()"), "user_script:1: stack overflow"},
		{"recursion through the library", fmt.Sprintf(recurse, "string.gsub('a', 'a', f)"), "stack overflow"},
		{"recursion through a metamethod", "return tostring(setmetatable({}, {__tostring = tostring}))", "stack overflow"},
		{"recursion in a coroutine", "coroutine.wrap(function() " + fmt.Sprintf(recurse, "return 1 + f()") + " end)()", "stack overflow"},
		{"nested protected calls", fmt.Sprintf(recurse, "error(select(2, pcall(f)), 0)"), "C stack overflow"},
		{"nested coroutines", fmt.Sprintf(recurse, "return coroutine.wrap(f)()"), "C stack overflow"},
		{"chained metatables", "local t = {} return setmetatable(t, {__index = t}).x", "loop in gettable"},

		{"string", "return string.rep('a', 2^33)", "a string may have 512 MB"},
		{"concatenation", "local s = string.rep('a', 2^22) return s" + strings.Repeat("..s", 128), "a string may have 512 MB"},
		{"unpack", "return unpack({}, 1, 8000)", "too many results to unpack"},
		{"bytes", "return string.rep('a', 8000):byte(1, -1)", "string slice too long"},
		{"pattern", "return string.rep('a', 1e5):find(string.rep('a?', 1e5 + 1))", "pattern too complex"},
		{"captures", "return string.find('', string.rep('()', 33))", "too many captures"},
		{"reply", "local t = {} t[1] = t return t", "-ERR reached lua stack limit"},
		{"JSON in", "local j = cjson.new() j.decode_max_depth(1e6) j.decode(string.rep('[', 1e6))", "nested data structures (4001)"},
		{"JSON out", "local j, t = cjson.new(), {} j.encode_max_depth(1e6) t[1] = t j.encode(t)", "excessive nesting (4001)"},
		{"MessagePack", `cmsgpack.unpack(string.rep('\145', 1e6))`, "may nest 4000 deep"},
	} {
		t.Run(limit.name, func(t *testing.T) {
			assert.Contains(t, eval(c, limit.source), limit.want)
			assert.Equal(t, "$2\r\nok\r\n", eval(c, "return select(2, pcall(error, 'ok'))"))
		})
	}
}

func TestWithinTheLimitsAScriptRuns(t *testing.T) {
	c := newCache()
	for source, want := range map[string]int{
		"local function f(n) if n == 0 then return 0 end return 1 + f(n - 1) end return f(19000)": 19000,
		"local function f(n) if n == 0 then return 0 end return f(n - 1) end return f(100000)":    0,
		"local t = {} t[67000000], t[2^31], t[2^53] = 1, 2, 3 return #t + t[67000000] + t[2^53]":  4,
		"return #{" + strings.Repeat("1,", 10_000) + "}":                                          10_000,
		"return #" + nested("{", "", "}", 198):                                                    1,
		"return #{" + numbered("%d.5,", 25_000) + "}":                                             25_000,
		"local a = 0 return a" + strings.Repeat("+1", 10_000):                                     10_000,
		"local t = {} t[1], t[2], t[3] = t, t, t return #cmsgpack.pack(t)":                        64_570_081,
	} {
		assert.Equal(t, fmt.Sprintf(":%d\r\n", want), eval(c, source))
	}
}

func TestAClosureOutlivesAStackOverflow(t *testing.T) {
	assert.Equal(t, ":42\r\n", eval(newCache(), `
		local get
		local function overflow() `+numbered("local a%d ", 100)+` return 1 + overflow() end
		pcall(function() local kept = 42 get = function() return kept end overflow() end)
		pcall(function() local other = 0 end)
		return get()`))
}

func TestAReplyHasALimit(t *testing.T) {
	p, err := newCache().Load("local t = {1} for i = 1, 100 do t = {t, t} end return t", false)
	require.NoError(t, err)
	const room = 1000
	w := resp.Writer{Buf: make([]byte, resp.MaxUnsent-room, resp.MaxUnsent+room)} // whose pages are never touched
	assert.EqualError(t, p.Run(&w, nil, nil), "ERR a script's reply cannot be larger than 1 GB")
	assert.Zero(t, len(w.Buf)-(resp.MaxUnsent-room), "bytes left of the reply")
}

func TestGarbageCountsUntilItIsCollected(t *testing.T) {
	assert.Equal(t, "*2\r\n:1\r\n:0\r\n", eval(newCache(), `
		local before = collectgarbage('count')
		local function megabytes() return (collectgarbage('count') - before) / 1024 + 0.5 end
		string.rep('x', 2^20)
		local garbage = megabytes()
		collectgarbage()
		return {garbage, megabytes()}`))
}

func TestAFunctionKeepsItsTablesWhileOthersRun(t *testing.T) {
	for place, swap := range map[string]string{
		"a local":          "local kept local function swap(v) v, kept = kept, v return v end",
		"a table":          "local kept = {} local function swap(v) v, kept.v = kept.v, v return v end",
		"a coroutine":      "local co local function swap(v) co = co or coroutine.wrap(function(first) coroutine.yield() return first end) return co(v) end",
		"another function": "local kept local function inner(v) v, kept = kept, v return v end local function swap(v) return inner(v) end",
	} {
		libraries := script.NewLibraries(newConfig())
		_, err := libraries.Load("#!lua name=l\n"+swap+`
			redis.register_function('swap', function(keys) return swap({keys[1]}) end)
			redis.register_function('other', function() return {{0}, {0}} end)`, false)
		require.NoError(t, err)
		var w resp.Writer
		for _, name := range []string{"swap", "other", "swap"} {
			w.Buf = nil
			require.NoError(t, libraries.Function(name).Run(&w, []string{"kept"}, nil))
		}
		assert.Equal(t, "*1\r\n$4\r\nkept\r\n", string(w.Buf), place)
	}
}

func TestAThrownTableIsNotUsedAgainBeforeItIsRead(t *testing.T) {
	c := newCache()
	assert.Equal(t, ":1\r\n", eval(c, "return #{{err = 'other'}}"))
	assert.Contains(t, eval(c, "error({err = 'MINE ' .. 1})"), "MINE 1")
}

func TestALibraryMayNotLoadForever(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		libraries := script.NewLibraries(newConfig())
		_, err := libraries.Load("#!lua name=l\nlocal s = ('x'):rep(1e6) while true do local _ = s:find('y') end", false)
		assert.ErrorContains(t, err, "FUNCTION LOAD timeout")
	})
}

func TestOnlyEvaluatedScriptsAreEvicted(t *testing.T) {
	c := newCache()
	load := func(source string, forGood bool) string {
		p, err := c.Load(source, forGood)
		require.NoError(t, err)
		return p.Name
	}
	loaded, used, unused := load("return 'loaded'", true), load("return 'used'", false), load("return 'unused'", false)
	for i := range 500 {
		load(fmt.Sprint("return ", i), false)
		require.NotNil(t, c.Use(used))
	}
	assert.True(t, c.Has(loaded))
	assert.False(t, c.Has(unused))
	assert.Equal(t, 501, c.Len())
}
