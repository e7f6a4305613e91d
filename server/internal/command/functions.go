package command

import (
	"slices"
	"strings"

	"github.com/sellby-dev/sellby/engine/glob"
	"github.com/sellby-dev/sellby/server/internal/script"
)

func init() {
	register("functions", []row{
		{"fcall", -3, runsScript, scriptKeys, v7_0, fcall},
		{"fcall_ro", -3, runsScript | readonly, scriptKeys, v7_0, fcall},
		{"function|load", -3, write | denyOOM | noScript, noKeys, v7_0, functionLoad},
		{"function|delete", 3, write | noScript, noKeys, v7_0, functionDelete},
		{"function|flush", -2, write | noScript, noKeys, v7_0, functionFlush},
		{"function|list", -2, noScript, noKeys, v7_0, functionList},
		{"function|stats", 2, noScript | allowBusy | lockFree, noKeys, v7_0, functionStats},
		{"function|kill", 2, noScript | allowBusy | lockFree, noKeys, v7_0, functionKill},
	})
}

func (h *Hub) libraries() *script.Libraries {
	if h.scripts.libraries == nil {
		h.scripts.libraries = script.NewLibraries(h.scriptConfig())
	}
	return h.scripts.libraries
}

func fcall(c *call) error {
	c.hub.showMonitorsNow(c.Session, c.cmd, c.words)
	program := c.hub.libraries().Function(c.next())
	if program == nil {
		return failure("ERR Function not found")
	}
	keys, args := c.keysAndArgs(failure("ERR Bad number of keys provided"))
	if err := c.done(); err != nil {
		return err
	}
	return c.runProgram(program, keys, args)
}

func functionLoad(c *call) error {
	replace := false
	for ; c.left() > 1; replace = true {
		if c.option() != "REPLACE" {
			return failf("ERR Unknown option given: %s", c.last())
		}
	}
	return c.bulk(c.hub.libraries().Load(c.next(), replace))
}

func functionDelete(c *call) error {
	if !c.hub.libraries().Delete(c.next()) {
		return failure("ERR Library not found")
	}
	return c.ok(nil)
}

func functionFlush(c *call) error {
	if c.left() > 1 {
		return c.subcommandError()
	}
	if c.more() && !c.accept("SYNC") && !c.accept("ASYNC") {
		return failure("ERR FUNCTION FLUSH only supports SYNC|ASYNC option")
	}
	c.hub.scripts.libraries = nil
	return c.ok(nil)
}

func functionList(c *call) error {
	pattern, filtered, withCode := "*", false, false
	for c.more() {
		switch option := c.option(); {
		case option == "WITHCODE" && !withCode:
			withCode = true
		case option != "LIBRARYNAME" || filtered:
			return failf("ERR Unknown argument %s", c.last())
		case !c.more():
			return failure("ERR library name argument was not given")
		default:
			pattern, filtered = strings.ToLower(c.next()), true
		}
	}
	libraries := slices.DeleteFunc(c.hub.libraries().All(), func(l *script.Library) bool {
		return !glob.Match(pattern, strings.ToLower(l.Name))
	})
	return array(c, libraries, nil, func(l *script.Library) {
		if withCode {
			c.w.Map(4)
			defer c.textEntry("library_code", l.Source)
		} else {
			c.w.Map(3)
		}
		c.textEntry("library_name", l.Name)
		c.textEntry("engine", "LUA")
		c.w.Bulk("functions")
		_ = array(c, l.Functions, nil, c.describeFunction)
	})
}

func (c *call) describeFunction(f *script.Program) {
	c.w.Map(3)
	c.textEntry("name", f.Name)
	c.optionalEntry("description", f.Description, f.HasDescription)
	c.w.Bulk("flags")
	c.statusSet(f.Flags.Names())
}

func functionStats(c *call) error {
	r, busy := c.hub.scripts.run, c.hub.gate.busy
	if busy != nil && !r.isFunction {
		return busy.refusal
	}
	c.w.Map(2)
	c.w.Bulk("running_script")
	if busy == nil {
		c.w.Null()
	} else {
		c.w.Map(3)
		c.textEntry("name", r.program.Name)
		c.w.Bulk("command")
		c.w.Bulks(r.words...)
		c.intEntry("duration_ms", r.running.Elapsed().Milliseconds())
	}
	libraries, functions := c.hub.libraries().Count()
	c.w.Bulk("engines")
	c.w.Map(1)
	c.w.Bulk("LUA")
	c.w.Map(2)
	c.intEntry("libraries_count", int64(libraries))
	c.intEntry("functions_count", int64(functions))
	return nil
}

func functionKill(c *call) error { return c.ok(c.hub.killScript(true)) }
