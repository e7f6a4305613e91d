package engine

import (
	"math"
	"slices"
	"strings"

	"github.com/sellby-dev/sellby/engine/internal/zset"
)

// The errors of setting scores.
const (
	ErrScoreNaN         Error = "ERR resulting score is not a number (NaN)"
	ErrScoreNXWithXX    Error = "ERR XX and NX options at the same time are not compatible"
	ErrScoreComparisons Error = "ERR GT, LT, and/or NX options at the same time are not compatible"
)

// ValidateForScores is [Condition.Validate] in the words of ZADD.
func (c Condition) ValidateForScores() error {
	switch {
	case c&(NX|XX) == NX|XX:
		return ErrScoreNXWithXX
	case c.Validate() != nil:
		return ErrScoreComparisons
	}
	return nil
}

// A scoreChange is what a write did to one member.
type scoreChange uint8

const (
	scoreRefused scoreChange = iota
	scoreSame
	scoreUpdated
	scoreAdded
)

// put gives a member a score, or with increment adds to it, and returns the score that results.
func (z *sortedSet) put(e zset.Entry, c Condition, increment bool, limits zset.Limits) (float64, scoreChange) {
	old, exists := z.Find(e.Member)
	switch {
	case exists && c&NX != 0 || !exists && c&XX != 0:
		return 0, scoreRefused
	case !exists:
		z.Add(e, limits)
		return e.Score, scoreAdded
	case increment:
		e.Score += old.Score
	}
	switch {
	case math.IsNaN(e.Score) || c&GT != 0 && e.Score <= old.Score || c&LT != 0 && e.Score >= old.Score:
		return e.Score, scoreRefused
	case e.Score == old.Score:
		return e.Score, scoreSame
	}
	z.Update(old, e)
	return e.Score, scoreUpdated
}

// scoring returns a sorted set for putting members in. A missing key is made, or is nil if nothing would be added.
func (ks *space) scoring(key string, c Condition, members ...Scored) (*sortedSet, item, error) {
	switch err := c.ValidateForScores(); {
	case err != nil:
		return nil, item{}, err
	case slices.ContainsFunc(members, func(m Scored) bool { return math.IsNaN(m.Score) }):
		return nil, item{}, ErrNotFloat
	case c&XX != 0 || len(members) == 0:
		return writing[*sortedSet](ks, key)
	}
	return creating[*sortedSet](ks, key)
}

// ZAdd sets the scores of members, keeping the key's TTL. It returns how many were new.
func (db *DB) ZAdd(key string, members ...Scored) (int, error) {
	added, _, err := db.ZAddIf(key, Always, members...)
	return added, err
}

// ZAddIf is [DB.ZAdd] for each member that meets a condition: [NX] only adds, [XX] only updates,
// and [GT] and [LT] update only to a greater or a lesser score. It also returns how many got another score.
func (db *DB) ZAddIf(key string, c Condition, members ...Scored) (added, updated int, err error) {
	ks := db.lock()
	defer db.unlock()
	if db.outOfMemory() {
		return 0, 0, ErrOutOfMemory
	}
	z, it, err := ks.scoring(key, c, members...)
	if z == nil {
		return 0, 0, err
	}
	limits := ks.sortedLimits()
	if len(members) > limits.Entries { // as in Redis
		z.Outgrow()
	}
	for _, m := range members {
		switch _, change := z.put(zset.Entry(m), c, false, limits); change {
		case scoreAdded:
			added++
		case scoreUpdated:
			updated++
		}
	}
	if added+updated > 0 {
		ks.changed(it, "zadd")
	}
	return added, updated, nil
}

// ZIncrBy adds to a member's score, keeping the key's TTL, and returns the sum. A missing member counts as 0.
func (db *DB) ZIncrBy(key, member string, by float64) (float64, error) {
	return db.ZIncrByIf(key, Always, member, by)
}

// ZIncrByIf is [DB.ZIncrBy] under a condition of [DB.ZAddIf]. It returns [ErrNotFound] if that is not met.
func (db *DB) ZIncrByIf(key string, c Condition, member string, by float64) (float64, error) {
	ks := db.lock()
	defer db.unlock()
	if db.outOfMemory() {
		return 0, ErrOutOfMemory
	}
	z, it, err := ks.scoring(key, c, Scored{member, by})
	if z == nil {
		return 0, orNotFound(err)
	}
	sum, change := z.put(zset.Entry{Member: member, Score: by}, c, true, ks.sortedLimits())
	switch {
	case math.IsNaN(sum):
		return 0, ErrScoreNaN
	case change == scoreRefused:
		return 0, ErrNotFound
	case change != scoreSame:
		ks.changed(it, "zincr")
	}
	return sum, nil
}

// ZRem removes members, and the key with the last of them. It returns how many existed.
func (db *DB) ZRem(key string, members ...string) (int, error) {
	ks := db.lock()
	defer db.unlock()
	z, it, err := writing[*sortedSet](ks, key)
	if z == nil {
		return 0, err
	}
	return ks.changeMembers(it, members, z.remove, "zrem"), nil
}

func (z *sortedSet) remove(member string) bool {
	p, found := z.Find(member)
	if found {
		z.Delete(p)
	}
	return found
}

// ZPop removes and returns up to count members that come first in an order, and the key with the last of them.
func (db *DB) ZPop(key string, order Order, count int) ([]Scored, error) {
	_, members, err := db.ZMPop(order, count, key)
	if err == ErrNotFound {
		err = nil
	}
	return members, err
}

// ZMPop is [DB.ZPop] on the first of the keys that exists, which it returns, or [ErrNotFound].
func (db *DB) ZMPop(order Order, count int, keys ...string) (key string, members []Scored, err error) {
	ks := db.lock()
	defer db.unlock()
	if count < 0 {
		return "", nil, ErrNegativeCount
	}
	for _, key := range keys {
		z, it, err := writing[*sortedSet](ks, key)
		if err != nil {
			return "", nil, err
		}
		if z != nil {
			return key, db.popScored(ks, z, it, order, min(count, z.Len())), nil
		}
	}
	return "", nil, ErrNotFound
}

func (db *DB) popScored(ks *space, z *sortedSet, it item, order Order, count int) []Scored {
	if count == 0 {
		return nil
	}
	from, event := 0, "zpopmin"
	if order == Descending {
		from, event = z.Len()-count, "zpopmax"
	}
	members := db.scoredRange(z, from, from+count, order)
	if db.lends() { // what is lent would be overwritten by the members that stay
		for i := range members {
			members[i].Member = strings.Clone(members[i].Member)
		}
	}
	z.DeleteRange(from, from+count)
	ks.changed(it, event)
	return members
}
