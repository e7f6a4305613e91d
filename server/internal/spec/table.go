package spec

import (
	"maps"
	"slices"
	"strings"

	"github.com/sellby-dev/sellby/engine/frontend"
)

var families = map[string][]Row{
	"acl":         aclCommands,
	"admin":       adminCommands,
	"diagnostics": diagnosticCommands,
	"sentinel":    sentinelCommands,
	"bitmap":      bitmapCommands,
	"connection":  connectionCommands,
	"functions":   functionCommands,
	"geo":         geoCommands,
	"hash":        hashCommands,
	"hyperloglog": hyperLogLogCommands,
	"keyspace":    keyspaceCommands,
	"list":        listCommands,
	"pubsub":      pubSubCommands,
	"scripting":   scriptingCommands,
	"set":         setCommands,
	"sorted-set":  sortedSetCommands,
	"stream":      streamCommands,
	"string":      stringCommands,
	"transaction": transactionCommands,
	"sellby":      sellbyCommands,
}

// A Command is a row with what follows from it.
type Command struct {
	Row
	Family    string // as the docs group it
	Index     int    // in All
	Operation frontend.Operation
	NameWords int
	// Categories has those of the row, and those that follow from its flags.
	Categories Categories
	// FirstKey is the position of the word that is most likely its first key, or 0.
	FirstKey int
	// Container is the command that it is a subcommand of, or else itself.
	Container *Command

	subcommands map[string]*Command
}

// All lists every command and subcommand by name. It must not be changed.
var All, topLevel = build()

func build() (all []*Command, topLevel map[string]*Command) {
	for family, rows := range families {
		for _, row := range rows {
			all = append(all, &Command{Row: row, Family: family, FirstKey: row.Keys.first(), Categories: row.allCategories()})
		}
	}
	slices.SortFunc(all, byName) // which puts a container before its subcommands
	topLevel = map[string]*Command{}
	for i, cmd := range all {
		cmd.Index, cmd.Operation = i, frontend.NewOperation(cmd.Name)
		name, sub, nested := strings.Cut(cmd.Name, "|")
		if !nested {
			cmd.Container, cmd.NameWords = cmd, 1
			topLevel[name] = cmd
			continue
		}
		container := topLevel[name]
		if container.subcommands == nil {
			container.subcommands = map[string]*Command{}
		}
		container.subcommands[sub] = cmd
		cmd.Container, cmd.NameWords = container, 2
		cmd.Flags |= container.Flags & inherited
	}
	return all, topLevel
}

func byName(a, b *Command) int { return strings.Compare(a.Name, b.Name) }

// HasSubcommands reports whether the command is a container.
func (cmd *Command) HasSubcommands() bool { return cmd.subcommands != nil }

// Commands lists by name the commands that a version has, without subcommands and those of a Sentinel.
func (v Version) Commands() []*Command {
	return slices.DeleteFunc(v.listed(topLevel), func(cmd *Command) bool { return cmd.Is(OnlySentinel) })
}

// Subcommands lists by name those of a command that a version has.
func (v Version) Subcommands(cmd *Command) []*Command { return v.listed(cmd.subcommands) }

func (v Version) listed(table map[string]*Command) []*Command {
	return slices.DeleteFunc(slices.SortedFunc(maps.Values(table), byName), func(cmd *Command) bool { return cmd.Since > v })
}

// Handlers holds a package's function for each of the commands that it runs.
type Handlers[Handler any] []Handler

// NewHandlers returns a table with none yet.
func NewHandlers[Handler any]() Handlers[Handler] { return make(Handlers[Handler], len(All)) }

// Bind adds handlers by the names of their rows. It panics for a name that has none.
func (h Handlers[Handler]) Bind(named map[string]Handler) {
	for name, handler := range named {
		cmd := Latest.Named(name)
		if cmd == nil {
			panic("no row for the command " + name)
		}
		h[cmd.Index] = handler
	}
}
