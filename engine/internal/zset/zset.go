// Package zset holds the members of a sorted set.
//
// A small Set is one packed run of bytes in rank order. A large one is a B+tree
// whose leaves are such runs, with an index from each member to its leaf.
package zset

import (
	"iter"
	"slices"

	"github.com/sellby-dev/sellby/engine/internal/room"
)

// Limits are the most members and the longest member of a packed Set. They are those
// of a listpack in Redis, past which its behaviour changes in small ways.
type Limits struct{ Entries, Member int }

// An Entry is a member with its score, which is never NaN. A member that a Set
// returns is borrowed: it holds until the Set changes, and must not be passed to a change.
type Entry struct {
	Member string
	Score  float64
}

// follows reports whether e ranks after the other.
func (e Entry) follows(other Entry) bool {
	return e.Score > other.Score || e.Score == other.Score && e.Member > other.Member
}

func (l Limits) tooLong(e Entry) bool { return len(e.Member) > l.Member }

// packable drops the sign of a zero score, as Redis does in a listpack.
func (e Entry) packable() Entry {
	if e.Score == 0 {
		e.Score = 0
	}
	return e
}

// PackFirst gives entries the scores that adding them one by one to a new Set would, from either end.
func PackFirst(entries []Entry, backward bool, limits Limits) {
	for i := range min(len(entries), limits.Entries) {
		if backward {
			i = len(entries) - 1 - i
		}
		if limits.tooLong(entries[i]) {
			return
		}
		entries[i] = entries[i].packable()
	}
}

// Sort puts entries in rank order: by score, and then by member.
func Sort(entries []Entry) {
	slices.SortFunc(entries, func(a, b Entry) int {
		switch {
		case a.follows(b):
			return 1
		case b.follows(a):
			return -1
		}
		return 0
	})
}

// A Set keeps entries in rank order. The zero Set is empty.
type Set struct {
	packed run
	large  *tree
	count  int
	// outgrown is set once Redis would have left its listpack, which it never returns to.
	outgrown bool
}

// A Place is where a member was found. It holds until the Set changes.
type Place struct {
	Score float64
	leaf  *node
	spot
}

// Of returns a Set of distinct members, which it sorts in place.
func Of(entries []Entry, limits Limits) Set {
	Sort(entries)
	s := Set{count: len(entries)}
	if s.count > limits.Entries || slices.ContainsFunc(entries, limits.tooLong) {
		s.large, s.outgrown = newTree(slices.Values(entries), s.count), true
		return s
	}
	size := 0
	for _, e := range entries {
		size += e.size()
	}
	s.packed = s.packed.withRoom(size)
	for _, e := range entries {
		s.packed = s.packed.insert(len(s.packed), e.packable())
	}
	return s
}

// Len returns the number of members.
func (s *Set) Len() int { return s.count }

// Outgrown reports whether the Set has ever been past its limits.
func (s *Set) Outgrown() bool { return s.outgrown }

// Find returns the place of a member.
func (s *Set) Find(member string) (p Place, ok bool) {
	if s.large != nil {
		return s.large.find(member)
	}
	p.spot, p.Score, ok = s.packed.find(member)
	return p, ok
}

// Rank returns the number of members before a place.
func (s *Set) Rank(p Place) int {
	if s.large != nil {
		return p.leaf.rank() + p.index
	}
	return p.index
}

// Search returns the rank of the first entry that is not before, or Len. The
// entries that are before must be the first ones.
func (s *Set) Search(before func(Entry) bool) int {
	if s.large != nil {
		leaf := s.large.warm(s.large.root.leafFor(before))
		return leaf.rank() + leaf.run.seek(before).index
	}
	return s.packed.seek(before).index
}

// Below returns the number of entries with a lower score. It is faster than Search.
func (s *Set) Below(score float64) int {
	least := Entry{Score: score}
	if s.large == nil {
		return s.packed.spotFor(least).index
	}
	leaf := s.large.leafFor(least)
	return leaf.rank() + leaf.run.spotFor(least).index
}

// Add copies in a member that is not in the Set.
func (s *Set) Add(e Entry, limits Limits) {
	if s.count >= limits.Entries || limits.tooLong(e) {
		s.Outgrow()
	}
	if s.outgrown && s.large == nil && !room.IsSmall(s.count/2, (len(s.packed)+len(e.Member))/2) {
		s.large, s.packed = newTree(s.All(), s.count), nil
	}
	s.add(e)
}

func (s *Set) add(e Entry) {
	s.count++
	if !s.outgrown {
		e = e.packable()
	}
	if s.large != nil {
		s.large.add(e)
	} else {
		s.packed = s.packed.insert(s.packed.spotFor(e).at, e)
	}
}

// Outgrow makes the Set behave as one that has been past its limits.
func (s *Set) Outgrow() { s.outgrown = true }

// Update gives the member at a place, which e names again, the score of e.
func (s *Set) Update(p Place, e Entry) {
	if s.large != nil {
		s.large.insert(e, s.large.take(p))
		return
	}
	s.Delete(p)
	s.add(e)
}

// Delete removes the member at a place.
func (s *Set) Delete(p Place) {
	s.count--
	if s.large != nil {
		s.large.delete(p)
	} else {
		s.packed = s.packed.delete(p.at)
	}
}

// DeleteRange removes the ranks that Range yields.
func (s *Set) DeleteRange(from, to int) {
	switch {
	case to-from == s.count:
		*s = Set{}
	case s.large != nil:
		for rank := to - 1; rank >= from; rank-- {
			leaf, index := s.large.root.leafAt(rank)
			s.Delete(Place{leaf: leaf, spot: leaf.run.nth(index)})
		}
	default:
		s.packed = slices.Delete(s.packed, s.packed.nth(from).at, s.packed.nth(to).at).trimmed()
		s.count -= to - from
	}
}

// Range yields the ranks from up to but not including to, where 0 <= from <= to <= Len.
func (s *Set) Range(from, to int) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		if s.large != nil {
			s.large.root.walk(from, to, yield)
		} else {
			s.packed.walk(from, to-from, yield)
		}
	}
}

// Between yields the entries with a score from low up to but not including high.
func (s *Set) Between(low, high float64) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		if s.large != nil {
			s.large.root.walkScores(low, high, yield)
		} else {
			s.packed.walkScores(low, high, yield)
		}
	}
}

// All yields every entry in rank order.
func (s *Set) All() iter.Seq[Entry] { return s.Range(0, s.count) }

// At returns the entry with a rank.
func (s *Set) At(rank int) Entry {
	r := s.packed
	if s.large != nil {
		var leaf *node
		leaf, rank = s.large.root.leafAt(rank)
		r = s.large.warm(leaf).run
	}
	e, _ := r.entry(r.nth(rank).at)
	return e
}

// Scan visits up to count entries from a cursor, and returns the cursor to go
// on from, or 0 at the end. A member that is present for a whole scan is visited
// exactly once, even if its score changes. A packed Set is visited whole, as Redis does it.
func (s *Set) Scan(cursor uint64, count int, visit func(Entry)) uint64 {
	if s.large != nil {
		return s.large.scan(cursor, count, visit)
	}
	for e := range s.All() {
		visit(e)
	}
	return 0
}

// Clone returns an independent copy.
func (s *Set) Clone() Set {
	if s.large == nil {
		return Set{packed: s.packed.withRoom(len(s.packed)), count: s.count, outgrown: s.outgrown}
	}
	return Set{large: newTree(s.All(), s.count), count: s.count, outgrown: true}
}

// Preload loads the start of a packed Set into the cache. The result means nothing.
func (s *Set) Preload() byte { return s.packed.warm() }
