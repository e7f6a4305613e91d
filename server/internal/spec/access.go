package spec

import (
	"iter"
	"slices"
	"strings"
)

// KeyUses yields the keys among words, which satisfy the command's arity, and how each is used.
func (r *Row) KeyUses(words []string) iter.Seq2[string, KeyFlags] {
	return func(yield func(string, KeyFlags) bool) {
		for _, k := range r.Keys {
			if !k.fixedStart() || k.Flags&NotKey != 0 {
				continue
			}
			if k.Flags&VariableFlags != 0 {
				k.Flags = r.KeyFlagsFor(words)
			}
			first, last := k.bounds(words)
			for i := first; i <= last; i += k.Step {
				if !yield(words[i], k.Flags) {
					return
				}
			}
		}
		if r.FindKeys == nil {
			return
		}
		for _, key := range r.FindKeys(nil, words) {
			if !yield(key, r.Keys[len(r.Keys)-1].Flags&^Incomplete) {
				return
			}
		}
	}
}

// hasAny reports whether one of the words is one of the options, in any letter case.
func hasAny(words []string, options ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.ContainsFunc(options, func(option string) bool { return strings.EqualFold(word, option) })
	})
}

var comparisons = []string{"IFEQ", "IFNE", "IFDEQ", "IFDNE"}

func setFlags(words []string) KeyFlags {
	switch options := words[3:]; {
	case hasAny(options, "GET"):
		return RW | Access | Update
	case hasAny(options, comparisons...):
		return RW | Update
	}
	return OW | Update
}

func delexFlags(words []string) KeyFlags {
	if hasAny(words[2:], comparisons...) {
		return RW | Delete
	}
	return RM | Delete
}

// bitfieldFlags takes whatever is not a well-formed read for a write.
func bitfieldFlags(words []string) KeyFlags {
	for rest := words[2:]; len(rest) > 0; {
		switch {
		case len(rest) >= 3 && strings.EqualFold(rest[0], "GET"):
			rest = rest[3:]
		case len(rest) >= 2 && strings.EqualFold(rest[0], "OVERFLOW"):
			rest = rest[2:]
		default:
			return RW | Access | Update
		}
	}
	return RO | Access
}

// Channels says which of a command's arguments name channels that it needs leave for.
type Channels uint8

// The ways of naming channels.
const (
	FirstIsChannel Channels = iota + 1
	AllAreChannels
	AllArePatterns
)

// Among returns those arguments.
func (c Channels) Among(words []string) []string {
	switch c {
	case 0:
		return nil
	case FirstIsChannel:
		return words[1:2]
	}
	return words[1:]
}
