package audit

import (
	"math"
	"slices"
)

// A tally sums up the keys of one pattern.
type tally struct {
	// mergedInto is set once the pattern has been folded into a wider one.
	mergedInto *tally
	pattern    string // known at the end

	keys, bytes             int64
	noExpiry, noExpiryBytes int64
	expiringFields          int64
	fieldsUnseen            bool  // of some hash that has no TTL of its own
	shortest, longest       int64 // TTLs in milliseconds
	types                   []typeCount
	databases               []int
	suspects                [len(suspectKinds)]int64
}

type typeCount struct {
	name string
	keys int64
}

func newTally() *tally { return &tally{shortest: math.MaxInt64} }

// current returns the tally that now counts this one's keys.
func (t *tally) current() *tally {
	for t.mergedInto != nil {
		t = t.mergedInto
	}
	return t
}

func (t *tally) countType(name string, keys int64) {
	for i := range t.types {
		if t.types[i].name == name {
			t.types[i].keys += keys
			return
		}
	}
	t.types = append(t.types, typeCount{name, keys})
}

func (t *tally) noteDatabase(db int) {
	if !slices.Contains(t.databases, db) {
		t.databases = append(t.databases, db)
	}
}

// absorb returns the tally that counts the keys of both. Either may be nil.
func (t *tally) absorb(other *tally) *tally {
	if t == nil {
		return other
	}
	if other == nil {
		return t
	}
	other.mergedInto = t
	t.keys += other.keys
	t.bytes += other.bytes
	t.noExpiry += other.noExpiry
	t.noExpiryBytes += other.noExpiryBytes
	t.expiringFields += other.expiringFields
	t.fieldsUnseen = t.fieldsUnseen || other.fieldsUnseen
	t.shortest, t.longest = min(t.shortest, other.shortest), max(t.longest, other.longest)
	for _, c := range other.types {
		t.countType(c.name, c.keys)
	}
	for _, db := range other.databases {
		t.noteDatabase(db)
	}
	for i, keys := range other.suspects {
		t.suspects[i] += keys
	}
	return t
}
