package keyspace

import "github.com/sellby-dev/sellby/engine/internal/table"

// PrefetchBatch is the most keys that one call of [Core.Prefetch] looks at.
const PrefetchBatch = table.PrefetchBatch

// A prefetcher holds what prefetching keeps between calls.
type prefetcher struct {
	hints   table.Hints
	objects []table.Object
	sink    byte // takes what was loaded, so that the compiler keeps the loads
}

// A packedObject can load the bytes that a command on it will read first. The result means nothing.
type packedObject interface{ Preload() byte }

// A MemberPrefetcher is an object that can prefetch up to [PrefetchBatch] of its members, and the places of as many scores.
type MemberPrefetcher interface {
	PrefetchMembers(members []string, scores []float64)
}

// Prefetch loads into the processor's cache what calls on the keys will read,
// so that they run several times faster in a large database.
func (core *Core) Prefetch(db int, keys []string) { core.spaces[db].Prefetch(keys) }

// Prefetch is [Core.Prefetch] in one database.
func (ks *Space) Prefetch(keys []string) {
	p := &ks.core.prefetcher
	p.objects = ks.items.Prefetch(p.objects[:0], keys, &p.hints)
	for _, object := range p.objects {
		p.sink += byte(object.Len())
	}
	for _, object := range p.objects {
		if packed, ok := object.(packedObject); ok {
			p.sink += packed.Preload()
		}
	}
	clear(p.objects)
}

// PrefetchMembers is [Core.Prefetch] within a large hash, set or sorted set: for calls on
// members, and for adding at scores. It looks at up to [PrefetchBatch] of each.
func (core *Core) PrefetchMembers(db int, key string, members []string, scores []float64) {
	it := core.spaces[db].items.Find(key)
	if !it.Exists() {
		return
	}
	if object, ok := it.Object().(MemberPrefetcher); ok {
		object.PrefetchMembers(members[:min(len(members), PrefetchBatch)], scores[:min(len(scores), PrefetchBatch)])
	}
}
