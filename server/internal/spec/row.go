// Package spec holds what is true of each command: its arity, flags, keys, categories
// and versions. It runs none. No other package asks for a command by name, or tests a version.
package spec

import (
	"slices"
	"strings"
)

// A Row declares a command. All but its own syntax and work follows from it: arity errors,
// admission, COMMAND, tracking, redaction, the personas and the docs. A test holds the rows to Redis's.
type Row struct {
	Name  string  // in lower case; a subcommand is "container|name"
	Arity int     // the number of words, name included, or minus the least number
	Since Version // the first Redis to have it, or 0 for one from 6.2 or before
	Flags Flags
	ACL   Categories // those that do not follow from the flags
	Tips  Tips

	Keys Keys
	// FindKeys appends the keys whose spec has no fixed start. It must cope with any words.
	FindKeys func(dst, words []string) []string
	// KeyFlagsFor tells how its options have it use a key whose spec has VariableFlags.
	KeyFlagsFor func(words []string) KeyFlags
	Channels    Channels

	LaterOptions Versions // the options that came after the command itself
	OldArity     OldArity

	// StandsFor names the command that a client library replaces with this one, once the server has its script.
	StandsFor string
	// Secrets returns the positions of the words that must never be shown.
	Secrets func(words []string) []int
}

// Versions gives the first Redis to have each upper-case option.
type Versions map[string]Version

// An OldArity is the fixed number of words that a command took before a version.
type OldArity struct {
	Words  int
	Before Version
}

// Flags are the properties of a command.
type Flags uint64

// Redis's flags, in the order of flagNames.
const (
	Write Flags = 1 << iota
	ReadOnly
	DenyOOM
	Admin
	PubSub
	NoScript
	Blocking
	Loading
	Stale
	SkipMonitor
	SkipSlowlog
	Fast
	NoAuth
	NoAsyncLoading
	NoMandatoryKeys
	NoMulti
	AllowBusy

	anyState = Loading | Stale
)

var flagNames = []string{
	"write", "readonly", "denyoom", "admin", "pubsub", "noscript", "blocking", "loading", "stale",
	"skip_monitor", "skip_slowlog", "fast", "no_auth", "no_async_loading", "no_mandatory_keys", "no_multi", "allow_busy",
}

// The flags that COMMAND does not show.
const (
	Brief          Flags = 1 << (32 + iota) // takes so little time that, like a fast command, it needs no new clock reading after it
	Unqueued                                // runs at once inside MULTI
	RunsQueue                               // runs the commands that MULTI has queued
	Lingers                                 // runs Lua or sleeps, for any length of time
	WhenSubscribed                          // is allowed on a RESP2 connection that has subscriptions
	MayReplicate                            // is refused to a read-only script, though it is no write
	AnySlot                                 // may name several slots in a cluster
	Untracked                               // does not read its keys itself, though it is read-only
	HealthCheck                             // fails while a failed save stops writes, so that monitoring notices

	MemberLast        // as a rule ends with a field or member of the key that is its first argument
	MembersFollow     // as a rule has only fields or members after that key
	ScoreBeforeMember // has a score before that last member

	// A subcommand inherits these from its container.
	Handshake    // is sent by client libraries on a new connection
	KeepsCaching // does not use up CLIENT CACHING
	Faultless    // is spared by faults and pauses, so that they can always be ended
	OnSentinel   // is known to a Sentinel too
	OnlySentinel // is known to no other server

	inherited = Handshake | KeepsCaching | Faultless | OnSentinel | OnlySentinel
)

// Categories is a set of ACL categories.
type Categories uint32

// The categories, in the order of categoryNames. The unexported ones follow from flags.
const (
	Keyspace Categories = 1 << iota
	readCategory
	writeCategory
	Set
	SortedSet
	List
	Hash
	String
	arrayCategory // which has no command here
	Bitmap
	HyperLogLog
	Geo
	Stream
	pubsubCategory
	adminCategory
	fastCategory
	slowCategory
	blockingCategory
	Dangerous
	Connection
	Transaction
	Scripting
)

var categoryNames = []string{
	"@keyspace", "@read", "@write", "@set", "@sortedset", "@list", "@hash", "@string", "@array", "@bitmap", "@hyperloglog", "@geo",
	"@stream", "@pubsub", "@admin", "@fast", "@slow", "@blocking", "@dangerous", "@connection", "@transaction", "@scripting",
}

// Names returns the categories as COMMAND gives them.
func (c Categories) Names() []string { return namesOf(c, categoryNames) }

// AllCategories has every category, and so matches every command.
const AllCategories = Scripting<<1 - 1

// CategoryNamed returns the category with a name such as "read", in any letter case, or 0.
func CategoryNamed(name string) Categories {
	if i := slices.Index(categoryNames, "@"+strings.ToLower(name)); i >= 0 {
		return 1 << i
	}
	return 0
}

func (r *Row) allCategories() Categories {
	categories := r.ACL
	for flag, implied := range impliedCategories {
		if r.Is(flag) {
			categories |= implied
		}
	}
	if r.Is(ReadOnly) && r.ACL&Scripting == 0 {
		categories |= readCategory
	}
	if !r.Is(Fast) {
		categories |= slowCategory
	}
	return categories
}

var impliedCategories = map[Flags]Categories{
	Write: writeCategory, Admin: adminCategory | Dangerous, PubSub: pubsubCategory, Fast: fastCategory, Blocking: blockingCategory,
}

// Tips tell cluster clients and proxies where to send a command, and what to make of its replies.
type Tips []string

const (
	varies       = "nondeterministic_output"
	unordered    = "nondeterministic_output_order"
	toAllShards  = "request_policy:all_shards"
	toAllNodes   = "request_policy:all_nodes"
	toKeysShards = "request_policy:multi_shard"
	toSpecial    = "request_policy:special"
	allSucceed   = "response_policy:all_succeeded"
	oneSucceeds  = "response_policy:one_succeeded"
	sumReplies   = "response_policy:agg_sum"
	leastReply   = "response_policy:agg_min"
	andReplies   = "response_policy:agg_logical_and"
	mergeSpecial = "response_policy:special"
)

// Is reports whether the command has any of the flags.
func (r *Row) Is(flags Flags) bool { return r.Flags&flags != 0 }

// Accepts reports whether the latest Redis takes the command with so many words.
func (r *Row) Accepts(words int) bool { return words == r.Arity || r.Arity < 0 && words >= -r.Arity }

// FlagNames returns the flags as COMMAND gives them.
func (r *Row) FlagNames() []string {
	names := namesOf(r.Flags, flagNames)
	if r.Keys.movable() {
		names = append(names, "movablekeys")
	}
	return names
}

// namesOf returns the names of the bits that are set.
func namesOf[Bits ~uint16 | ~uint32 | ~uint64](bits Bits, all []string) (names []string) {
	for i, name := range all {
		if bits&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}
