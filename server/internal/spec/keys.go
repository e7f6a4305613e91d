package spec

import (
	"slices"
	"strings"

	"github.com/sellby-dev/sellby/engine/number"
)

// KeyFlags say how a command uses a key.
type KeyFlags uint16

// Each key has one of the first four: it is read, read and written, overwritten or removed.
const (
	RO KeyFlags = 1 << iota
	RW
	OW
	RM
	Access // its data is returned
	Update
	Insert
	Delete
	NotKey // it is a channel, which is routed as a key is
	Incomplete
	VariableFlags // the options decide which of the flags apply
)

var keyFlagNames = []string{"RO", "RW", "OW", "RM", "access", "update", "insert", "delete", "not_key", "incomplete", "variable_flags"}

// Names returns the flags as COMMAND gives them.
func (f KeyFlags) Names() []string { return namesOf(f, keyFlagNames) }

// A KeySpec says where a run of keys is among a command's words, and how they are used.
type KeySpec struct {
	Flags KeyFlags
	// The run starts at Index, or after the first Keyword from there. With an Index of 0 that is not known.
	Index   int
	Keyword string
	// With Counted, it starts with the number of its keys. Otherwise Last is the offset of its last key,
	// or counts from the end if it is negative, and a Limit of 2 leaves it the first half of those words.
	Counted     bool
	Last, Limit int
	Step        int
}

// Keys are the specs of all a command's keys.
type Keys []KeySpec

func at(index int, flags KeyFlags) KeySpec { return span(index, index, 1, flags) }

// span runs from one position to another, which counts from the end if it is negative.
func span(first, last, step int, flags KeyFlags) KeySpec {
	if last > 0 {
		last -= first
	}
	return KeySpec{Flags: flags, Index: first, Last: last, Step: step}
}

func counted(index, step int, flags KeyFlags) KeySpec {
	return KeySpec{Flags: flags, Index: index, Counted: true, Step: step}
}

func after(keyword string, from int, flags KeyFlags) KeySpec {
	return KeySpec{Flags: flags, Index: from, Keyword: keyword, Step: 1}
}

func halfAfter(keyword string, from int, flags KeyFlags) KeySpec {
	return KeySpec{Flags: flags, Index: from, Keyword: keyword, Last: -1, Limit: 2, Step: 1}
}

func somewhere(flags KeyFlags) KeySpec { return KeySpec{Flags: flags} }

func (k KeySpec) fixedStart() bool { return k.Index > 0 && k.Keyword == "" }
func (k KeySpec) movable() bool    { return !k.fixedStart() || k.Counted }

func (keys Keys) movable() bool { return slices.ContainsFunc(keys, KeySpec.movable) }

func (keys Keys) first() int {
	switch {
	case len(keys) == 0 || !keys[0].fixedStart():
		return 0
	case keys[0].Counted:
		return keys[0].Index + 1
	}
	return keys[0].Index
}

// Range returns the keys at fixed positions as one run, which is all that clients were told before Redis 7.
func (keys Keys) Range() (first, last, step int) {
	for _, k := range keys {
		if k.movable() {
			continue
		}
		if first == 0 {
			first, step = k.Index, k.Step
		}
		last = k.Last
		if last >= 0 {
			last += k.Index
		}
	}
	return first, last, step
}

// AppendKeys appends the keys among words, which satisfy the command's arity.
func (r *Row) AppendKeys(dst, words []string) []string {
	for _, k := range r.Keys {
		if !k.fixedStart() {
			continue
		}
		first, last := k.bounds(words)
		for i := first; i <= last; i += k.Step {
			dst = append(dst, words[i])
		}
	}
	if r.FindKeys != nil {
		dst = r.FindKeys(dst, words)
	}
	return dst
}

// bounds returns the positions of the first and the last key. A bad count gives none.
func (k KeySpec) bounds(words []string) (first, last int) {
	switch {
	case k.Counted:
		n, ok := number.ParseInt(words[k.Index])
		if !ok || n < 0 || n > int64((len(words)-k.Index-1)/k.Step) {
			n = 0
		}
		return k.Index + 1, k.Index + int(n)*k.Step
	case k.Last < 0:
		return k.Index, len(words) + k.Last
	}
	return k.Index, k.Index + k.Last
}

// appendSortTarget appends the key after the last STORE.
func appendSortTarget(dst, words []string) []string {
	sources := len(dst)
	for i := 2; i+1 < len(words); i++ {
		switch strings.ToUpper(words[i]) {
		case "LIMIT":
			i += 2
		case "BY", "GET":
			i++
		case "STORE":
			i++
			dst = append(dst[:sources], words[i])
		}
	}
	return dst
}

// appendRadiusTargets appends the key after each STORE or STOREDIST.
func appendRadiusTargets(dst, words []string) []string {
	for i := 5; i+1 < len(words); i++ {
		if strings.EqualFold(words[i], "STORE") || strings.EqualFold(words[i], "STOREDIST") {
			i++
			dst = append(dst, words[i])
		}
	}
	return dst
}

// appendStreams appends the first half of the words after STREAMS.
func appendStreams(dst, words []string) []string {
	for i := 1; i < len(words); i++ {
		switch strings.ToUpper(words[i]) {
		case "GROUP":
			i += 2
		case "STREAMS":
			rest := words[i+1:]
			return append(dst, rest[:len(rest)/2]...)
		}
	}
	return dst
}
