package acl

import (
	"slices"
	"strings"
)

// Flags returns the words that say whether and how the user logs in.
func (u *User) Flags() []string {
	flags := []string{choose(u.enabled, "on", "off")}
	if u.noPass {
		flags = append(flags, "nopass")
	}
	return append(flags, choose(u.unchecked, "skip-sanitize-payload", "sanitize-payload"))
}

// Digests returns the SHA-256 of each password, to be read only.
func (u *User) Digests() []string { return u.digests }

// Selectors returns the user's own permissions, and then those in parentheses.
func (u *User) Selectors() []Selector { return append([]Selector{u.root}, u.others...) }

// Rules returns rules that make such a user.
func (u *User) Rules() []string {
	rules := slices.Concat(u.Flags(), prefixed("#", u.digests), u.root.rules())
	for _, s := range u.others {
		rules = append(rules, "("+strings.Join(s.rules(), " ")+")")
	}
	return rules
}

func (s Selector) rules() []string {
	channels := s.Channels()
	if !s.allChannels {
		channels = slices.Insert(channels, 0, "resetchannels")
	}
	return slices.Concat(s.Keys(), channels, s.Commands())
}

// Commands returns the rules about commands.
func (s Selector) Commands() []string {
	rules := []string{choose(s.allCommands, "+@all", "-@all")}
	for _, r := range s.commands {
		rules = append(rules, choose(r.allow, "+", "-")+r.name)
	}
	return rules
}

// Keys returns the rules about keys.
func (s Selector) Keys() (rules []string) {
	if s.allKeys {
		return []string{"~*"}
	}
	for _, k := range s.keys {
		rules = append(rules, [...]string{read: "%R~", write: "%W~", read | write: "~"}[k.access]+k.pattern)
	}
	return rules
}

// Channels returns the rules about channels.
func (s Selector) Channels() []string {
	if s.allChannels {
		return []string{"&*"}
	}
	return prefixed("&", s.channels)
}

func prefixed(prefix string, words []string) (all []string) {
	for _, word := range words {
		all = append(all, prefix+word)
	}
	return all
}

func choose(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
