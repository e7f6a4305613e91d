package command

import (
	"slices"
	"strings"

	"github.com/sellby-dev/sellby/engine/glob"
)

func init() {
	register("connection", []row{
		{"command", -1, anyState, noKeys, base, commandInfo},
		{"command|info", -2, anyState, noKeys, base, commandInfo},
		{"command|count", 2, anyState, noKeys, base, commandCount},
		{"command|list", -2, anyState, noKeys, v7_0, commandList},
		{"command|getkeys", -3, anyState, noKeys, base, commandGetKeys},
	})
}

// help lists a container's subcommands.
func help(c *call) error {
	container := strings.ToUpper(c.cmd.container())
	lines := []string{container + " <subcommand> [<arg> [value] [opt] ...]. Subcommands are:"}
	for _, sub := range listed(commands[c.cmd.container()].subcommands, c.hub.version) {
		lines = append(lines, strings.ToUpper(sub.name[len(container)+1:]))
	}
	return array(c, lines, nil, c.w.Status)
}

func commandCount(c *call) error {
	if c.hub.commandCount == 0 {
		c.hub.commandCount = len(listed(commands, c.hub.version))
	}
	return c.count(c.hub.commandCount, nil)
}

func commandInfo(c *call) error {
	if !c.more() {
		return array(c, listed(commands, c.hub.version), nil, c.describeCommand)
	}
	return array(c, c.rest(), nil, func(name string) {
		c.describeCommand(lookup(c.hub.version, strings.Split(name, "|")))
	})
}

func (c *call) describeCommand(cmd *command) {
	if cmd == nil {
		c.w.Null()
		return
	}
	if c.hub.version == base {
		c.w.Array(7)
	} else {
		c.w.Array(10)
	}
	c.w.Bulk(cmd.name)
	c.w.Int(cmd.arity)
	c.statusSet(cmd.flagNames())
	c.w.Int(cmd.keys.first)
	c.w.Int(cmd.keys.last)
	c.w.Int(cmd.keys.step)
	c.statusSet(cmd.categories())
	if c.hub.version > base {
		c.w.Set(0) // no tips
		c.w.Set(0) // no key specifications: clients then use the positions above, or GETKEYS
		_ = array(c, listed(cmd.subcommands, c.hub.version), nil, c.describeCommand)
	}
}

func (cmd *command) flagNames() (names []string) {
	for bit, name := range flagNames {
		if cmd.is(1 << bit) {
			names = append(names, name)
		}
	}
	if cmd.keys.find != nil {
		names = append(names, "movablekeys")
	}
	return names
}

// categories derives the command's ACL categories from its family and flags.
func (cmd *command) categories() (names []string) {
	add := func(applies bool, name string) {
		if applies && !slices.Contains(names, "@"+name) {
			names = append(names, "@"+name)
		}
	}
	add(cmd.is(readonly), "read")
	add(cmd.is(write), "write")
	add(cmd.family != "admin" && cmd.family != "sellby", cmd.family)
	add(cmd.is(admin), "admin")
	add(cmd.is(fast), "fast")
	add(!cmd.is(fast), "slow")
	add(cmd.is(blocking), "blocking")
	add(cmd.is(admin), "dangerous")
	return names
}

func commandList(c *call) error {
	keep := func(*command) bool { return true }
	if c.left() == 3 && c.accept("FILTERBY") {
		switch filter, operand := c.option(), strings.ToLower(c.next()); filter {
		case "PATTERN":
			keep = func(cmd *command) bool { return glob.Match(operand, cmd.name) }
		case "ACLCAT":
			keep = func(cmd *command) bool { return slices.Contains(cmd.categories(), "@"+operand) }
		case "MODULE":
			keep = func(*command) bool { return false }
		default:
			c.fail(errSyntax)
		}
	}
	var names []string
	for _, cmd := range listed(commands, c.hub.version) {
		for _, each := range append([]*command{cmd}, listed(cmd.subcommands, c.hub.version)...) {
			if keep(each) {
				names = append(names, each.name)
			}
		}
	}
	return c.bulks(names, c.done())
}

func commandGetKeys(c *call) error {
	words := c.rest()
	cmd := find(c.hub.version, words)
	switch {
	case cmd == nil:
		return failure("ERR Invalid command specified")
	case cmd.keys.step == 0 && cmd.keys.find == nil || cmd.is(pubSub):
		return failure("ERR The command has no key arguments")
	case !cmd.accepts(len(words)):
		return failure("ERR Invalid number of arguments specified for command")
	}
	keys := cmd.keys.appendKeys(nil, words)
	if len(keys) == 0 && !cmd.is(noMandatoryKeys) {
		return failure("ERR Invalid arguments specified for command")
	}
	return c.bulks(keys, nil)
}
