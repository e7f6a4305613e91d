package session

import (
	"strings"

	"github.com/sellby-dev/sellby/engine/glob"
	"github.com/sellby-dev/sellby/server/internal/command"
	"github.com/sellby-dev/sellby/server/internal/spec"
)

func init() {
	handlers.Bind(map[string]handler{
		"command":                 commandInfo,
		"command|info":            commandInfo,
		"command|count":           commandCount,
		"command|list":            commandList,
		"command|getkeys":         commandGetKeys,
		"command|getkeysandflags": commandGetKeysAndFlags,
	})
	for _, cmd := range spec.All {
		if cmd.HasSubcommands() && cmd.Family != "sellby" { // which has a fuller help of its own
			handlers.Bind(map[string]handler{cmd.Name + "|help": help})
		}
	}
}

// help lists a container's subcommands.
func help(c *call) error {
	container := strings.ToUpper(c.Cmd.Container.Name)
	lines := []string{container + " <subcommand> [<arg> [value] [opt] ...]. Subcommands are:"}
	for _, sub := range c.Version.Subcommands(c.Cmd.Container) {
		lines = append(lines, strings.ToUpper(sub.Name[len(container)+1:]))
	}
	return command.Array(&c.Call, lines, nil, c.W.Status)
}

func commandCount(c *call) error {
	if c.hub.commandCount == 0 {
		c.hub.commandCount = len(c.Version.Commands())
	}
	return c.Count(c.hub.commandCount, nil)
}

func commandInfo(c *call) error {
	if !c.More() {
		return command.Array(&c.Call, c.Version.Commands(), nil, c.describeCommand)
	}
	return command.Array(&c.Call, c.Rest(), nil, func(name string) {
		c.describeCommand(c.Version.Named(name))
	})
}

func (c *call) describeCommand(cmd *spec.Command) {
	if cmd == nil {
		c.W.Null()
		return
	}
	detailed := c.Version.Has(spec.KeySpecsAndTips)
	if detailed {
		c.W.Array(10)
	} else {
		c.W.Array(7)
	}
	c.W.Bulk(cmd.Name)
	c.W.Int(cmd.Arity)
	c.StatusSet(cmd.FlagNames())
	first, last, step := cmd.Keys.Range()
	c.W.Int(first)
	c.W.Int(last)
	c.W.Int(step)
	c.StatusSet(cmd.Categories.Names())
	if !detailed {
		return
	}
	_ = c.BulkSet(cmd.Tips, nil)
	c.W.Set(len(cmd.Keys))
	for _, k := range cmd.Keys {
		c.W.Map(3)
		c.W.Bulk("flags")
		c.StatusSet(k.Flags.Names())
		c.describeKeySearch(k)
		c.describeKeyRun(k)
	}
	if !cmd.HasSubcommands() {
		c.W.Set(0)
		return
	}
	_ = command.Array(&c.Call, c.Version.Subcommands(cmd), nil, c.describeCommand)
}

// keyStep starts one step of a key spec, whose so many entries must follow.
func (c *call) keyStep(step, kind string, entries int) {
	c.W.Bulk(step)
	c.W.Map(2)
	c.TextEntry("type", kind)
	c.W.Bulk("spec")
	c.W.Map(entries)
}

func (c *call) describeKeySearch(k spec.KeySpec) {
	switch {
	case k.Index == 0:
		c.keyStep("begin_search", "unknown", 0)
	case k.Keyword != "":
		c.keyStep("begin_search", "keyword", 2)
		c.TextEntry("keyword", k.Keyword)
		c.IntEntry("startfrom", int64(k.Index))
	default:
		c.keyStep("begin_search", "index", 1)
		c.IntEntry("index", int64(k.Index))
	}
}

func (c *call) describeKeyRun(k spec.KeySpec) {
	switch {
	case k.Index == 0:
		c.keyStep("find_keys", "unknown", 0)
	case k.Counted:
		c.keyStep("find_keys", "keynum", 3)
		c.IntEntry("keynumidx", 0)
		c.IntEntry("firstkey", 1)
		c.IntEntry("keystep", int64(k.Step))
	default:
		c.keyStep("find_keys", "range", 3)
		c.IntEntry("lastkey", int64(k.Last))
		c.IntEntry("keystep", int64(k.Step))
		c.IntEntry("limit", int64(k.Limit))
	}
}

func commandList(c *call) error {
	keep := func(*spec.Command) bool { return true }
	if c.Left() == 3 && c.Accept("FILTERBY") {
		switch filter, operand := c.Option(), strings.ToLower(c.Next()); filter {
		case "PATTERN":
			keep = func(cmd *spec.Command) bool { return glob.Match(operand, cmd.Name) }
		case "ACLCAT":
			keep = inCategory(spec.CategoryNamed(operand))
		case "MODULE":
			keep = func(*spec.Command) bool { return false }
		default:
			c.Fail(errSyntax)
		}
	}
	return c.Bulks(c.commandNames(keep), c.Done())
}

func inCategory(category spec.Categories) func(*spec.Command) bool {
	return func(cmd *spec.Command) bool { return cmd.Categories&category != 0 }
}

// commandNames lists the commands and subcommands that a filter selects.
func (c *call) commandNames(keep func(*spec.Command) bool) (names []string) {
	for _, cmd := range c.Version.Commands() {
		for _, each := range append([]*spec.Command{cmd}, c.Version.Subcommands(cmd)...) {
			if keep(each) {
				names = append(names, each.Name)
			}
		}
	}
	return names
}

// keysOfRest reads a command, and returns its keys and how it uses each.
func (c *call) keysOfRest() (keys []string, flags []spec.KeyFlags, err error) {
	words := c.Rest()
	cmd := c.Version.Find(words)
	switch {
	case cmd == nil:
		return nil, nil, failure("ERR Invalid command specified")
	case len(cmd.Keys) == 0 || cmd.Keys[0].Flags&spec.NotKey != 0:
		return nil, nil, failure("ERR The command has no key arguments")
	case !cmd.Accepts(len(words)):
		return nil, nil, failure("ERR Invalid number of arguments specified for command")
	}
	for key, use := range cmd.KeyUses(words) {
		keys, flags = append(keys, key), append(flags, use)
	}
	if len(keys) == 0 && !cmd.Is(spec.NoMandatoryKeys) {
		err = failure("ERR Invalid arguments specified for command")
	}
	return keys, flags, err
}

func commandGetKeys(c *call) error {
	keys, _, err := c.keysOfRest()
	return c.Bulks(keys, err)
}

func commandGetKeysAndFlags(c *call) error {
	keys, flags, err := c.keysOfRest()
	if err != nil {
		return err
	}
	c.W.Array(len(keys))
	for i, key := range keys {
		c.W.Array(2)
		c.W.Bulk(key)
		c.StatusSet(flags[i].Names())
	}
	return nil
}
