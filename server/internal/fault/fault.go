// Package fault chooses the commands that are to go wrong on purpose.
package fault

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sellby-dev/sellby/engine/glob"
)

// A Drop says when a connection is closed without a reply.
type Drop uint8

// The moments at which to drop a connection.
const (
	DropBefore Drop = iota + 1 // the command has no effect
	DropAfter                  // the command takes effect, and its reply is lost
)

// A Fault makes the commands that it matches go wrong. It has a Delay, or one
// of Error and Drop, or a Delay and then one of those.
type Fault struct {
	// Command is the name to match, in any case, such as "get", "client" or "client|list". Empty matches all.
	Command string
	// Key is a pattern, as for KEYS, that one of the command's keys must match. Empty matches all commands.
	Key string
	// Times is how many commands it affects. Zero means every one.
	Times int

	// Delay holds the command back, in real time. Other clients are served meanwhile.
	Delay time.Duration
	// Error is the reply, in place of running the command. It gets the code ERR unless it starts with a word in capitals.
	Error string
	// Drop closes the connection.
	Drop Drop
}

// String returns the fault as the arguments of SELLBY FAULT.
func (f Fault) String() string {
	var words []string
	add := func(present bool, format string, args ...any) {
		if present {
			words = append(words, fmt.Sprintf(format, args...))
		}
	}
	add(f.Delay > 0, "DELAY %v", f.Delay)
	add(f.Error != "", "ERROR %q", f.Error)
	add(f.Drop == DropBefore, "DROP BEFORE")
	add(f.Drop == DropAfter, "DROP AFTER")
	add(f.Command != "", "COMMAND %s", f.Command)
	add(f.Key != "", "KEY %q", f.Key)
	add(f.Times > 0, "TIMES %d", f.Times)
	return strings.Join(words, " ")
}

// A List is the faults in force, oldest first.
type List []Fault

// Add checks a fault and appends it.
func (l *List) Add(f Fault) error {
	switch {
	case f.Times < 0 || f.Delay < 0 || f.Drop > DropAfter:
		return errors.New("a fault's times, delay or drop is out of range")
	case f.Error != "" && f.Drop != 0:
		return errors.New("a fault cannot both reply with an error and drop the connection")
	case f.Error == "" && f.Drop == 0 && f.Delay == 0:
		return errors.New("a fault needs an error, a delay or a drop")
	}
	if code, _, _ := strings.Cut(f.Error, " "); strings.Trim(code, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") != "" {
		f.Error = "ERR " + f.Error
	}
	f.Command = strings.ToLower(f.Command)
	*l = append(*l, f)
	return nil
}

// Take returns the oldest fault that matches a command, and counts it as used once.
func (l *List) Take(command string, keys []string) (Fault, bool) {
	container, _, _ := strings.Cut(command, "|")
	i := slices.IndexFunc(*l, func(f Fault) bool {
		return (f.Command == "" || f.Command == command || f.Command == container) &&
			(f.Key == "" || slices.ContainsFunc(keys, func(key string) bool { return glob.Match(f.Key, key) }))
	})
	if i < 0 {
		return Fault{}, false
	}
	f := (*l)[i]
	if f.Times == 1 {
		*l = slices.Delete(*l, i, i+1)
	} else if f.Times > 1 {
		(*l)[i].Times--
	}
	return f, true
}
