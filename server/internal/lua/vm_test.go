package lua

import (
	"runtime"
	"testing"
	"unsafe"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const testLimit = 8 << 20

// run runs code that has a string s of 64 KB, and can call try, start and pause.
func run(t *testing.T, code string) *Error {
	vm := New()
	vm.MemoryLimit = testLimit
	vm.Globals.Add(Natives{
		"try":   func(c Call) int { _ = c.Protected(1); return 0 },
		"pause": Call.Yield,
		"start": func(c Call) int {
			co := c.NewCoroutine(c.Arg(1).Function())
			_, _ = c.Resume(co, 2)
			return c.Return(co.Value())
		},
	})
	f, err := vm.Compile("test", "local s = 'x' for i = 1, 16 do s = s .. s end "+code)
	require.NoError(t, err)
	vm.UseArena()
	return vm.Run(f, func(Call) {})
}

func TestAScriptIsStoppedWhereverItKeepsTooMuch(t *testing.T) {
	for place, code := range map[string]string{
		"elements":           "local t = {} for i = 1, 200 do t[i] = s .. i end",
		"keys":               "local t = {} for i = 1, 200 do t[s .. i] = true end",
		"numbers":            "local t = {} for i = 1, 1e6 do t[i] = i end",
		"a list":             "local list for i = 1, 2e5 do list = {list} end",
		"closures":           "local f for i = 1, 3e5 do local g = f f = function() return g end end",
		"shared locals":      "local t = {} for i = 1, 200 do local v t[i] = function() return v end v = s .. i end",
		"calls":              "local function f(n) local v = s .. n if n > 0 then f(n - 1) end end f(200)",
		"variable arguments": "local function f(n, ...) if n > 0 then f(n - 1, n, ...) end end f(2000)",
		"coroutines":         "local t = {} for i = 1, 200 do t[i] = start(function() local v = s .. i pause() end) end",
		"resumers":           "local function f(n) local v = s .. s .. n if n > 0 then start(f, n - 1) end end f(100)",
		"a protected call":   "local t = {} try(function() for i = 1, 200 do t[i] = s .. i end end)",
	} {
		thrown := run(t, code)
		require.NotNil(t, thrown, place)
		assert.ErrorIs(t, thrown.Stop, ErrMemory, place)
	}
}

func TestOnlyWhatAScriptHoldsCounts(t *testing.T) {
	hosts := make([]byte, 4*testLimit)
	defer runtime.KeepAlive(hosts)
	for _, code := range []string{
		"for i = 1, 500 do local garbage = s .. i end",
		"local t = {} for i = 1, 500 do t[i] = s local garbage = s .. i end",
		"for i = 1, 1e4 do start(function() pause() end) end",
		"for i = 1, 5 do try(function() local t = {} for i = 1, 100 do t[i] = s .. i end return t + 1 end) end",
	} {
		assert.Nil(t, run(t, code), code)
	}
}

func TestTheArenaSparesARunItsAllocations(t *testing.T) {
	vm := New()
	f, err := vm.Compile("test", "local t, n = {}, 0 for i = 1, 100 do t[i] = {i, next = function() n = n + i end} end")
	require.NoError(t, err)
	run := func() { _ = vm.Run(f, func(Call) {}) }
	inArena := testing.AllocsPerRun(200, func() {
		vm.UseArena()
		run()
	})
	assert.Less(t, inArena, testing.AllocsPerRun(1, run)/2) // not 0, as the race detector drops some of a sync.Pool's items
}

func TestTheArenaKeepsNoGarbageOfALongRun(t *testing.T) {
	vm := New()
	var first weak.Pointer[Table]
	vm.Globals.Add(Natives{
		"watch":  func(c Call) int { first = weak.Make(c.Table(1)); return 0 },
		"isKept": func(c Call) int { c.Collect(); runtime.GC(); return c.Return(Bool(first.Value() != nil)) },
	})
	f, err := vm.Compile("test", "local last = {} watch(last) for i = 1, 2e5 do last.next = {} last = last.next end return isKept()")
	require.NoError(t, err)
	vm.UseArena()
	require.Nil(t, vm.Run(f, func(c Call) { assert.Equal(t, False, c.Arg(1)) }))
}

func TestTheCountedSizesAreNotTooSmall(t *testing.T) {
	assert.LessOrEqual(t, int(unsafe.Sizeof(Value{})), valueSize)
	assert.LessOrEqual(t, int(unsafe.Sizeof(slot{})), slotSize)
	assert.LessOrEqual(t, int(unsafe.Sizeof(Table{})), tableSize)
	assert.LessOrEqual(t, int(unsafe.Sizeof(Function{})), functionSize)
	assert.LessOrEqual(t, int(unsafe.Sizeof(frame{})), frameSize)
	assert.LessOrEqual(t, int(unsafe.Sizeof(Coroutine{})), coroutineSize)
	assert.LessOrEqual(t, int(unsafe.Sizeof(prototype{})), prototypeSize)
}
