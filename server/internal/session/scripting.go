package session

import (
	"github.com/sellby-dev/sellby/server/internal/command"
	"github.com/sellby-dev/sellby/server/internal/script"
)

func init() {
	handlers.Bind(map[string]handler{
		"eval":          eval,
		"eval_ro":       eval,
		"evalsha":       evalSHA,
		"evalsha_ro":    evalSHA,
		"script|load":   scriptLoad,
		"script|exists": scriptExists,
		"script|flush":  scriptFlush,
		"script|kill":   scriptKill,
	})
}

const errNoScript failure = "NOSCRIPT No matching script. Please use EVAL."

// scripts is a hub's Lua. Its parts are made when they are first needed.
type scripts struct {
	cache     *script.Cache
	libraries *script.Libraries
	run       *scriptRun
}

func (s scripts) count() (cached, libraries, functions int) {
	if s.cache != nil {
		cached = s.cache.Len()
	}
	if s.libraries != nil {
		libraries, functions = s.libraries.Count()
	}
	return cached, libraries, functions
}

func (h *Hub) scriptConfig() script.Config {
	if h.scripts.run == nil {
		h.scripts.run = newScriptRun(h)
	}
	return script.Config{Host: h.scripts.run, Logger: h.config.Logger, Major: h.version.Major(), Minor: h.version.Minor()}
}

func (h *Hub) scriptCache() *script.Cache {
	if h.scripts.cache == nil {
		h.scripts.cache = script.NewCache(h.scriptConfig())
	}
	return h.scripts.cache
}

// keysAndArgs reads the number of keys, those keys, and the rest.
func (c *call) keysAndArgs(notNumber error) (keys, args []string) {
	n := c.IntOr(notNumber)
	if n < 0 {
		c.Fail(failure("ERR Number of keys can't be negative"))
	}
	return c.Take(n, failure("ERR Number of keys can't be greater than number of args")), c.Rest()
}

func eval(c *call) error {
	c.showMonitors(c.Cmd, c.Words)
	source := c.Next()
	keys, args := c.keysAndArgs(errNotInteger)
	if err := c.Done(); err != nil {
		return err
	}
	program, err := c.hub.scriptCache().Load(source, false)
	if err != nil {
		return err
	}
	return c.runProgram(program, keys, args)
}

func evalSHA(c *call) error {
	c.showMonitors(c.Cmd, c.Words)
	digest := c.Next()
	if len(digest) != 40 {
		return errNoScript
	}
	keys, args := c.keysAndArgs(errNotInteger)
	if err := c.Done(); err != nil {
		return err
	}
	program := c.hub.scriptCache().Use(digest)
	if program == nil {
		return errNoScript
	}
	return c.runProgram(program, keys, args)
}

func scriptLoad(c *call) error {
	program, err := c.hub.scriptCache().Load(c.Next(), true)
	if err != nil {
		return err
	}
	return c.Bulk(program.Name, nil)
}

func scriptExists(c *call) error {
	return command.Array(&c.Call, c.Rest(), nil, func(digest string) { _ = c.Flag(c.hub.scriptCache().Has(digest), nil) })
}

func scriptFlush(c *call) error {
	_ = c.Accept("SYNC") || c.Accept("ASYNC")
	if c.More() {
		return failure("ERR SCRIPT FLUSH only support SYNC|ASYNC option")
	}
	c.hub.scripts.cache = nil
	return c.OK(nil)
}

func scriptKill(c *call) error { return c.OK(c.hub.killScript(false)) }
