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

// A Call is a command, as far as faults tell commands apart.
type Call struct {
	// Names are those that a fault may give for it.
	Names []string
	Keys  []string
	// Handshake is set for what a client library sends by itself on a new connection.
	Handshake bool
}

func (f Fault) matches(call Call) bool {
	switch {
	case f.Command == "" && f.Times > 0 && call.Handshake:
		return false // or the library would use the fault up, and the test's own command would succeed
	case f.Command != "" && !slices.Contains(call.Names, f.Command):
		return false
	}
	return f.Key == "" || slices.ContainsFunc(call.Keys, func(key string) bool { return glob.Match(f.Key, key) })
}

// A List is the faults in force, oldest first, with counts of those that have fired. The zero List is empty.
type List struct {
	active []activeFault
	fired  map[Fault]int // by the fault as it was given
	total  int
}

type activeFault struct {
	Fault // in its canonical form, with the times that are left
	given Fault
}

// Len returns the number of faults in force.
func (l *List) Len() int { return len(l.active) }

// All returns the faults in force.
func (l *List) All() (faults []Fault) {
	for _, f := range l.active {
		faults = append(faults, f.Fault)
	}
	return faults
}

// Clear removes the faults, and keeps the counts.
func (l *List) Clear() { l.active = nil }

// Fired returns how many commands have been affected by faults equal to f.
func (l *List) Fired(f Fault) int { return l.fired[f] }

// TotalFired returns how many commands have been affected by any fault.
func (l *List) TotalFired() int { return l.total }

// Add checks a fault and appends it. command is the canonical name of its Command.
func (l *List) Add(f Fault, command string) error {
	given := f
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
	f.Command = command
	l.active = append(l.active, activeFault{f, given})
	return nil
}

// Take returns the oldest fault that matches a call, and counts it as used once.
func (l *List) Take(call Call) (Fault, bool) {
	i := slices.IndexFunc(l.active, func(f activeFault) bool { return f.matches(call) })
	if i < 0 {
		return Fault{}, false
	}
	f := l.active[i]
	if f.Times == 1 {
		l.active = slices.Delete(l.active, i, i+1)
	} else if f.Times > 1 {
		l.active[i].Times--
	}
	if l.fired == nil {
		l.fired = map[Fault]int{}
	}
	l.fired[f.given]++
	l.total++
	return f.Fault, true
}
