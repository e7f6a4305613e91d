package frontend

import (
	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/internal/keyspace"
)

// lender lets a DB have the methods of an engine.DB, and give nobody an *engine.DB that lends.
type lender = engine.DB

// A DB has the methods of [engine.DB], but lends its results: a string or a slice that it
// returns is valid only until the next call on any database, and must not be passed to one.
type DB struct{ lender }

// Quiet is [engine.DB.Quiet].
func (db *DB) Quiet() *DB { return &DB{*db.lender.Quiet()} }

// LongString is the length from which the value that Get and its like return is not lent, but stays valid for good.
const LongString = keyspace.LongString

// PoisonLoans makes each lent string a copy that is overwritten when its loan ends, so that
// a test shows any use after that. It must be called before the engine is shared.
func PoisonLoans(e *engine.Engine) { coreOf(e).PoisonLoans() }

// PrefetchBatch is the most keys, members or scores that one call prefetches.
const PrefetchBatch = keyspace.PrefetchBatch

// Prefetch loads into the processor's cache what calls on the keys will read,
// so that they run several times faster in a large database.
func (tx *Tx) Prefetch(db int, keys []string) { tx.held().Prefetch(db, keys) }

// PrefetchMembers is [Tx.Prefetch] within a large hash, set or sorted set: for calls on members, and for adding at scores.
func (tx *Tx) PrefetchMembers(db int, key string, members []string, scores []float64) {
	tx.held().PrefetchMembers(db, key, members, scores)
}
