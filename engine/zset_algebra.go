package engine

import (
	"iter"
	"math"
	"slices"

	"github.com/sellby-dev/sellby/engine/internal/zset"
)

// ErrInvalidWeight is the error of a weight that is NaN.
const ErrInvalidWeight Error = "ERR weight value is not a float"

// An Aggregate makes one score of the weighted scores that a member has in several sets.
type Aggregate uint8

// The aggregates. AggregateCount sums the weights, as if every score were 1.
const (
	AggregateSum Aggregate = iota
	AggregateMin
	AggregateMax
	AggregateCount
)

// A Weighting gives the scores in a union or an intersection. The zero Weighting sums them.
type Weighting struct {
	// Weights, unless empty, has for each key the factor of its scores.
	Weights   []float64
	Aggregate Aggregate
}

// ZUnion returns, in rank order, the members of any of the keys. Here and in [DB.ZInter]
// and [DB.ZDiff] a missing key is empty, and a plain set has the score 1 throughout.
func (db *DB) ZUnion(w Weighting, keys ...string) ([]Scored, error) {
	return db.combineSorted(scoredUnion, w, keys)
}

// ZInter returns, in rank order, the members of all of the keys.
func (db *DB) ZInter(w Weighting, keys ...string) ([]Scored, error) {
	return db.combineSorted(scoredIntersection, w, keys)
}

// ZDiff returns, in rank order, the members of the first key that no other has.
func (db *DB) ZDiff(keys ...string) ([]Scored, error) {
	return db.combineSorted(scoredDifference, Weighting{}, keys)
}

// ZUnionStore makes a key hold the result of [DB.ZUnion], with no TTL, and
// returns its size. An empty result deletes the key.
func (db *DB) ZUnionStore(to string, w Weighting, keys ...string) (int, error) {
	return db.storeCombined(to, scoredUnion, w, keys, "zunionstore")
}

// ZInterStore is [DB.ZUnionStore] for [DB.ZInter].
func (db *DB) ZInterStore(to string, w Weighting, keys ...string) (int, error) {
	return db.storeCombined(to, scoredIntersection, w, keys, "zinterstore")
}

// ZDiffStore is [DB.ZUnionStore] for [DB.ZDiff].
func (db *DB) ZDiffStore(to string, keys ...string) (int, error) {
	return db.storeCombined(to, scoredDifference, Weighting{}, keys, "zdiffstore")
}

// ZInterCard returns the size of [DB.ZInter]. It stops counting at limit, unless that is 0.
func (db *DB) ZInterCard(limit int, keys ...string) (n int, err error) {
	ks := db.lock()
	defer db.unlock()
	if limit < 0 {
		return 0, ErrNegativeLimit
	}
	operands, err := ks.operands(Weighting{}, keys)
	if len(operands) == 0 {
		return 0, err
	}
	for range commonEntries(operands, AggregateSum) {
		n++
		if n == limit {
			break
		}
	}
	return n, nil
}

func (db *DB) combineSorted(operation scoredOperation, w Weighting, keys []string) ([]Scored, error) {
	ks := db.lock()
	defer db.unlock()
	entries, err := ks.applyToSorted(operation, w, keys)
	zset.Sort(entries)
	members := results(db, &db.scratch().scored, len(entries))
	for _, e := range entries {
		members = append(members, db.scored(e))
	}
	return members, err
}

func (db *DB) storeCombined(to string, operation scoredOperation, w Weighting, keys []string, event string) (int, error) {
	ks := db.lock()
	defer db.unlock()
	if db.outOfMemory() {
		return 0, ErrOutOfMemory
	}
	entries, err := ks.applyToSorted(operation, w, keys)
	if err != nil {
		return 0, err
	}
	return ks.storeSorted(to, entries, event), nil
}

func (ks *space) applyToSorted(operation scoredOperation, w Weighting, keys []string) ([]zset.Entry, error) {
	operands, err := ks.operands(w, keys)
	if len(operands) == 0 {
		return nil, err
	}
	return operation(&ks.scratch.ranked, operands, w.Aggregate), nil
}

// A scorer is a sorted set, or a plain set seen as one.
type scorer interface {
	Len() int
	All() iter.Seq[zset.Entry]
	score(member string) (float64, bool)
}

func (z *sortedSet) score(member string) (float64, bool) {
	p, ok := z.Find(member)
	return p.Score, ok
}

type unscored struct{ *set }

func (u unscored) score(member string) (float64, bool) { return 1, u.has(member) }

func (u unscored) All() iter.Seq[zset.Entry] {
	return func(yield func(zset.Entry) bool) {
		u.members()(func(member string) bool { return yield(zset.Entry{Member: member, Score: 1}) })
	}
}

type operand struct {
	scorer
	weight float64
}

func (ks *space) operands(w Weighting, keys []string) ([]operand, error) {
	switch {
	case len(w.Weights) != 0 && len(w.Weights) != len(keys):
		return nil, ErrSyntax
	case slices.ContainsFunc(w.Weights, math.IsNaN):
		return nil, ErrInvalidWeight
	}
	operands := make([]operand, len(keys))
	for i, key := range keys {
		operands[i] = operand{&noMembers, 1}
		if len(w.Weights) > 0 {
			operands[i].weight = w.Weights[i]
		}
		it := ks.Inspect(key)
		if !it.Exists() {
			continue
		}
		ks.Use(it)
		switch c := ks.open(it).(type) {
		case *sortedSet:
			operands[i].scorer = c
		case *set:
			operands[i].scorer = unscored{c}
		default:
			return nil, ErrWrongType
		}
	}
	return operands, nil
}

func (a Aggregate) weigh(score, weight float64) float64 {
	if a == AggregateCount {
		return weight
	}
	return float64(score * weight) // the conversion forbids a fused multiply-add
}

func (a Aggregate) fold(total, next float64) float64 {
	switch {
	case a == AggregateSum || a == AggregateCount:
		return zeroIfNaN(total + next)
	case a == AggregateMin && next < total || a == AggregateMax && next > total:
		return next
	}
	return total
}

func zeroIfNaN(score float64) float64 {
	if math.IsNaN(score) {
		return 0
	}
	return score
}

// A scoredOperation gathers the result in a buffer, in any order, for at least one operand.
type scoredOperation func(*buffer[zset.Entry], []operand, Aggregate) []zset.Entry

// smallestFirst is also the order in which Redis adds scores up, on which the rounding depends.
func smallestFirst(operands []operand) {
	slices.SortStableFunc(operands, func(a, b operand) int { return a.Len() - b.Len() })
}

func scoredUnion(b *buffer[zset.Entry], operands []operand, a Aggregate) []zset.Entry {
	smallestFirst(operands)
	// Nothing comes after the largest operand, so its members need no place in the map.
	others, largest, most := operands[:len(operands)-1], operands[len(operands)-1], 0
	for _, o := range others {
		most = min(most+o.Len(), 2*largest.Len()) // only a guess, if many overlap
	}
	entries, places := b.take(most+largest.Len()), make(map[string]int, most)
	for i, o := range operands {
		for e := range o.All() {
			e.Score = zeroIfNaN(a.weigh(e.Score, o.weight))
			if place, seen := places[e.Member]; seen {
				entries[place].Score = a.fold(entries[place].Score, e.Score)
				continue
			}
			if i < len(others) {
				places[e.Member] = len(entries)
			}
			entries = append(entries, e)
		}
	}
	return entries
}

func scoredIntersection(b *buffer[zset.Entry], operands []operand, a Aggregate) []zset.Entry {
	common := commonEntries(operands, a)
	return slices.AppendSeq(b.take(operands[0].Len()), common)
}

// commonEntries puts the smallest operand first.
func commonEntries(operands []operand, a Aggregate) iter.Seq[zset.Entry] {
	smallestFirst(operands)
	return func(yield func(zset.Entry) bool) {
	members:
		for e := range operands[0].All() {
			e.Score = zeroIfNaN(a.weigh(e.Score, operands[0].weight))
			for _, o := range operands[1:] {
				score, ok := o.score(e.Member)
				if !ok {
					continue members
				}
				e.Score = a.fold(e.Score, a.weigh(score, o.weight))
			}
			if !yield(e) {
				return
			}
		}
	}
}

func scoredDifference(b *buffer[zset.Entry], operands []operand, _ Aggregate) []zset.Entry {
	// Each operand costs the lesser of its size and the first one's.
	first, dropped := operands[0], map[string]bool{}
	var larger []operand
	for _, o := range operands[1:] {
		if o.Len()*4 > first.Len() {
			larger = append(larger, o)
			continue
		}
		for e := range o.All() {
			dropped[e.Member] = true
		}
	}
	entries := b.take(first.Len())
	for e := range first.All() {
		has := func(o operand) bool {
			_, ok := o.score(e.Member)
			return ok
		}
		if !dropped[e.Member] && !slices.ContainsFunc(larger, has) {
			entries = append(entries, e)
		}
	}
	return entries
}
