package engine

import "github.com/sellby-dev/sellby/engine/internal/table"

// PrefetchBatch is the most keys that one call of [Tx.Prefetch] looks at.
const PrefetchBatch = table.PrefetchBatch

// Prefetch warms the processor's cache for calls on the keys, which then run
// several times faster in a large database.
func (tx *Tx) Prefetch(db int, keys []string) {
	s := &tx.e.scratch
	s.objects = tx.e.spaces[db].items.Prefetch(s.objects[:0], keys, &s.hints)
	for _, object := range s.objects {
		s.warmth += byte(object.Len())
	}
	for _, object := range s.objects {
		if packed, ok := object.(interface{ Warm() byte }); ok {
			s.warmth += packed.Warm()
		}
	}
	clear(s.objects)
}

// PrefetchMembers is [Tx.Prefetch] within a large hash, set or sorted set: for calls on
// members, and for adding at scores. It looks at up to [PrefetchBatch] of each.
func (tx *Tx) PrefetchMembers(db int, key string, members []string, scores []float64) {
	it := tx.e.spaces[db].items.Find(key)
	if !it.Exists() {
		return
	}
	switch members = members[:min(len(members), PrefetchBatch)]; c := it.Object().(type) {
	case *hash:
		c.Prefetch(members)
	case *set:
		if c.large != nil {
			c.large.Prefetch(members)
		}
	case *sortedSet:
		c.Prefetch(members, scores[:min(len(scores), PrefetchBatch)])
	}
}
