// Package stdlib is the part of Lua 5.1's standard library that Redis gives to scripts.
package stdlib

import (
	"strconv"
	"strings"
	"time"

	"github.com/sellby-dev/sellby/server/internal/lua"
	"github.com/sellby-dev/sellby/server/internal/lua/libc"
)

type (
	call      = lua.Call
	functions = lua.Natives
)

// Open adds the library to the globals. Nothing in it reaches files, processes or the environment.
func Open(vm *lua.VM) {
	tuning := collectorTuning{"setpause": 200, "setstepmul": 200}
	vm.Globals.Add(functions{
		"assert": assert, "error": raise, "pcall": pcall, "xpcall": xpcall,
		"getmetatable": getMetatable, "setmetatable": setMetatable,
		"pairs": iterator(vm.Next, lua.Nil), "ipairs": iterator(vm.NextElement, lua.Int(0)),
		"select": selectValues, "unpack": unpack, "tonumber": toNumber, "tostring": toString,
		"load": load, "loadstring": loadString, "collectgarbage": tuning.collectGarbage,
		"rawequal": rawEqual, "rawget": rawGet, "rawset": rawSet,
		"gcinfo": func(c call) int { return integer(c, c.MemoryInUse()>>10) },
		"type":   func(c call) int { return c.Return(typeNames[c.Any(1).Kind()]) },
	})
	started := time.Now()
	clock := func(c call) int { return c.ReturnNumber(time.Since(started).Seconds()) }
	text := lua.NewLibrary(stringFunctions())
	vm.SetStringMethods(text)
	vm.Globals.SetField("next", vm.Next)
	vm.Globals.SetField("_G", vm.Globals.Value())
	vm.Globals.SetField("_VERSION", lua.String("Lua 5.1"))
	vm.Globals.SetField("string", text.Value())
	vm.Globals.SetField("table", lua.NewLibrary(tableFunctions()).Value())
	vm.Globals.SetField("math", mathLibrary().Value())
	vm.Globals.SetField("coroutine", lua.NewLibrary(coroutineFunctions()).Value())
	vm.Globals.SetField("os", lua.NewLibrary(functions{"clock": clock}).Value())
}

var typeNames = func() (names [lua.UserdataKind + 1]lua.Value) {
	for kind := range names {
		names[kind] = lua.String(lua.Kind(kind).String())
	}
	return names
}()

var (
	errField      = lua.String("err")
	guardField    = lua.String("__metatable")
	toStringEvent = lua.String("__tostring")
)

func integer(c call, n int) int { return c.ReturnNumber(float64(n)) }

func assert(c call) int {
	if !c.Any(1).IsTrue() {
		return c.Raise(c.NewString(c.Where(1) + libc.String(c.TextOr(2, "assertion failed!"))))
	}
	return c.Top()
}

func raise(c call) int {
	level := c.IntOr(2, 1)
	if !c.Arg(1).IsText() || level <= 0 {
		return c.Raise(c.Arg(1))
	}
	message := c.NewBuffer()
	message.Add(c.Where(level))
	message.AddText(c.Arg(1))
	return c.Raise(message.Finish())
}

// pcall is Redis's, which gives the text of an error reply in place of its table.
func pcall(c call) int {
	c.Any(1)
	thrown := c.Protected(1)
	if thrown == nil {
		return c.Prepend(lua.True, c.Top())
	}
	if thrown.Value.Table() != nil {
		if message := c.Index(thrown.Value, errField); message.IsText() {
			return c.Return(lua.False, message)
		}
	}
	return c.Return(lua.False, thrown.Value)
}

func xpcall(c call) int {
	f, handler := c.Arg(1), c.Any(2)
	c.SetTop(0)
	c.Return(handler, f)
	thrown := c.Protected(2)
	if thrown == nil {
		return c.Prepend(lua.True, c.Top()-1)
	}
	c.Push(thrown.Value)
	if handler.Function() == nil || c.Protected(1) != nil {
		return c.Return(lua.False, lua.String("error in error handling"))
	}
	return c.Return(lua.False, c.Arg(1))
}

func getMetatable(c call) int {
	if guard := c.Metafield(c.Any(1), guardField); !guard.IsNil() {
		return c.Return(guard)
	}
	if meta := c.Metatable(c.Arg(1)); meta != nil {
		return c.Return(meta.Value())
	}
	return c.Return(lua.Nil)
}

func setMetatable(c call) int {
	t, meta := c.Table(1), c.Arg(2)
	c.Require(c.Top() > 1 && meta.IsNil() || meta.Kind() == lua.TableKind, 2, "nil or table expected")
	if !c.Metafield(t.Value(), guardField).IsNil() {
		c.Fail("cannot change a protected metatable")
	}
	c.Writable(t)
	t.Meta = meta.Table()
	return c.Return(t.Value())
}

func rawEqual(c call) int {
	c.SpendOn(c.Any(1))
	return c.Return(lua.Bool(c.Arg(1).Equal(c.Any(2))))
}

func rawGet(c call) int {
	c.SpendOn(c.Arg(2))
	return c.Return(c.Table(1).Get(c.Any(2)))
}

func rawSet(c call) int {
	c.Set(c.Table(1), c.Any(2), c.Any(3))
	return c.Return(c.Arg(1))
}

func iterator(step, start lua.Value) lua.Native {
	return func(c call) int { return c.Return(step, c.Table(1).Value(), start) }
}

func selectValues(c call) int {
	if s, ok := c.Arg(1).Text(); ok && strings.HasPrefix(s, "#") {
		return integer(c, c.Top()-1)
	}
	i := min(c.Int(1), c.Top())
	if i < 0 {
		i += c.Top()
	}
	c.Require(i >= 1, 1, "index out of range")
	return c.Top() - i
}

func unpack(c call) int {
	t := c.Table(1)
	first, last := c.IntOr(2, 1), c.IntOr(3, t.Len())
	if first > last {
		return 0
	}
	if uint(last-first) >= uint(max(0, lua.MaxValues-c.Top())) {
		c.Fail("too many results to unpack")
	}
	c.Spend(last - first)
	for i := range last - first + 1 {
		c.Return(t.At(first + i))
	}
	return last - first + 1
}

func toNumber(c call) int {
	base := c.IntOr(2, 10)
	if base == 10 {
		if n, ok := c.ToNumber(c.Any(1)); ok {
			return c.ReturnNumber(n)
		}
		return c.Return(lua.Nil)
	}
	c.Spend(len(c.Text(1)))
	digits := strings.ToLower(libc.TrimSpace(c.Text(1)))
	c.Require(2 <= base && base <= 36, 2, "base out of range")
	digits, negative := strings.CutPrefix(digits, "-")
	if !negative {
		digits = strings.TrimPrefix(digits, "+")
	}
	if base == 16 {
		digits = strings.TrimPrefix(digits, "0x")
	}
	n, err := strconv.ParseUint(digits, base, 64)
	if err != nil && n == 0 {
		return c.Return(lua.Nil)
	}
	if negative && err == nil {
		n = -n
	}
	return c.ReturnNumber(float64(n))
}

func toString(c call) int {
	v := c.Any(1)
	if method := c.Metafield(v, toStringEvent); !method.IsNil() {
		return c.Return(c.Invoke(method, v))
	}
	if v.Kind() == lua.StringKind {
		return c.Return(v)
	}
	return c.ReturnString(v.String())
}
