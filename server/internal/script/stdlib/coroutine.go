package stdlib

import "github.com/sellby-dev/sellby/server/internal/lua"

func coroutineFunctions() functions {
	return functions{
		"resume": resume, "wrap": wrap, "running": running, "yield": call.Yield,
		"create": func(c call) int { return c.Return(newCoroutine(c).Value()) },
		"status": func(c call) int { return c.ReturnString(coroutine(c).Status) },
	}
}

func newCoroutine(c call) *lua.Coroutine {
	f := c.Arg(1).Function()
	c.Require(f != nil && !f.IsNative(), 1, "Lua function expected")
	return c.NewCoroutine(f)
}

func coroutine(c call) *lua.Coroutine {
	co := c.Arg(1).Coroutine()
	c.Require(co != nil, 1, "coroutine expected")
	return co
}

func resume(c call) int {
	results, thrown := c.Resume(coroutine(c), 2)
	if thrown != nil {
		return c.Return(lua.False, thrown.Value)
	}
	return c.Prepend(lua.True, results)
}

func wrap(c call) int {
	co := newCoroutine(c)
	return c.Return(c.NewClosure(func(c call) int {
		results, thrown := c.Resume(co, 1)
		if thrown != nil {
			if thrown.Value.IsText() {
				c.Fail("%s", thrown.Value)
			}
			c.Throw(thrown.Value)
		}
		return results
	}, co.Value()))
}

func running(c call) int {
	if co := c.Running(); co != nil {
		return c.Return(co.Value())
	}
	return c.Return(lua.Nil)
}
