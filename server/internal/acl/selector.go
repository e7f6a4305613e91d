package acl

import (
	"errors"
	"slices"
	"strings"

	"github.com/sellby-dev/sellby/server/internal/spec"
)

// A Selector is one set of permissions. A command needs all that it does to be permitted by a single one.
type Selector struct {
	allCommands bool          // as the rules start from
	commands    []commandRule // of which the last that matches decides

	allKeys bool
	keys    []keyRule

	allChannels bool
	channels    []string
}

// A commandRule allows or forbids a category, a command, or a command with one first argument.
// One about a command that only Redis has matches nothing.
type commandRule struct {
	allow    bool
	name     string // as it is shown
	category spec.Categories
	cmd      *spec.Command
	argument string
}

type keyRule struct {
	pattern string
	access  access
}

type access uint8

const (
	read access = 1 << iota
	write
)

func newSelector(d Dialect) Selector { return Selector{allChannels: d.AllChannels} }

//nolint:staticcheck // Redis's words
var (
	errUnknownName    = errors.New("Unknown command or category name in ACL")
	errDeepArgument   = errors.New("Allowing first-arg of a subcommand is not supported")
	errHasAllKeys     = errors.New(afterAll("allkeys", "resetkeys", "patterns"))
	errHasAllChannels = errors.New(afterAll("allchannels", "resetchannels", "channels"))
)

func afterAll(all, reset, what string) string {
	return "Adding a pattern after the * pattern (or the '" + all + "' flag) is not valid and does not have any effect. " +
		"Try '" + reset + "' to start with an empty list of " + what
}

func (s *Selector) apply(rule string, d Dialect) error {
	switch lower := strings.ToLower(rule); lower {
	case "allkeys", "~*":
		s.allKeys, s.keys = true, nil
	case "resetkeys":
		s.allKeys, s.keys = false, nil
	case "allchannels", "&*":
		s.allChannels, s.channels = true, nil
	case "resetchannels":
		s.allChannels, s.channels = false, nil
	case "allcommands", "+@all":
		s.allCommands, s.commands = true, nil
	case "nocommands", "-@all":
		s.allCommands, s.commands = false, nil
	default:
		return s.add(rule, d)
	}
	return nil
}

func (s *Selector) add(rule string, d Dialect) error {
	switch operator := rule[0]; {
	case operator == '~', operator == '%' && d.Version.Has(spec.ACLSelectors):
		return s.addKeys(rule)
	case operator == '&':
		return s.addChannels(rule[1:])
	case operator == '+', operator == '-':
		return s.addCommands(operator == '+', strings.ToLower(rule[1:]), d.Version)
	}
	return errSyntax
}

// HasSpace reports whether a name or a pattern could not be listed as one word.
func HasSpace(word string) bool { return strings.ContainsAny(word, " \t\n\v\f\r\x00") }

var accesses = map[string]access{"": read | write, "%R": read, "%W": write, "%RW": read | write, "%WR": read | write}

func (s *Selector) addKeys(rule string) error {
	prefix, pattern, _ := strings.Cut(rule, "~")
	added := keyRule{pattern, accesses[strings.ToUpper(prefix)]}
	switch {
	case s.allKeys:
		return errHasAllKeys
	case added.access == 0 || HasSpace(pattern):
		return errSyntax
	}
	if i := slices.IndexFunc(s.keys, func(k keyRule) bool { return k.pattern == pattern }); i >= 0 {
		s.keys[i].access |= added.access
	} else {
		s.keys = append(s.keys, added)
	}
	return nil
}

func (s *Selector) addChannels(pattern string) error {
	switch {
	case s.allChannels:
		return errHasAllChannels
	case HasSpace(pattern):
		return errSyntax
	case !slices.Contains(s.channels, pattern):
		s.channels = append(s.channels, pattern)
	}
	return nil
}

// addCommands drops the rules that the new one overrides by name.
func (s *Selector) addCommands(allow bool, name string, version spec.Version) error {
	rule, err := parseCommandRule(allow, name, version)
	if err != nil {
		return err
	}
	overridden := func(old commandRule) bool { return old.name == name || strings.HasPrefix(old.name, name+"|") }
	s.commands = append(slices.DeleteFunc(s.commands, overridden), rule)
	return nil
}

func parseCommandRule(allow bool, name string, version spec.Version) (commandRule, error) {
	rule := commandRule{allow: allow, name: name}
	if !allow && strings.Contains(name, "|") && !version.Has(spec.ACLSelectors) {
		return rule, errUnknownName
	}
	if category, ok := strings.CutPrefix(name, "@"); ok {
		rule.category = spec.CategoryNamed(category)
	} else {
		rule.cmd = exactly(name, version)
	}
	if rule.category != 0 || rule.cmd != nil || spec.Absent(name) {
		return rule, nil
	}
	bar := strings.LastIndexByte(name, '|')
	if bar < 0 || !allow {
		return rule, errUnknownName
	}
	rule.cmd, rule.argument = exactly(name[:bar], version), name[bar+1:]
	switch {
	case rule.cmd == nil:
		return rule, errUnknownName
	case rule.cmd.NameWords > 1:
		return rule, errDeepArgument
	case rule.argument == "" || HasSpace(rule.argument):
		return rule, errSyntax
	case rule.cmd.HasSubcommands():
		return rule, errUnknownName
	}
	return rule, nil
}

func exactly(name string, version spec.Version) *spec.Command {
	if cmd := version.Named(name); cmd != nil && cmd.Name == name {
		return cmd
	}
	return nil
}
