package codec_test

import (
	"encoding/json"
	"maps"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/server/internal/lua"
	"github.com/sellby-dev/sellby/server/internal/script/codec"
	"github.com/sellby-dev/sellby/server/internal/script/stdlib"
)

// prelude compares values down to a depth. A key that is a table has no equal, so only counts.
const prelude = `
local function same(a, b, depth)
	if type(a) ~= 'table' or type(b) ~= 'table' then return a == b or a ~= a and b ~= b or depth == 0 end
	local surplus = 0
	for _ in pairs(b) do surplus = surplus + 1 end
	for k, v in pairs(a) do
		if depth > 1 and type(k) ~= 'table' and not same(v, b[k], depth - 1) then return false end
		surplus = surplus - 1
	end
	return surplus == 0 or depth <= 1
end
local function list(...) return {n = select('#', ...), ...} end
`

// property compiles Lua that fails a test by throwing. Its result is passed on.
func property(f *testing.F, code string) func(*testing.T, ...lua.Value) lua.Value {
	vm := lua.New()
	stdlib.Open(vm)
	codec.Open(vm)
	body, err := vm.Compile("property", prelude+code)
	require.NoError(f, err)
	return func(t *testing.T, args ...lua.Value) (result lua.Value) {
		if thrown := vm.Run(body, func(c lua.Call) { result = c.Arg(1) }, args...); thrown != nil {
			t.Fatal(thrown.Value)
		}
		return result
	}
}

func FuzzJSON(f *testing.F) {
	for _, seed := range []string{
		``, `null`, ` [1, -2.5e3, true, false, null] `, `{"a":{"b":[]},"a":"\u00e9\ud83d\ude00\n\/"}`, `"\ud800"`, `"\x"`, `"open`,
		`[0x1F,+1,-inf,nan,01,1.,1e999]`, `{"a" 1}`, `[1,]`, "1\x00junk", "\x00\x00", "[1\t,2\r]", strings.Repeat("[", 1001),
	} {
		f.Add(seed)
	}
	decode := property(f, `
		local ok, value = pcall(cjson.decode, ...)
		if not ok then return nil end
		local finite, text = pcall(cjson.encode, value)
		if finite then
			local rounded = cjson.decode(text)
			local _, again = pcall(cjson.encode, rounded)
			assert(again:find('must not be NaN or Inf') or same(rounded, cjson.decode(again), 100), text)
		end
		return value`)
	f.Fuzz(func(t *testing.T, input string) {
		got := decode(t, lua.String(input))
		var want any
		if json.Unmarshal([]byte(input), &want) != nil {
			return
		}
		// Package json mends bad text, and nests deeper than cjson.
		mayDiffer := !utf8.ValidString(input) || got.IsNil() &&
			(strings.Contains(strings.ToLower(input), `\ud`) || strings.Count(input, "[")+strings.Count(input, "{") > 1000)
		if !mayDiffer {
			requireJSON(t, want, got)
		}
	})
}

func requireJSON(t *testing.T, want any, got lua.Value) {
	entries := map[string]any{}
	switch want := want.(type) {
	case nil:
		require.Equal(t, lua.Null, got)
	case bool:
		require.Equal(t, lua.Bool(want), got)
	case float64:
		require.True(t, got.Equal(lua.Number(want)), "%v is not %v", got, want)
	case string:
		require.True(t, got.Equal(lua.String(want)), "%q is not %q", got, want)
	case []any:
		require.Equal(t, lua.TableKind, got.Kind())
		for i, v := range want {
			entries[strconv.Itoa(i+1)] = v
		}
	case map[string]any:
		require.Equal(t, lua.TableKind, got.Kind())
		maps.Copy(entries, want)
	}
	if table := got.Table(); table != nil {
		for key, v := range table.All() {
			require.Contains(t, entries, key.String())
			requireJSON(t, entries[key.String()], v)
			delete(entries, key.String())
		}
		require.Empty(t, entries)
	}
}

func FuzzMessagePack(f *testing.F) {
	for _, seed := range []string{
		"", "\x01\xff\xc0\xc2\xc3", "\x93\x01\xa1a\x81\xa1k\x90", "\xca\x3f\xc0\x00\x00\xcb\x7f\xf8\x00\x00\x00\x00\x00\x00",
		"\xcf\xff\xff\xff\xff\xff\xff\xff\xff\xd1\x80\x00", "\xdd\xff\xff\xff\xff\x01", "\xdb\xff\xff\xff\xffa", "\xdf\x00\x00\x00\x01\xc0\x01",
		"\x82\x90\x01\x02\xc0", "\xc1", "\xc4\x01a", strings.Repeat("\x91", 4001),
	} {
		f.Add(seed)
	}
	check := property(f, `
		local input = ...
		local all = list(pcall(cmsgpack.unpack, input))
		if not all[1] or all.n == 1 or all.n > 7000 then return end
		local offset, last = 0, 0
		for i = 2, all.n do
			local value
			last, offset, value = offset, cmsgpack.unpack_one(input, offset)
			assert(same(value, all[i], 100), 'unpack_one disagrees with unpack')
			local ok, copy = pcall(cmsgpack.unpack, cmsgpack.pack(value))
			assert(ok and same(value, copy, 16) or copy == 'table index is nil', 'a value changes on a round trip')
		end
		assert(offset == -1, 'input is left over')
		assert(last == #input - 1 or not pcall(cmsgpack.unpack, input:sub(1, -2)), 'a cut value is accepted')`)
	f.Fuzz(func(t *testing.T, input string) { check(t, lua.String(input)) })
}

func FuzzStruct(f *testing.F) {
	for _, format := range []string{"", ">bBhH", "<i3I5lLT", "!4 b i x d f", "s c3 s", "Bc0", "c0", "dc0", "i0i32", "i33", "!3", "c2147483647", "?"} {
		f.Add(format, "\x02ab\x00\xff\xfe\x80\x00the quick brown fox\x00jumps over the dog", 1)
	}
	f.Add("b", "a", -1)
	f.Add("!8d", "abcdefghi", 1<<31-1)
	check := property(f, `
		local format, data, offset = ...
		local fixed, size = pcall(struct.size, format)
		local got = list(pcall(struct.unpack, format, data, offset))
		if not got[1] then
			assert(not fixed or offset ~= 1 or size > #data or #format > 7000, got[2])
			return
		end
		local after = got[got.n]
		assert(after == offset or offset < after and after <= #data + 1, 'the next offset is outside the data')
		assert(not fixed or offset ~= 1 or after == size + 1, 'size disagrees with unpack')
		if format:find('c0') or got.n > 7000 then return end
		local again = list(struct.unpack(format, struct.pack(format, unpack(got, 2, got.n - 1))))
		for i = 2, got.n - 1 do
			local exact = type(got[i]) == 'string' or math.abs(got[i]) < 2^53
			assert(not exact or got[i] == again[i - 1], 'a field changes on a round trip')
		end`)
	f.Fuzz(func(t *testing.T, format, data string, offset int) {
		check(t, lua.String(format), lua.String(data), lua.Int(offset))
	})
}
