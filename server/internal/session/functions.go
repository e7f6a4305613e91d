package session

import (
	"slices"
	"strings"

	"github.com/sellby-dev/sellby/engine/glob"
	"github.com/sellby-dev/sellby/server/internal/command"
	"github.com/sellby-dev/sellby/server/internal/script"
	"github.com/sellby-dev/sellby/server/internal/spec"
)

func init() {
	handlers.Bind(map[string]handler{
		"fcall":           fcall,
		"fcall_ro":        fcall,
		"function|load":   functionLoad,
		"function|delete": functionDelete,
		"function|flush":  functionFlush,
		"function|list":   functionList,
		"function|stats":  functionStats,
		"function|kill":   functionKill,
	})
}

func (h *Hub) libraries() *script.Libraries {
	if h.scripts.libraries == nil {
		h.scripts.libraries = script.NewLibraries(h.scriptConfig())
	}
	return h.scripts.libraries
}

func fcall(c *call) error {
	c.showMonitors(c.Cmd, c.Words)
	program := c.hub.libraries().Function(c.Next())
	if program == nil {
		return failure("ERR Function not found")
	}
	keys, args := c.keysAndArgs(failure("ERR Bad number of keys provided"))
	if err := c.Done(); err != nil {
		return err
	}
	return c.runProgram(program, keys, args)
}

func functionLoad(c *call) error {
	replace := false
	for ; c.Left() > 1; replace = true {
		if c.Option() != "REPLACE" {
			return spec.Errorf("ERR Unknown option given: %s", c.Last())
		}
	}
	name, err := c.hub.libraries().Load(c.Next(), replace)
	if err == nil {
		c.hub.saves.changes++
	}
	return c.Bulk(name, err)
}

func functionDelete(c *call) error {
	if !c.hub.libraries().Delete(c.Next()) {
		return failure("ERR Library not found")
	}
	c.hub.saves.changes++
	return c.OK(nil)
}

func functionFlush(c *call) error {
	if c.Left() > 1 {
		return c.SubcommandError()
	}
	if c.More() && !c.Accept("SYNC") && !c.Accept("ASYNC") {
		return failure("ERR FUNCTION FLUSH only supports SYNC|ASYNC option")
	}
	c.hub.scripts.libraries = nil
	c.hub.saves.changes++
	return c.OK(nil)
}

func functionList(c *call) error {
	pattern, filtered, withCode := "*", false, false
	for c.More() {
		switch option := c.Option(); {
		case option == "WITHCODE" && !withCode:
			withCode = true
		case option != "LIBRARYNAME" || filtered:
			return spec.Errorf("ERR Unknown argument %s", c.Last())
		case !c.More():
			return failure("ERR library name argument was not given")
		default:
			pattern, filtered = strings.ToLower(c.Next()), true
		}
	}
	libraries := slices.DeleteFunc(c.hub.libraries().All(), func(l *script.Library) bool {
		return !glob.Match(pattern, strings.ToLower(l.Name))
	})
	return command.Array(&c.Call, libraries, nil, func(l *script.Library) {
		if withCode {
			c.W.Map(4)
			defer c.TextEntry("library_code", l.Source)
		} else {
			c.W.Map(3)
		}
		c.TextEntry("library_name", l.Name)
		c.TextEntry("engine", "LUA")
		c.W.Bulk("functions")
		_ = command.Array(&c.Call, l.Functions, nil, c.describeFunction)
	})
}

func (c *call) describeFunction(f *script.Program) {
	c.W.Map(3)
	c.TextEntry("name", f.Name)
	c.OptionalEntry("description", f.Description, f.HasDescription)
	c.W.Bulk("flags")
	c.StatusSet(f.Flags.Names())
}

func functionStats(c *call) error {
	r, busy := c.hub.scripts.run, c.hub.busy
	if busy != nil && !r.program.IsFunction {
		return busy
	}
	c.W.Map(2)
	c.W.Bulk("running_script")
	if busy == nil {
		c.W.Null()
	} else {
		c.W.Map(3)
		c.TextEntry("name", r.program.Name)
		c.W.Bulk("command")
		c.W.Bulks(r.words...)
		c.IntEntry("duration_ms", r.running.Elapsed().Milliseconds())
	}
	libraries, functions := c.hub.libraries().Count()
	c.W.Bulk("engines")
	c.W.Map(1)
	c.W.Bulk("LUA")
	c.W.Map(2)
	c.IntEntry("libraries_count", int64(libraries))
	c.IntEntry("functions_count", int64(functions))
	return nil
}

func functionKill(c *call) error { return c.OK(c.hub.killScript(true)) }
