package engine

import (
	"math"
	"slices"

	"github.com/sellby-dev/sellby/engine/internal/zset"
)

// ErrInvalidScoreBound is the error of a bound that is NaN.
const ErrInvalidScoreBound Error = "ERR min or max is not a float"

// A ScoreBound is one end of a range of scores. It may be infinite.
type ScoreBound struct {
	Score     float64
	Exclusive bool
}

// A LexBound is one end of a range of members.
type LexBound struct {
	Member    string
	Exclusive bool
	infinity  int8
}

// LexMin is before every member, and LexMax after every one.
var (
	LexMin = LexBound{infinity: -1}
	LexMax = LexBound{infinity: +1}
)

// A Range selects neighbouring members of a sorted set. Make one with [ByRank], [ByScore] or [ByLex].
type Range struct {
	by          rangeKind
	start, stop int
	scores      [2]ScoreBound
	members     [2]LexBound

	order         Order
	limited       bool
	offset, count int
}

type rangeKind uint8

const (
	byRank rangeKind = iota
	byScore
	byLex
)

// ByRank selects the ranks from start to stop inclusive. A negative rank counts from the end.
func ByRank(start, stop int) Range { return Range{start: start, stop: stop} }

// ByScore selects the members whose scores are between two bounds.
func ByScore(low, high ScoreBound) Range {
	return Range{by: byScore, scores: [2]ScoreBound{low, high}}
}

// ByLex selects the members whose bytes are between two bounds. Unless all
// members of the set have one score, the result is not specified.
func ByLex(low, high LexBound) Range { return Range{by: byLex, members: [2]LexBound{low, high}} }

// In returns the range in an order, in which ranks and a limit then count. The low bound stays the low one.
func (r Range) In(order Order) Range {
	r.order = order
	return r
}

// Limit passes over offset members and keeps at most count. A negative count
// keeps them all, and a negative offset none.
func (r Range) Limit(offset, count int) Range {
	r.limited, r.offset, r.count = true, offset, count
	return r
}

// ranks resolves a range to the ascending ranks from up to but not including to.
func (r *Range) ranks(z *sortedSet) (from, to int, err error) {
	switch r.by {
	case byRank:
		index, n := span(r.start, r.stop, z.Len())
		from = index
		if r.order == Descending {
			from = z.Len() - index - n
		}
		to = from + n
	case byScore:
		low, high := r.scores[0], r.scores[1]
		if math.IsNaN(low.Score) || math.IsNaN(high.Score) {
			return 0, 0, ErrInvalidScoreBound
		}
		from, to = z.belowScore(low.Score, low.Exclusive), z.belowScore(high.Score, !high.Exclusive)
	case byLex:
		low, high := r.members[0], r.members[1]
		from, to = z.belowMember(low, low.Exclusive), z.belowMember(high, !high.Exclusive)
	}
	if from >= to || r.offset < 0 || r.offset >= to-from {
		return 0, 0, nil
	}
	n := to - from - r.offset
	if r.limited && r.count >= 0 {
		n = min(n, r.count)
	}
	if r.order == Descending {
		return to - r.offset - n, to - r.offset, nil
	}
	return from + r.offset, from + r.offset + n, nil
}

// belowScore counts the members with a lower score.
func (z *sortedSet) belowScore(score float64, orEqual bool) int {
	switch {
	case !orEqual:
		return z.Below(score)
	case math.IsInf(score, 1):
		return z.Len()
	}
	return z.Below(math.Nextafter(score, math.Inf(1)))
}

// belowMember counts the members before a bound.
func (z *sortedSet) belowMember(b LexBound, orEqual bool) int {
	if b.infinity != 0 {
		return max(0, int(b.infinity)*z.Len())
	}
	return z.Search(func(e zset.Entry) bool { return e.Member < b.Member || orEqual && e.Member == b.Member })
}

// readRange returns a sorted set and the ranks of a range in it, which are none after an error.
func (ks *space) readRange(key string, r *Range) (z *sortedSet, from, to int, err error) {
	if z, err = ks.readSorted(key); err == nil {
		from, to, err = r.ranks(z)
	}
	return z, from, to, err
}

// ZCount returns the number of members in a range, in logarithmic time.
func (db *DB) ZCount(key string, r Range) (int, error) {
	ks := db.lock()
	defer db.unlock()
	_, from, to, err := ks.readRange(key, &r)
	return to - from, err
}

// ZRange returns the members in a range.
func (db *DB) ZRange(key string, r Range) ([]Scored, error) {
	ks := db.lock()
	defer db.unlock()
	z, from, to, err := ks.readRange(key, &r)
	return db.scoredRange(z, from, to, r.order), err
}

// ZRangeStore makes a key hold the result of [DB.ZRange], with no TTL, and
// returns its size. An empty result deletes the key.
func (db *DB) ZRangeStore(target, key string, r Range) (int, error) {
	ks := db.lock()
	defer db.unlock()
	if db.outOfMemory() {
		return 0, ErrOutOfMemory
	}
	z, from, to, err := ks.readRange(key, &r)
	if err != nil {
		return 0, err
	}
	entries := slices.AppendSeq(make([]zset.Entry, 0, to-from), z.Range(from, to))
	if r.by != byRank || len(entries) <= ks.sortedLimits().Entries { // Redis starts packed unless it knows that they are too many
		zset.PackFirst(entries, r.order == Descending, ks.sortedLimits())
	}
	return ks.storeSorted(target, entries, "zrangestore"), nil
}

func (ks *space) storeSorted(key string, entries []zset.Entry, event string) int {
	ks.store(key, &sortedSet{Set: zset.Of(entries, ks.sortedLimits())}, event)
	return len(entries)
}

var removalEvents = [...]string{byRank: "zremrangebyrank", byScore: "zremrangebyscore", byLex: "zremrangebylex"}

// ZRemRange removes the members in a range, and the key with the last of them. It returns how many there were.
func (db *DB) ZRemRange(key string, r Range) (int, error) {
	ks := db.lock()
	defer db.unlock()
	z, it, err := writing[*sortedSet](ks, key)
	if z == nil {
		return 0, err
	}
	from, to, err := r.ranks(z)
	if from < to {
		z.DeleteRange(from, to)
		ks.changed(it, removalEvents[r.by])
	}
	return to - from, err
}
