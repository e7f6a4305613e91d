package command

import (
	"maps"
	"slices"
	"strings"
)

// named looks a name up in any letter case.
func named(table map[string]*command, name string) *command {
	var lower [24]byte
	if len(name) > len(lower) {
		return nil
	}
	for i := range len(name) {
		if lower[i] = name[i]; name[i]-'A' < 26 {
			lower[i] += 'a' - 'A'
		}
	}
	return table[string(lower[:len(name)])]
}

// find returns the command that words call in a version of Redis, or nil. For
// an unknown subcommand it returns the container.
func find(version Version, words []string) *command {
	cmd := named(commands, words[0])
	if cmd == nil || cmd.since > version {
		return nil
	}
	if cmd.subcommands != nil && len(words) > 1 {
		if sub := named(cmd.subcommands, words[1]); sub != nil && sub.since <= version {
			return sub
		}
	}
	return cmd
}

// recentCommands remembers lookups by a cheap hash of the name, since pipelines and scripts repeat a few commands.
type recentCommands [8]struct {
	name []byte
	cmd  *command
}

func (r *recentCommands) find(version Version, words []string) *command {
	name := words[0]
	if name == "" {
		return nil
	}
	recent := &r[(len(name)+int(name[0]>>1))%len(r)]
	if string(recent.name) == name {
		return recent.cmd
	}
	cmd := find(version, words)
	if cmd != nil && cmd.nameWords == 1 && cmd.subcommands == nil {
		recent.name, recent.cmd = append(recent.name[:0], name...), cmd
	}
	return cmd
}

// listed returns those of a table's commands that a version of Redis has, by name.
func listed(table map[string]*command, version Version) []*command {
	list := slices.SortedFunc(maps.Values(table), func(a, b *command) int { return strings.Compare(a.name, b.name) })
	return slices.DeleteFunc(list, func(cmd *command) bool { return cmd.since > version })
}

// lookup returns the command whose name is exactly these words, or nil.
func lookup(version Version, name []string) *command {
	if len(name) > 0 {
		if cmd := find(version, name); cmd != nil && cmd.nameWords == len(name) {
			return cmd
		}
	}
	return nil
}
