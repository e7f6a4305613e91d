package engine

import (
	"slices"
	"unsafe"

	"github.com/sellby-dev/sellby/engine/internal/keyspace"
	"github.com/sellby-dev/sellby/engine/internal/zset"
)

// A Scored is a member of a sorted set with its score.
type Scored struct {
	Member string
	Score  float64
}

// A Score is one that may be missing.
type Score struct {
	Value  float64
	Exists bool
}

// An Order is a direction through a sorted set, which ranks its members by score and then by their bytes.
type Order bool

// The orders.
const (
	Ascending  Order = false
	Descending Order = true
)

type sortedSet struct {
	zset.Set
	epoch epoch
}

func (*sortedSet) Tag() uint8             { return TypeSortedSet.tag() }
func (z *sortedSet) clone() collection    { return &sortedSet{Set: z.Clone()} }
func (z *sortedSet) Size() int            { return int(unsafe.Sizeof(*z)) + z.Set.Size() }
func (z *sortedSet) Shrink()              { z.epoch.advanceIf(z.Set.Shrink()) }
func (z *sortedSet) Unpack(packed string) { z.Set.Unpack(z.epoch.unpack(packed)) }

func (z *sortedSet) Pack(dst []byte) ([]byte, bool) {
	dst, ok := z.Set.Pack(dst, keyspace.MaxPacked)
	return z.epoch.pack(dst), ok
}

func (z *sortedSet) Clear() {
	z.Set.Clear()
	z.epoch = 0
}

func (z *sortedSet) encoding(*keyspace.Encodings) string {
	if z.Outgrown() {
		return "skiplist"
	}
	return "listpack"
}

// PrefetchMembers implements [keyspace.MemberPrefetcher].
func (z *sortedSet) PrefetchMembers(members []string, scores []float64) { z.Prefetch(members, scores) }

// appendRange appends the n members from a rank.
func (z *sortedSet) appendRange(dst []string, rank, n int) []string {
	for e := range z.Range(rank, rank+n) {
		dst = append(dst, e.Member)
	}
	return dst
}

func (ks *space) sortedLimits() zset.Limits {
	return zset.Limits{Entries: ks.Encodings().SortedSetEntries, Member: ks.Encodings().SortedSetValue}
}

// noMembers stands for a missing key, and is never changed.
var noMembers sortedSet

// readSorted returns a sorted set for reading. That of a missing or wrong key is empty.
func (ks *space) readSorted(key string) (*sortedSet, error) {
	z, err := reading[*sortedSet](ks, key)
	if z == nil {
		z = &noMembers
	}
	return z, err
}

func (db *DB) scored(e zset.Entry) Scored { return Scored{db.result(e.Member), e.Score} }

// scoredRange returns the members with some ranks, in an order.
func (db *DB) scoredRange(z *sortedSet, from, to int, order Order) []Scored {
	members := results(db, &db.scratch().scored, to-from)
	for e := range z.Range(from, to) {
		members = append(members, db.scored(e))
	}
	if order == Descending {
		slices.Reverse(members)
	}
	return members
}

// ZCard returns the number of members in a sorted set, or 0.
func (db *DB) ZCard(key string) (int, error) {
	ks := db.lock()
	defer db.unlock()
	z, err := ks.readSorted(key)
	return z.Len(), err
}

// ZScore returns a member's score, or [ErrNotFound].
func (db *DB) ZScore(key, member string) (float64, error) {
	ks := db.lock()
	defer db.unlock()
	z, err := ks.readSorted(key)
	if p, ok := z.Find(member); ok {
		return p.Score, nil
	}
	return 0, orNotFound(err)
}

// ZMScore returns the scores of members, in the order asked for.
func (db *DB) ZMScore(key string, members ...string) ([]Score, error) {
	ks := db.lock()
	defer db.unlock()
	z, err := ks.readSorted(key)
	if err != nil {
		return nil, err
	}
	scores := results(db, &db.scratch().scores, len(members))
	for _, member := range members {
		p, ok := z.Find(member)
		scores = append(scores, Score{p.Score, ok})
	}
	return scores, nil
}

// ZRank returns how many members come before one in an order, and its score, or [ErrNotFound].
func (db *DB) ZRank(key, member string, order Order) (rank int, score float64, err error) {
	ks := db.lock()
	defer db.unlock()
	z, err := ks.readSorted(key)
	p, ok := z.Find(member)
	if !ok {
		return 0, 0, orNotFound(err)
	}
	rank = z.Rank(p)
	if order == Descending {
		rank = z.Len() - 1 - rank
	}
	return rank, p.Score, nil
}

// ZScan is [DB.Scan] over the members of a sorted set. A small one is returned whole, in rank order.
func (db *DB) ZScan(key string, cursor uint64, options ScanOptions) (members []Scored, next uint64, err error) {
	ks := db.lock()
	defer db.unlock()
	z, err := ks.readSorted(key)
	members = results(db, &db.scratch().scored, min(z.Len(), options.count()))
	next = z.Scan(z.epoch.place(cursor), options.count(), func(e zset.Entry) {
		if options.matches(e.Member) {
			members = append(members, db.scored(e))
		}
	})
	return members, z.epoch.cursor(next), err
}

// ZRandMember returns up to count distinct members at random, or for a negative
// count exactly -count that may repeat, at most [MaxRandomDraws].
func (db *DB) ZRandMember(key string, count int) ([]Scored, error) {
	ks := db.lock()
	defer db.unlock()
	z, err := ks.readSorted(key)
	if err != nil {
		return nil, err
	}
	return draw(ks.Rand(), count, z.Len(), !z.Outgrown(),
		func() Scored { return db.scored(z.At(ks.Rand().IntN(z.Len()))) },
		func() []Scored { return db.scoredRange(z, 0, z.Len(), Ascending) })
}
