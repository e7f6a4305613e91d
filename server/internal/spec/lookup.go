package spec

import "strings"

// entry looks a name up in any letter case.
func entry(table map[string]*Command, name string) *Command {
	var lower [24]byte
	if len(name) > len(lower) {
		return nil
	}
	for i := range len(name) {
		lower[i] = name[i]
		if 'A' <= name[i] && name[i] <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	return table[string(lower[:len(name)])]
}

// Find returns the command that words call, or nil. For an unknown subcommand it returns the container.
func (v Version) Find(words []string) *Command {
	cmd := entry(topLevel, words[0])
	if cmd == nil || cmd.Since > v {
		return nil
	}
	if cmd.HasSubcommands() && len(words) > 1 {
		if sub := entry(cmd.subcommands, words[1]); sub != nil && sub.Since <= v {
			return sub
		}
	}
	return cmd
}

// Named returns the command with a name such as "get", "client list" or "client|list", or nil.
func (v Version) Named(name string) *Command {
	words := strings.FieldsFunc(name, func(r rune) bool { return r == ' ' || r == '|' })
	if len(words) > 0 {
		if cmd := v.Find(words); cmd != nil && cmd.NameWords == len(words) {
			return cmd
		}
	}
	return nil
}

// A Cache remembers lookups by a cheap hash of the name, since pipelines and scripts repeat a few commands.
type Cache [8]struct {
	name []byte
	cmd  *Command
}

// Find is [Version.Find]. A cache serves one version.
func (c *Cache) Find(v Version, words []string) *Command {
	name := words[0]
	if len(name) < 2 { // as no command's is
		return nil
	}
	recent := &c[(len(name)+int(name[0]>>1)+int(name[1]))%len(c)]
	if string(recent.name) == name {
		return recent.cmd
	}
	cmd := v.Find(words)
	if cmd != nil && !cmd.Container.HasSubcommands() {
		recent.name, recent.cmd = append(recent.name[:0], name...), cmd
	}
	return cmd
}
