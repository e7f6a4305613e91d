package keyspace

// Len returns the number of keys, with those that have expired but are not yet reclaimed.
func (ks *Space) Len() int { return ks.items.Len() }

// Scan visits up to count keys from a cursor, and returns the next cursor, or 0 at the
// end. It also visits keys that have expired, which [Space.Live] tells apart.
func (ks *Space) Scan(cursor uint64, count int, visit func(Item)) uint64 {
	return ks.items.Scan(cursor, count, visit)
}

// RandomItem returns a uniformly chosen live key, or the zero item.
func (ks *Space) RandomItem() Item {
	const tries = 100 // after which, for a caller that keeps expired keys, there may be no other
	for try := 0; ks.items.Len() > 0 && (try < tries || !ks.core.keepsExpired); try++ {
		if it := ks.items.Random(ks.core.rng); ks.Live(it) {
			return it
		}
	}
	for it := range ks.items.From(0) {
		if ks.Live(it) {
			return it
		}
	}
	return Item{}
}

// Flush removes every key.
func (ks *Space) Flush() {
	ks.core.closeSince(0)
	ks.breakWatchesOn(ks)
	ks.rememberFlush()
	ks.items.Clear()
	ks.contents = contents{items: ks.items}
}

// Swap exchanges the data of two databases, with their histories.
func Swap(a, b *Space) {
	for _, watchers := range []*Space{a, b} {
		watchers.breakWatchesOn(a)
		watchers.breakWatchesOn(b)
	}
	a.contents, b.contents = b.contents, a.contents
	a.id, b.id = b.id, a.id
}
