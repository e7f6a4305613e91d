package script

import (
	"slices"
	"strings"

	"github.com/sellby-dev/sellby/server/resp"
)

// Flags are what a program declares of itself.
type Flags uint8

// The flags up to AllowCrossSlotKeys are in the order of flagNames.
const (
	NoWrites Flags = 1 << iota
	AllowOOM
	allowStale
	NoCluster
	AllowCrossSlotKeys
	// Undeclared marks a script without a shebang, which may write until a write is refused.
	Undeclared
)

var flagNames = []string{"no-writes", "allow-oom", "allow-stale", "no-cluster", "allow-cross-slot-keys"}

// Has reports whether any of some flags is set.
func (f Flags) Has(some Flags) bool { return f&some != 0 }

// Names returns the flags as they are declared.
func (f Flags) Names() (names []string) {
	for i, name := range flagNames {
		if f.Has(1 << i) {
			names = append(names, name)
		}
	}
	return names
}

func (f *Flags) add(name string) (known bool) {
	i := slices.Index(flagNames, name)
	if i >= 0 {
		*f |= 1 << i
	}
	return i >= 0
}

// A refusal is an error reply, code included.
type refusal string

func (r refusal) Error() string { return string(r) }

// cutShebang splits a source into the words of its first line, and code with the same line numbers.
func cutShebang(source string) (words []string, code string, ok bool) {
	end := strings.IndexByte(source, '\n')
	if end < 0 {
		return nil, "", false
	}
	words, err := resp.SplitInline(nil, source[:end])
	return words, source[end:], err == nil
}

// scriptFlags returns what a script declares, and its code.
func scriptFlags(source string) (flags Flags, code string, err error) {
	if !strings.HasPrefix(source, "#!") {
		return Undeclared | AllowCrossSlotKeys, source, nil
	}
	words, code, ok := cutShebang(source)
	switch {
	case code == "":
		return 0, "", refusal("ERR Invalid script shebang")
	case !ok:
		return 0, "", refusal("ERR Invalid engine in script shebang")
	case words[0] != "#!lua":
		return 0, "", refusal("ERR Unexpected engine in script shebang: " + words[0])
	}
	for _, option := range words[1:] {
		names, ok := strings.CutPrefix(option, "flags=")
		if !ok {
			return 0, "", refusal("ERR Unknown lua shebang option: " + option)
		}
		for name := range strings.SplitSeq(names, ",") {
			if names != "" && !flags.add(name) {
				return 0, "", refusal("ERR Unexpected flag in script shebang: " + name)
			}
		}
	}
	return flags, code, nil
}

// FlagsOf returns what the source of a script declares, without compiling it.
func FlagsOf(source string) Flags {
	flags, _, err := scriptFlags(source)
	if err != nil {
		return Undeclared
	}
	return flags
}
