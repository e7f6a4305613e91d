package acl

import (
	"slices"
	"strings"

	"github.com/sellby-dev/sellby/engine/glob"
	"github.com/sellby-dev/sellby/server/internal/spec"
)

// A Reason is what a user lacked leave for.
type Reason uint8

// The reasons, from the vaguest to the most telling.
const (
	Command Reason = iota + 1
	Key
	Auth
	Channel
)

func (r Reason) String() string { return [...]string{"", "command", "key", "auth", "channel"}[r] }

// A Denial names what was refused. The zero Denial refuses nothing.
type Denial struct {
	Reason Reason
	Object string // which may be one of the command's words
	place  int    // among the command's keys or channels
}

// Unrestricted reports whether the user is sure to be permitted everything.
func (u *User) Unrestricted() bool {
	return u.root.allCommands && len(u.root.commands) == 0 && u.root.allKeys && u.root.allChannels
}

// Check judges a well-formed command. If no selector permits it, the denial is that of the one that came furthest.
func (u *User) Check(cmd *spec.Command, words []string) Denial {
	furthest := u.root.check(cmd, words)
	for i := 0; i < len(u.others) && furthest.Reason != 0; i++ {
		d := u.others[i].check(cmd, words)
		if d.Reason == 0 || d.Reason > furthest.Reason || d.Reason == furthest.Reason && d.place > furthest.place {
			furthest = d
		}
	}
	return furthest
}

func (s *Selector) check(cmd *spec.Command, words []string) Denial {
	if !cmd.Is(spec.NoAuth) && !s.mayRun(cmd, words) {
		return Denial{Reason: Command, Object: cmd.Name}
	}
	if !s.allKeys {
		place := 0
		for key, flags := range cmd.KeyUses(words) {
			if !s.mayUse(key, flags) {
				return Denial{Key, key, place}
			}
			place++
		}
	}
	for place, channel := range cmd.Channels.Among(words) {
		if !s.mayReach(channel, cmd.Channels == spec.AllArePatterns) {
			return Denial{Channel, channel, place}
		}
	}
	return Denial{}
}

func (s *Selector) mayRun(cmd *spec.Command, words []string) bool {
	for i := len(s.commands) - 1; i >= 0; i-- {
		if s.commands[i].matches(cmd, words) {
			return s.commands[i].allow
		}
	}
	return s.allCommands
}

// matches takes what is said of a container as said of its subcommands.
func (r *commandRule) matches(cmd *spec.Command, words []string) bool {
	if r.cmd != cmd && r.cmd != cmd.Container {
		return r.category&(cmd.Categories|cmd.Container.Categories) != 0
	}
	return r.argument == "" || len(words) > 1 && strings.EqualFold(words[1], r.argument)
}

// mayUse lets either kind of access serve a command that only looks at a key, as EXISTS does.
func (s *Selector) mayUse(key string, flags spec.KeyFlags) bool {
	var needed access
	if flags&spec.Access != 0 {
		needed |= read
	}
	if flags&(spec.Update|spec.Insert|spec.Delete) != 0 {
		needed |= write
	}
	return slices.ContainsFunc(s.keys, func(k keyRule) bool { return k.access&needed == needed && glob.Match(k.pattern, key) })
}

// mayReach permits a pattern only if a rule has that very pattern.
func (s *Selector) mayReach(channel string, isPattern bool) bool {
	return s.allChannels || slices.ContainsFunc(s.channels, func(rule string) bool {
		return isPattern && rule == channel || !isPattern && glob.Match(rule, channel)
	})
}

// MayListen reports whether the user may keep a subscription.
func (u *User) MayListen(channel string, isPattern bool) bool {
	return u.anySelector(func(s Selector) bool { return s.mayReach(channel, isPattern) })
}

// MayReadAnyKey reports whether the user may run a command that goes on to read keys that it does not name.
func (u *User) MayReadAnyKey(cmd *spec.Command, words []string) bool {
	readsAll := func(k keyRule) bool { return k.pattern == "*" && k.access&read != 0 }
	return u.anySelector(func(s Selector) bool {
		return (s.allKeys || slices.ContainsFunc(s.keys, readsAll)) && s.check(cmd, words).Reason == 0
	})
}

func (u *User) anySelector(permits func(Selector) bool) bool {
	return permits(u.root) || slices.ContainsFunc(u.others, permits)
}
