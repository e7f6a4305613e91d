package stdlib_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/server/internal/lua"
	"github.com/sellby-dev/sellby/server/internal/script/codec"
	"github.com/sellby-dev/sellby/server/internal/script/stdlib"
)

var programs = []string{
	"local a, b = ... a, b = b or 1, {a, x = 2, [3] = 4, ...} return a + #b, -a ^ 2 % 3, a .. 'x' .. 1, not a == b",
	"local function f(n, ...) if n < 1 then return ... elseif n >= 9 then return arg end return f(n - 1, n, ...) end return f(5)",
	"local t = {} for i = 1, 9, 2 do t[i] = function() i = i + 1 return i end end for k, f in pairs(t) do t[k] = f() end",
	"local n = 0 repeat local m = n n = n + 1 while n > 2 and m ~= 3 do break end until m > 4 for _, v in ipairs{1} do n = v end",
	"local o = setmetatable({}, {__index = function(t, k) return k end, __call = type, __concat = rawequal}) function o:m() return self.x end return o:m(), o(), o .. 1",
	"local co = coroutine.wrap(function(...) while true do coroutine.yield(pcall(error, ...)) end end) return co(1), co(), xpcall(co, tostring)",
	"return ('a,b'):gsub('(%w)', '%1\\65'), string.format('%5s %d', [==[\nx]==], 0x10), ('x'):rep(3):find('x-$') --[[ c ]]",
	"local t = {3, 1.5e0, 2} table.sort(t, function(a, b) return a > b end) table.insert(t, 1, gcinfo()) return unpack(t), select(-1, table.concat(t))",
	"return loadstring('return ...')(cjson.decode(cjson.encode{1, {a = 2}}), cmsgpack.unpack(cmsgpack.pack{1}), struct.pack('i', bit.bor(1)))",
}

func FuzzCompile(f *testing.F) {
	for _, source := range programs {
		f.Add(source)
	}
	vm := lua.New()
	f.Fuzz(func(t *testing.T, source string) {
		_, err := vm.Compile("=fuzz", source)
		if err != nil {
			require.Regexp(t, `^fuzz:\d+: `, err.Error())
		} else if !strings.Contains(source, "...") && len(source) < 150 { // which cannot be near a limit
			_, err = vm.Compile("=fuzz", "return function() "+source+"\nend")
			require.NoError(t, err, "a chunk is the body of a function")
		}
	})
}

var errKilled = errors.New("killed")

// newVM returns a machine that stops a run at its third poll.
func newVM() *lua.VM {
	vm, polls := lua.New(), 0
	stdlib.Open(vm)
	codec.Open(vm)
	vm.Globals.ReadOnly, vm.MemoryLimit = true, 16<<20
	vm.Poll = func() error {
		polls++
		if polls%3 == 0 {
			return errKilled
		}
		return nil
	}
	return vm
}

// FuzzRun checks that any program ends without a panic, and leaves the machine fit for the next.
func FuzzRun(f *testing.F) {
	for _, source := range programs {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		vm := newVM()
		program, err := vm.Compile("=fuzz", source)
		if err != nil {
			return
		}
		vm.UseArena()
		_ = vm.Run(program, func(lua.Call) {}, lua.Int(7), lua.String("dots"))
		vm.Poll = func() error { return nil }
		after, err := vm.Compile("=after", "return coroutine.wrap(function(a) coroutine.yield(a .. select(2, pcall(error, 'k'))) end)('o')")
		require.NoError(t, err)
		vm.UseArena()
		require.Nil(t, vm.Run(after, func(c lua.Call) { assert.Equal(t, "ok", c.Text(1)) }))
	})
}

func TestNoProgramEscapesBeingKilled(t *testing.T) {
	const long = "local s, u = ('1'):rep(2e4), ('1'):rep(2e4) "
	endless := []string{
		"while true do end", "repeat until false", "for i = 1, math.huge do end", "for i = 1, 1, 0 do end", "for _ in os.clock do end",
		"local function f() return f() end f()",
		"local function f(n) if n > 0 then f(n - 1) f(n - 1) end end f(100)",
		"local function f() pcall(f) pcall(f) end f()",
		"while true do xpcall(function() while true do end end, function() while true do end end) end",
		"while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
		"string.find(('a'):rep(50), ('a*'):rep(50) .. 'b')",
		"local t = {} for i = 1, 1024 do t[-i] = i end for i = 1, 2000 do t[-i] = nil t[-i - 1024] = i end", // which rebuilds t each time
		"table.insert({}, -2^53, 1)", "load(math.random)",
		"local t = {} for i = 1, 100 do t = {t, t} end cjson.encode(t)",
	}
	// Each of these does too much work for its few instructions, so the size of the operands must count.
	for _, operation := range []string{
		"s == u", "s < u", "s + 1", "s .. u", "rawequal(s, u)", "({[s] = 1})[u]", "tonumber(s, 2)", "s:find('2')", "s:find('%d*')",
		"s:upper()", "s:sub(2)", "string.format('%q', s)", "string.match('', s)", "struct.size(s:gsub('1', ' '))", "loadstring(s)",
	} {
		endless = append(endless, long+"for i = 1, 2000 do local _ = "+operation+" end")
	}
	for _, source := range endless {
		vm := newVM()
		program, err := vm.Compile("=test", source)
		require.NoError(t, err)
		thrown := vm.Run(program, func(lua.Call) {})
		if assert.NotNil(t, thrown, source) {
			assert.Equal(t, errKilled, thrown.Stop, source)
		}
	}
}
