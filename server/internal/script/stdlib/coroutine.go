package stdlib

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sellby-dev/sellby/server/internal/script/lua51"
)

func coroutineFunctions() functions {
	return functions{
		"resume": resume, "wrap": wrap, "running": running,
		"create": func(c call) int { return c.Return(newCoroutine(c)) },
		"status": func(c call) int { return c.ReturnString(coroutine(c).Status) },
		"yield":  func(c call) int { return c.Return(c.Yield(c.From(1))...) },
	}
}

func newCoroutine(c call) *lua51.Coroutine {
	f, ok := c.Arg(1).(*lua.LFunction)
	c.Require(ok && !f.IsG, 1, "Lua function expected")
	return lua51.NewCoroutine(f)
}

func coroutine(c call) *lua51.Coroutine {
	co, ok := c.Arg(1).(*lua51.Coroutine)
	c.Require(ok, 1, "coroutine expected")
	return co
}

func resume(c call) int {
	values, err := c.Resume(coroutine(c), c.From(2))
	if err != nil {
		return c.Return(lua.LFalse, err.Value)
	}
	return c.Return(lua.LTrue) + c.Return(values...)
}

func wrap(c call) int {
	co := newCoroutine(c)
	return c.Return(c.Function(func(c call) int {
		values, err := c.Resume(co, c.From(1))
		if err != nil {
			if message, ok := lua51.ToString(err.Value); ok {
				c.Fail("%s", message)
			}
			c.Throw(err.Value)
		}
		return c.Return(values...)
	}))
}

func running(c call) int {
	if co := c.Running(); co != nil {
		return c.Return(co)
	}
	return c.Return(lua.LNil)
}
