package engine

import (
	"time"
)

// A Tx is exclusive use of an engine, for a front end that runs many commands
// at a time. Time stands still in it until [Tx.Tick].
//
// Its databases lend their results: a string or slice that one returns is valid
// only until the next call, and must not be passed to a call that writes.
type Tx struct {
	e       *Engine
	handles [Databases]DB
}

// Begin waits for exclusive use of the engine, which lasts until [Tx.End].
func (e *Engine) Begin() *Tx {
	e.lock()
	return &e.tx
}

// End releases the engine.
func (tx *Tx) End() { tx.e.unlock() }

// DB returns a database that lends its results. It panics unless 0 <= index < [Databases].
func (tx *Tx) DB(index int) *DB { return &tx.handles[index] }

// Now returns the time at which calls take place.
func (tx *Tx) Now() time.Time { return time.UnixMicro(tx.e.micros) }

// UnixMilli returns [Tx.Now] in milliseconds since 1970.
func (tx *Tx) UnixMilli() int64 { return int64(tx.e.now) }

// Tick reads the clock again.
func (tx *Tx) Tick() { tx.e.tick() }

// BeforeEachCall has check called before each call on a database outside a Tx.
// It must be set before the engine is shared.
func (tx *Tx) BeforeEachCall(check func()) { tx.e.beforeCall = check }
