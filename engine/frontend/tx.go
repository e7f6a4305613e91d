// Package frontend gives a server what it needs of an engine beyond the typed API: the lock
// held across many calls, results that are lent and so allocate nothing, observers, watches and timers.
//
// It serves package server. It makes no promise to other users, and may change in any release.
package frontend

import (
	"time"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/internal/keyspace"
)

type handle = keyspace.Handle[*engine.Engine]

func coreOf(e *engine.Engine) *keyspace.Core { return (*handle)(e.DB(0)).Core() }

// A Tx is a front end's exclusive use of an engine. It holds the engine from [Tx.Begin] to
// [Tx.End], and while one of its observers or timers is called. At any other time its
// methods and its databases panic. Time stands still in it until [Tx.Tick].
type Tx struct {
	core  *keyspace.Core
	lease *keyspace.Lease
	dbs   []DB
}

// NewTx returns a Tx that does not yet hold the engine. It can be begun any number of times, by any goroutine.
func NewTx(e *engine.Engine) *Tx {
	tx := &Tx{core: coreOf(e), lease: keyspace.NewLease(true), dbs: make([]DB, e.Databases())}
	for i := range tx.dbs {
		tx.dbs[i].lender = engine.DB((*handle)(e.DB(i)).Under(tx.lease))
	}
	return tx
}

// Begin waits for exclusive use of the engine.
func (tx *Tx) Begin() {
	tx.core.Lock()
	tx.lease.SetHeld(true)
}

// End releases the engine.
func (tx *Tx) End() {
	tx.lease.MustBeHeld()
	tx.lease.SetHeld(false)
	tx.core.Unlock()
}

// during lets the Tx be used in a callback, for which someone else may have locked the engine.
func (tx *Tx) during(callback func()) {
	was := tx.lease.SetHeld(true)
	defer tx.lease.SetHeld(was)
	callback()
}

func (tx *Tx) held() *keyspace.Core {
	tx.lease.MustBeHeld()
	return tx.core
}

// Databases is [engine.Engine.Databases].
func (tx *Tx) Databases() int { return len(tx.dbs) }

// DB returns a database. It panics unless 0 <= index < [Tx.Databases].
func (tx *Tx) DB(index int) *DB { return &tx.dbs[index] }

// Now returns the time at which calls take place.
func (tx *Tx) Now() time.Time { return tx.held().Time() }

// UnixMilli returns [Tx.Now] in milliseconds since 1970.
func (tx *Tx) UnixMilli() int64 { return int64(tx.held().Now()) }

// Tick reads the clock again.
func (tx *Tx) Tick() { tx.held().Tick() }

// Advance is [engine.Engine.Advance].
func (tx *Tx) Advance(d time.Duration) error { return tx.held().Advance(d) }

// SetTime is [engine.Engine.SetTime].
func (tx *Tx) SetTime(t time.Time) error { return tx.held().SetTime(t) }

// Freeze is [engine.Engine.Freeze].
func (tx *Tx) Freeze() { tx.held().Freeze() }

// Resume is [engine.Engine.Resume].
func (tx *Tx) Resume() { tx.held().Resume() }

// Frozen is [engine.Engine.Frozen].
func (tx *Tx) Frozen() bool { return tx.core.Frozen() }

// Reset is [engine.Engine.Reset].
func (tx *Tx) Reset() {
	tx.DB(0).FlushAll()
	tx.held().Reset()
}

// PauseSweep turns the sweep off or on again, as DEBUG SET-ACTIVE-EXPIRE does.
func (tx *Tx) PauseSweep(paused bool) { tx.held().PauseSweep(paused) }

// Stats is [engine.Engine.Stats].
func (tx *Tx) Stats() engine.Stats { return engine.Stats(tx.held().Stats()) }

// ResetStats sets the counts to zero.
func (tx *Tx) ResetStats() { tx.held().ResetStats() }

// Encodings are the sizes at which Redis changes the form of a value.
type Encodings = keyspace.Encodings

// DefaultEncodings returns Redis's.
func DefaultEncodings() Encodings { return keyspace.DefaultEncodings }

// SetEncodings changes the sizes for the writes that follow.
func (tx *Tx) SetEncodings(encodings Encodings) { tx.held().SetEncodings(encodings) }

type (
	// A Caller is the command and the client on whose behalf calls are made.
	Caller = keyspace.Caller
	// An Operation is a small handle for a command's name, so that every key can note which command set its TTL.
	Operation = keyspace.Operation
)

// NewOperation returns the handle of a command's name.
func NewOperation(name string) Operation { return keyspace.NewOperation(name) }

// SetCaller says who makes the calls that follow.
func (tx *Tx) SetCaller(caller Caller) { tx.held().SetCaller(caller) }

// BeforeEachCall has check called before each call on an [engine.DB] takes the lock.
// It must be set before the engine is shared.
func BeforeEachCall(e *engine.Engine, check func()) { coreOf(e).BeforeEachCall(check) }
