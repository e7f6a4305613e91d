package engine

import (
	"time"

	"github.com/sellby-dev/sellby/engine/internal/keyspace"
)

// The errors of moving the clock.
const (
	ErrNegativeAdvance = Error(keyspace.ErrNegativeAdvance)
	ErrTimeOutOfRange  = Error(keyspace.ErrTimeOutOfRange)
)

// Now returns the time on the engine's clock. It never waits, and so may be called within [DB.Atomically].
func (e *Engine) Now() time.Time {
	if still := e.standstill.Load(); still != nil {
		return *still
	}
	return e.core.ClockTime()
}

// Frozen reports whether the clock stands still. It never waits.
func (e *Engine) Frozen() bool { return e.core.Frozen() }

// Now is [Engine.Now].
func (db *DB) Now() time.Time { return db.engine().Now() }

// Advance moves the clock forward, as [Engine.SetTime] does.
func (e *Engine) Advance(d time.Duration) error {
	e.core.Lock()
	defer e.core.Unlock()
	return asError(e.core.Advance(d))
}

// SetTime moves the clock forward or back. A frozen clock stays frozen. Under
// [SweepSampled] and [SweepOrdered], everything that falls due on the way has
// been reclaimed, in deadline order, when it returns.
func (e *Engine) SetTime(t time.Time) error {
	e.core.Lock()
	defer e.core.Unlock()
	return asError(e.core.SetTime(t))
}

// Freeze stops the clock.
func (e *Engine) Freeze() {
	e.core.Lock()
	defer e.core.Unlock()
	e.core.Freeze()
}

// Resume lets a frozen clock run on from the time that it shows.
func (e *Engine) Resume() {
	e.core.Lock()
	defer e.core.Unlock()
	e.core.Resume()
}

// FreezeTTLs gives the TTLs a clock of their own, for good, and stops it. From then on
// [Engine.Advance] moves only the TTLs, and may take them back. [Engine.Now], [Engine.SetTime],
// [Engine.Freeze] and [Engine.Resume] are about the other clock, which stamps stream entries and
// from which an [At] expiry is measured. A server's blocking commands time out in real time.
func (e *Engine) FreezeTTLs() {
	e.core.Lock()
	defer e.core.Unlock()
	e.core.FreezeTTLs()
}

// ResumeTTLs lets the TTLs run down in real time again.
func (e *Engine) ResumeTTLs() {
	e.core.Lock()
	defer e.core.Unlock()
	e.core.ResumeTTLs()
}

// TTLsFrozen reports whether the TTLs stand still, alone or with the whole clock. It never waits.
func (e *Engine) TTLsFrozen() bool { return e.core.TTLsFrozen() }

// asError gives a refusal of the core the type that all errors of this package have.
func asError(err error) error {
	if err == nil {
		return nil
	}
	return Error(err.Error())
}
