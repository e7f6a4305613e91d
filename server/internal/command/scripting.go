package command

import (
	"github.com/sellby-dev/sellby/server/internal/script"
)

// runsScript are the flags of EVAL and its like, whose keys are scriptKeys.
const runsScript = noScript | stale | skipMonitor | noMandatoryKeys | untracked

const firstScriptKey = 3

var scriptKeys = noKeys.counted(firstScriptKey-1, 1)

func init() {
	register("scripting", []row{
		{"eval", -3, runsScript, scriptKeys, base, eval},
		{"eval_ro", -3, runsScript | readonly, scriptKeys, v7_0, eval},
		{"evalsha", -3, runsScript, scriptKeys, base, evalSHA},
		{"evalsha_ro", -3, runsScript | readonly, scriptKeys, v7_0, evalSHA},
		{"script|load", 3, noScript | stale, noKeys, base, scriptLoad},
		{"script|exists", -3, noScript, noKeys, base, scriptExists},
		{"script|flush", -2, noScript, noKeys, base, scriptFlush},
		{"script|kill", 2, noScript | allowBusy | lockFree, noKeys, base, scriptKill},
	})
}

const errNoScript failure = "NOSCRIPT No matching script. Please use EVAL."

// scripts is a hub's Lua. Its parts are made when they are first needed.
type scripts struct {
	cache     *script.Cache
	libraries *script.Libraries
	run       *scriptRun
}

func (h *Hub) scriptConfig() script.Config {
	if h.scripts.run == nil {
		h.scripts.run = newScriptRun(h)
	}
	return script.Config{Host: h.scripts.run, Logger: h.config.Logger, Major: int(h.version / 10), Minor: int(h.version % 10)}
}

func (h *Hub) scriptCache() *script.Cache {
	if h.scripts.cache == nil {
		h.scripts.cache = script.NewCache(h.scriptConfig())
	}
	return h.scripts.cache
}

// keysAndArgs reads the number of keys, those keys, and the rest.
func (c *call) keysAndArgs(notNumber error) (keys, args []string) {
	n := c.intOr(notNumber)
	if n < 0 {
		c.fail(failure("ERR Number of keys can't be negative"))
	}
	return c.take(n, failure("ERR Number of keys can't be greater than number of args")), c.rest()
}

func eval(c *call) error {
	c.hub.showMonitorsNow(c.Session, c.cmd, c.words)
	source := c.next()
	keys, args := c.keysAndArgs(errNotInteger)
	if err := c.done(); err != nil {
		return err
	}
	program, err := c.hub.scriptCache().Load(source, false)
	if err != nil {
		return err
	}
	return c.runProgram(program, keys, args)
}

func evalSHA(c *call) error {
	c.hub.showMonitorsNow(c.Session, c.cmd, c.words)
	digest := c.next()
	if len(digest) != 40 {
		return errNoScript
	}
	keys, args := c.keysAndArgs(errNotInteger)
	if err := c.done(); err != nil {
		return err
	}
	program := c.hub.scriptCache().Use(digest)
	if program == nil {
		return errNoScript
	}
	return c.runProgram(program, keys, args)
}

func scriptLoad(c *call) error {
	program, err := c.hub.scriptCache().Load(c.next(), true)
	if err != nil {
		return err
	}
	return c.bulk(program.Name, nil)
}

func scriptExists(c *call) error {
	return array(c, c.rest(), nil, func(digest string) { _ = c.flag(c.hub.scriptCache().Has(digest), nil) })
}

func scriptFlush(c *call) error {
	if _ = c.accept("SYNC") || c.accept("ASYNC"); c.more() {
		return failure("ERR SCRIPT FLUSH only support SYNC|ASYNC option")
	}
	c.hub.scripts.cache = nil
	return c.ok(nil)
}

func scriptKill(c *call) error { return c.ok(c.hub.killScript(false)) }
