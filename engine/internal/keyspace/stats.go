package keyspace

import "time"

// Stats are the counts that engine.Stats describes.
type Stats struct {
	Hits, Misses   int64
	ExpiredKeys    int64
	ExpiredFields  int64
	EvictedKeys    int64
	StaleShare     float64
	SweepTime      time.Duration
	SweepsCutShort int64
}

func (s *Stats) recordSweep(t tally, took time.Duration) {
	s.SweepTime += took
	s.StaleShare = 0.95*s.StaleShare + 0.05*float64(t.stale)/float64(max(t.checked, 1))
}

// Stats returns the counts.
func (core *Core) Stats() Stats {
	if core.sweeper.active() && core.nextDue() > core.now {
		core.stats.StaleShare = 0 // no cycle runs to let it fade, and nothing is stale
	}
	return core.stats
}

// ResetStats sets the counts to zero.
func (core *Core) ResetStats() { core.stats = Stats{} }

// A Census is what engine.Census describes.
type Census struct {
	Keys, VolatileKeys, VolatileHashes int
	MeanTTLMillis                      int64
}

// Census counts the keys, in constant time.
func (ks *Space) Census() Census {
	meanTTL := max(0, int64(ks.volatile.mean())-int64(ks.core.now))
	return Census{ks.items.Len(), ks.volatile.count, ks.volatileHashes, meanTTL}
}
