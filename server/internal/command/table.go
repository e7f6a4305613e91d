package command

import (
	"strings"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/number"
)

// A row declares a command. Everything but its own syntax and work follows from
// it: arity errors, queueing, COMMAND, replica and cluster checks, tracking and the docs.
type row struct {
	name  string // in lower case; a subcommand is "container|name"
	arity int    // the number of words, name included, or minus the least number
	flags flags
	keys  keySpec
	since Version // the first Redis to have it
	run   func(*call) error
}

type flags uint32

// The flags up to allowBusy are Redis's, in the order of flagNames.
const (
	write flags = 1 << iota
	readonly
	denyOOM
	admin
	pubSub
	noScript
	blocking
	loading
	stale
	skipMonitor
	skipSlowlog
	fast
	noAuth
	noMandatoryKeys
	noMulti
	allowBusy

	brief          // takes so little time that, like a fast command, it needs no new clock reading after it
	unqueued       // runs at once inside MULTI
	whenSubscribed // is allowed on a RESP2 connection that has subscriptions
	lockFree       // does not use the engine, and so can be served while a script is busy
	untracked      // does not read its keys itself, though it is read-only
	memberLast     // as a rule ends with a field or member of the key that is its first argument
	membersFollow  // as a rule has only fields or members after that key

	anyState     = loading | stale
	namesMembers = memberLast | membersFollow
)

var flagNames = []string{
	"write", "readonly", "denyoom", "admin", "pubsub", "noscript", "blocking", "loading", "stale",
	"skip_monitor", "skip_slowlog", "fast", "no_auth", "no_mandatory_keys", "no_multi", "allow_busy",
}

// A keySpec says which words of a command are keys.
type keySpec struct {
	first, last, step int // a fixed range; a negative last counts from the end
	// find appends the keys that are not at fixed positions. It must cope with any words.
	find func(dst, words []string) []string
}

var (
	noKeys  = keySpec{}
	oneKey  = keyRange(1, 1)
	twoKeys = keyRange(1, 2)
	allKeys = keyRange(1, -1)
)

func keyRange(first, last int) keySpec { return keySpec{first: first, last: last, step: 1} }

// counted adds the keys that follow a count at a position, one every step words.
func (k keySpec) counted(at, step int) keySpec {
	k.find = func(dst, words []string) []string {
		if n, ok := number.ParseInt(words[at]); ok && n <= int64((len(words)-at-1)/step) {
			for i := range int(n) {
				dst = append(dst, words[at+1+i*step])
			}
		}
		return dst
	}
	return k
}

// appendKeys appends the keys among words, which satisfy the command's arity.
func (k keySpec) appendKeys(dst, words []string) []string {
	last := k.last
	if last < 0 {
		last += len(words)
	}
	for i := k.first; k.step > 0 && i <= last; i += k.step {
		dst = append(dst, words[i])
	}
	if k.find != nil {
		dst = k.find(dst, words)
	}
	return dst
}

// A command is a row with what follows from it.
type command struct {
	row
	family      string
	operation   engine.Operation
	nameWords   int
	subcommands map[string]*command
}

var commands = map[string]*command{}

// register adds a family's rows to the table. A subcommand needs no row for its
// container, and HELP is added to each.
func register(family string, rows []row) {
	for _, r := range rows {
		cmd := &command{row: r, family: family, operation: engine.NewOperation(r.name), nameWords: 1}
		name, sub, nested := strings.Cut(r.name, "|")
		if !nested {
			commands[name] = cmd
			continue
		}
		if commands[name] == nil {
			register(family, []row{{name, -2, 0, noKeys, r.since, nil}})
		}
		container := commands[name]
		if container.subcommands == nil {
			container.subcommands = map[string]*command{}
			register(family, []row{{name + "|help", 2, anyState, noKeys, container.since, help}})
		}
		cmd.nameWords, container.subcommands[sub] = 2, cmd
	}
}

func (cmd *command) is(f flags) bool { return cmd.flags&f != 0 }

func (cmd *command) accepts(words int) bool {
	return words == cmd.arity || cmd.arity < 0 && words >= -cmd.arity
}

func (cmd *command) container() string {
	name, _, _ := strings.Cut(cmd.name, "|")
	return name
}
