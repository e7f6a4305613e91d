package engine

import (
	"slices"

	"github.com/sellby-dev/sellby/engine/internal/dict"
)

// SCard returns the number of members of a set, or 0.
func (db *DB) SCard(key string) (int, error) {
	ks := db.lock()
	defer db.unlock()
	s, err := reading[*set](ks, key)
	return s.Len(), err
}

// SIsMember reports whether a set has a member.
func (db *DB) SIsMember(key, member string) (bool, error) {
	ks := db.lock()
	defer db.unlock()
	s, err := reading[*set](ks, key)
	return s.has(member), err
}

// SMIsMember is [DB.SIsMember] for several members, in the order asked for.
func (db *DB) SMIsMember(key string, members ...string) ([]bool, error) {
	ks := db.lock()
	defer db.unlock()
	s, err := reading[*set](ks, key)
	if err != nil {
		return nil, err
	}
	found := results(db, &db.scratch().flags, len(members))
	for _, member := range members {
		found = append(found, s.has(member))
	}
	return found, nil
}

// SMembers returns every member of a set. A small set of integers is sorted,
// and any other small set keeps the order of insertion.
func (db *DB) SMembers(key string) ([]string, error) {
	ks := db.lock()
	defer db.unlock()
	s, err := reading[*set](ks, key)
	return db.collect(s.members(), s.Len()), err
}

// SScan is [DB.Scan] over the members of a set. A small set is returned whole.
func (db *DB) SScan(key string, cursor uint64, options ScanOptions) (members []string, next uint64, err error) {
	ks := db.lock()
	defer db.unlock()
	s, err := reading[*set](ks, key)
	if s == nil || s.large == nil {
		members = db.collect(s.members(), s.Len())
	} else {
		members = results(db, &db.scratch().strings, min(s.Len(), options.count()))
		next = s.large.Scan(s.epoch.place(cursor), options.countIn(s.form == formHashtable), func(f dict.Field) {
			members = append(members, db.result(s.large.Name(f)))
		})
		next = s.epoch.cursor(next)
	}
	return slices.DeleteFunc(members, func(member string) bool { return !options.matches(member) }), next, err
}

// SRandMember returns up to count distinct members at random, or for a negative
// count exactly -count that may repeat, at most [MaxRandomDraws].
func (db *DB) SRandMember(key string, count int) ([]string, error) {
	ks := db.lock()
	defer db.unlock()
	s, err := reading[*set](ks, key)
	if s == nil {
		return nil, err
	}
	members, err := s.draw(ks.Rand(), count)
	return db.resultsOf(members), err
}
