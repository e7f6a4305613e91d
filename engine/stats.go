package engine

import "time"

// Stats counts what an engine has done since it was made or its counts were reset.
type Stats struct {
	Hits, Misses  int64 // of the keys that reading commands looked up
	ExpiredKeys   int64
	ExpiredFields int64
	// StaleShare is a moving average of the share of the sweep's samples that had expired, from 0 to 1.
	StaleShare float64
	// SweepTime is how long the background sweep has held the engine.
	SweepTime time.Duration
	// SweepsCutShort counts the slices of the sweep that used up their time.
	SweepsCutShort int64
}

func (s *Stats) recordSweep(t tally, took time.Duration) {
	s.SweepTime += took
	s.StaleShare = 0.95*s.StaleShare + 0.05*float64(t.stale)/float64(max(t.checked, 1))
}

// Stats returns the engine's counts.
func (e *Engine) Stats() Stats {
	tx := e.Begin()
	defer tx.End()
	return tx.Stats()
}

// Stats is [Engine.Stats].
func (tx *Tx) Stats() Stats {
	if tx.e.sweeper.active() && tx.e.nextDue() > tx.e.now {
		tx.e.stats.StaleShare = 0 // no cycle runs to let it fade, and nothing is stale
	}
	return tx.e.stats
}

// ResetStats sets the counts to zero.
func (tx *Tx) ResetStats() { tx.e.stats = Stats{} }

// A Census describes a database. It includes what has expired but is not yet reclaimed.
type Census struct {
	Keys           int
	VolatileKeys   int   // that have a deadline
	VolatileHashes int   // that have a field with a deadline
	MeanTTLMillis  int64 // of the volatile keys
}

// Census counts the database's keys, in constant time.
func (db *DB) Census() Census {
	ks := db.lock()
	defer db.unlock()
	meanTTL := max(0, int64(ks.volatile.mean())-int64(ks.e.now))
	return Census{ks.items.Len(), ks.volatile.count, ks.volatileHashes, meanTTL}
}
