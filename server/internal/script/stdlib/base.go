// Package stdlib is the part of Lua 5.1's standard library that Redis gives to
// scripts. That of gopher-lua differs in most functions, if only at their edges.
package stdlib

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/sellby-dev/sellby/server/internal/script/lua51"
)

type (
	call      = lua51.Call
	functions = lua51.Functions
)

// Open adds the library to the globals. Nothing in it reaches files, processes or the environment.
func Open(vm *lua51.VM) {
	vm.Globals.SetAll(vm.Library(functions{
		"assert": assert, "error": raise, "pcall": pcall, "xpcall": xpcall,
		"getmetatable": getMetatable, "setmetatable": setMetatable,
		"next": next, "pairs": iterator(vm.Function(next), lua.LNil), "ipairs": iterator(vm.Function(nextElement), lua.LNumber(0)),
		"select": selectValues, "unpack": unpack, "tonumber": toNumber, "tostring": toString,
		"load": load, "loadstring": loadString, "collectgarbage": collectGarbage, "rawset": rawSet,
		"gcinfo":   func(c call) int { return integer(c, int(lua51.HeapSize()>>10)) },
		"type":     func(c call) int { return c.Return(typeNames[c.Any(1).Type()]) },
		"rawequal": func(c call) int { return c.Return(lua.LBool(c.Any(1) == c.Any(2))) },
		"rawget":   func(c call) int { return c.Return(c.Table(1).Get(c.Any(2))) },
	}))
	started, text := time.Now(), vm.Library(stringFunctions())
	vm.SetStringMethods(text)
	vm.Globals.Set("_G", vm.Globals.Table)
	vm.Globals.Set("_VERSION", lua.LString("Lua 5.1"))
	vm.Globals.Set("string", text)
	vm.Globals.Set("table", vm.Library(tableFunctions()))
	vm.Globals.Set("math", mathLibrary(vm))
	vm.Globals.Set("coroutine", vm.Library(coroutineFunctions()))
	vm.Globals.Set("os", vm.Library(functions{
		"clock": func(c call) int { return c.Return(lua.LNumber(time.Since(started).Seconds())) },
	}))
}

var typeNames = [...]lua.LValue{
	lua.LTNil: lua.LString("nil"), lua.LTBool: lua.LString("boolean"), lua.LTNumber: lua.LString("number"),
	lua.LTString: lua.LString("string"), lua.LTFunction: lua.LString("function"), lua.LTUserData: lua.LString("userdata"),
	lua.LTThread: lua.LString("thread"), lua.LTTable: lua.LString("table"),
}

func integer(c call, n int) int { return c.ReturnNumber(float64(n)) }

func assert(c call) int {
	if lua.LVIsFalse(c.Any(1)) {
		c.Fail("%s", c.TextOr(2, "assertion failed!"))
	}
	return c.Top()
}

func raise(c call) int {
	if message, ok := lua51.ToString(c.Arg(1)); ok && c.IntOr(2, 1) > 0 {
		c.Throw(lua.LString(c.Where(c.IntOr(2, 1)) + message))
	}
	c.Throw(c.Arg(1))
	return 0
}

// attempt calls a function and leaves true and its results as the only values.
func attempt(c call, values []lua.LValue) *lua51.Error {
	c.L.SetTop(0)
	c.Return(lua.LTrue)
	return c.Protected(values...)
}

// pcall is Redis's, which gives the text of an error reply in place of its table.
func pcall(c call) int {
	c.Any(1)
	err := attempt(c, c.From(1))
	if err == nil {
		return c.Top()
	}
	if t, ok := err.Value.(*lua51.Table); ok {
		if message := c.Index(t, lua.LString("err")); lua.LVCanConvToString(message) {
			return c.Return(lua.LFalse, message)
		}
	}
	return c.Return(lua.LFalse, err.Value)
}

func xpcall(c call) int {
	handler := c.Any(2)
	err := attempt(c, []lua.LValue{c.Arg(1)})
	if err == nil {
		return c.Top()
	}
	if attempt(c, []lua.LValue{handler, err.Value}) != nil {
		return c.Return(lua.LFalse, lua.LString("error in error handling"))
	}
	return c.Return(lua.LFalse, c.Arg(2))
}

func getMetatable(c call) int {
	if guard := c.Metafield(c.Any(1), "__metatable"); guard != lua.LNil {
		return c.Return(guard)
	}
	if meta := c.Metatable(c.Arg(1)); meta != nil {
		return c.Return(meta)
	}
	return c.Return(lua.LNil)
}

func setMetatable(c call) int {
	t, meta := c.Table(1), c.Arg(2)
	c.Require(c.Top() > 1 && meta == lua.LNil || meta.Type() == lua.LTTable, 2, "nil or table expected")
	if c.Metafield(t, "__metatable") != lua.LNil {
		c.Fail("cannot change a protected metatable")
	}
	c.Writable(t)
	t.Meta, _ = meta.(*lua51.Table)
	return c.Return(t)
}

func rawSet(c call) int {
	c.Set(c.Table(1), c.Any(2), c.Any(3))
	return c.Return(c.Arg(1))
}

func iterator(step *lua.LFunction, start lua.LValue) lua51.Function {
	return func(c call) int { return c.Return(step, c.Table(1), start) }
}

func next(c call) int {
	key, v := c.Next(c.Table(1), c.Arg(2))
	if key == lua.LNil {
		return c.Return(key)
	}
	return c.Return(key, v)
}

func nextElement(c call) int {
	i := c.Int(2) + 1
	if v := c.Table(1).At(i); v != lua.LNil {
		return c.Return(c.Value(float64(i)), v)
	}
	return 0
}

func selectValues(c call) int {
	if s, ok := c.Arg(1).(lua.LString); ok && strings.HasPrefix(string(s), "#") {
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
	if uint(last-first) >= uint(max(0, lua51.MaxValues-c.Top())) {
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
		if n, ok := lua51.ToNumber(c.Any(1)); ok {
			return c.ReturnNumber(n)
		}
		return c.Return(lua.LNil)
	}
	digits := strings.ToLower(strings.Trim(c.Text(1), lua51.Spaces))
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
		return c.Return(lua.LNil)
	}
	if negative && err == nil {
		n = -n
	}
	return c.Return(lua.LNumber(n))
}

func toString(c call) int {
	v := c.Any(1)
	if method := c.Metafield(v, "__tostring"); method != lua.LNil {
		return c.Return(c.Invoke(method, v))
	}
	if s, ok := lua51.ToString(v); ok {
		return c.Return(lua.LString(s))
	}
	if co, ok := v.(*lua51.Coroutine); ok {
		return c.ReturnString(fmt.Sprintf("thread: %p", co))
	}
	return c.ReturnString(v.String())
}

func loadString(c call) int { return compile(c, c.Text(1), c.TextOr(2, c.Text(1))) }

func load(c call) int {
	reader, name := c.Callback(1), c.TextOr(2, "=(load)")
	var source []byte
	for {
		piece := c.Invoke(reader)
		s, ok := lua51.ToString(piece)
		if !ok && piece != lua.LNil {
			return c.Return(lua.LNil, lua.LString(c.Where(1)+"reader function must return a string"))
		} else if s == "" {
			return compile(c, string(source), name)
		}
		c.Grow(len(source), len(s))
		source = append(source, s...)
	}
}

func compile(c call, source, name string) int {
	c.Spend(1000 + 16*min(len(source), 1<<20))
	f, err := c.Compile(name, source, c.Globals)
	if err != nil {
		return c.Return(lua.LNil, lua.LString(err.Error()))
	}
	return c.Return(f)
}

// collectGarbage only answers: the collector is the process's, and no script's to steer.
func collectGarbage(c call) int {
	switch option := c.TextOr(1, "collect"); option {
	case "count":
		return c.Return(lua.LNumber(lua51.HeapSize()) / 1024)
	case "step":
		return c.Return(lua.LTrue)
	case "setpause", "setstepmul":
		return integer(c, 200)
	case "collect", "stop", "restart":
	default:
		c.BadArg(1, "invalid option '"+option+"'")
	}
	return integer(c, 0)
}
