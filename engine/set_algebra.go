package engine

import (
	"cmp"
	"iter"
	"slices"

	"github.com/sellby-dev/sellby/engine/internal/intset"
	"github.com/sellby-dev/sellby/engine/internal/keyspace"
)

// ErrNegativeLimit is the error of a limit below zero on the size of an intersection.
const ErrNegativeLimit Error = "ERR LIMIT can't be negative"

// SInter returns the members that all of the sets have. A missing key is an empty set.
func (db *DB) SInter(keys ...string) ([]string, error) { return db.combineSets(commonMembers, keys) }

// SUnion returns the members that any of the sets has.
func (db *DB) SUnion(keys ...string) ([]string, error) { return db.combineSets(distinctMembers, keys) }

// SDiff returns the members of the first set that none of the others has.
func (db *DB) SDiff(keys ...string) ([]string, error) { return db.combineSets(ownMembers, keys) }

// SInterStore makes a key hold the result of [DB.SInter], with no TTL, and
// returns its size. An empty result deletes the key.
func (db *DB) SInterStore(to string, keys ...string) (int, error) {
	return db.storeSets(to, commonMembers, keys, "sinterstore")
}

// SUnionStore is [DB.SInterStore] for [DB.SUnion].
func (db *DB) SUnionStore(to string, keys ...string) (int, error) {
	return db.storeSets(to, everyMember, keys, "sunionstore")
}

// SDiffStore is [DB.SInterStore] for [DB.SDiff].
func (db *DB) SDiffStore(to string, keys ...string) (int, error) {
	return db.storeSets(to, ownMembers, keys, "sdiffstore")
}

// SInterCard returns the size of the result of [DB.SInter]. It stops counting at a limit other than 0.
func (db *DB) SInterCard(limit int, keys ...string) (n int, err error) {
	ks := db.lock()
	defer db.unlock()
	if limit < 0 {
		return 0, ErrNegativeLimit
	}
	sets, err := ks.readSets(keys)
	if err != nil {
		return 0, err
	}
	for range commonMembers(sets) {
		n++
		if n == limit {
			break
		}
	}
	return n, nil
}

// A setOperation combines one or more sets, of which any may be nil.
type setOperation func([]*set) iter.Seq[string]

// readSets returns the operands of a setOperation. No keys stand for one missing set.
func (ks *space) readSets(keys []string) (sets []*set, err error) {
	sets = make([]*set, max(1, len(keys)))
	for i, key := range keys {
		sets[i], err = reading[*set](ks, key)
		if err != nil {
			return nil, err
		}
	}
	return sets, nil
}

func bySize(a, b *set) int { return cmp.Compare(a.Len(), b.Len()) }

func (db *DB) combineSets(operation setOperation, keys []string) ([]string, error) {
	ks := db.lock()
	defer db.unlock()
	sets, err := ks.readSets(keys)
	if err != nil {
		return nil, err
	}
	smallest := slices.MinFunc(sets, bySize).Len()
	if !db.lends() { // the caller would keep the spare room
		smallest = min(smallest, 16)
	}
	return db.collect(operation(sets), 2*smallest), nil
}

func (db *DB) storeSets(to string, operation setOperation, keys []string, event string) (int, error) {
	ks := db.lock()
	defer db.unlock()
	if db.outOfMemory() {
		return 0, ErrOutOfMemory
	}
	sets, err := ks.readSets(keys)
	if err != nil {
		return 0, err
	}
	result := setOf(operation(sets), ks.Encodings())
	ks.store(to, result, event)
	return result.Len(), nil
}

func setOf(members iter.Seq[string], limits *keyspace.Encodings) *set {
	s := new(set)
	for member := range members {
		s.add(member, limits)
	}
	return s
}

// everyMember yields each member, and may repeat it for each set that has it.
func everyMember(sets []*set) iter.Seq[string] {
	if members, ok := mergeIntegers(sets, intset.Union); ok {
		return members
	}
	return func(yield func(string) bool) {
		for _, s := range sets {
			for member := range s.members() {
				if !yield(member) {
					return
				}
			}
		}
	}
}

// mergeIntegers is a setOperation on a few sorted sets of integers, if that is what they are.
func mergeIntegers(sets []*set, merge func(a, b intset.Set) intset.Set) (_ iter.Seq[string], ok bool) {
	if len(sets) > fewSets || slices.ContainsFunc(sets, func(s *set) bool { return s == nil || len(s.ints) == 0 }) {
		return nil, false
	}
	merged := sets[0].ints
	for _, s := range sets[1:] {
		merged = merge(merged, s.ints)
	}
	return decimals(merged), true
}

// With more sets than this, going through the earlier ones again for each would take quadratic time.
const fewSets = 4

func distinctMembers(sets []*set) iter.Seq[string] {
	if members, ok := mergeIntegers(sets, intset.Union); ok {
		return members
	}
	// A union of integers must come sorted.
	if len(sets) > fewSets || sets[0] == nil || len(sets[0].ints) > 0 {
		return setOf(everyMember(sets), &keyspace.DefaultEncodings).members()
	}
	return func(yield func(string) bool) {
		for i, s := range sets {
			for member := range sift(s, sets[:i], false) {
				if !yield(member) {
					return
				}
			}
		}
	}
}

func commonMembers(sets []*set) iter.Seq[string] {
	slices.SortStableFunc(sets, bySize)
	if sets[0].Len() > 32 { // or looking each up is quicker
		if members, ok := mergeIntegers(sets, intset.Intersection); ok {
			return members
		}
	}
	return sift(sets[0], sets[1:], true)
}

func ownMembers(sets []*set) iter.Seq[string] {
	first, others, total := sets[0], sets[1:], 0
	for _, s := range others {
		total += s.Len()
	}
	// Asking each of many small sets about each member would take quadratic time.
	if first.Len()*len(others) > 2*(first.Len()+total) {
		others = []*set{setOf(everyMember(others), &keyspace.DefaultEncodings)}
	}
	return sift(first, others, false)
}

// sift yields the members of s that are in all of the others, or in none.
func sift(s *set, others []*set, in bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		for member := range s.members() {
			if !slices.ContainsFunc(others, func(other *set) bool { return other.has(member) != in }) && !yield(member) {
				return
			}
		}
	}
}
