package engine

import "time"

// Stats counts what an engine has done since it was made or its counts were reset.
type Stats struct {
	Hits, Misses  int64 // of the keys that reading commands looked up
	ExpiredKeys   int64
	ExpiredFields int64
	EvictedKeys   int64
	// StaleShare is a moving average of the share of the sweep's samples that had expired, from 0 to 1.
	StaleShare float64
	// SweepTime is how long the background sweep has held the engine.
	SweepTime time.Duration
	// SweepsCutShort counts the slices of the sweep that used up their time.
	SweepsCutShort int64
}

// Stats returns the engine's counts.
func (e *Engine) Stats() Stats {
	e.core.Lock()
	defer e.core.Unlock()
	return Stats(e.core.Stats())
}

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
	return Census(ks.Census())
}
