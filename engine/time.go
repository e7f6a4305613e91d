package engine

import (
	"time"

	"github.com/sellby-dev/sellby/engine/internal/dict"
	"github.com/sellby-dev/sellby/engine/internal/table"
)

// The errors of moving the clock.
const (
	ErrNegativeAdvance Error = "ERR the clock advances only forward; set its time to go back"
	ErrTimeOutOfRange  Error = "ERR the time must be between 1970 and the year 4199"
)

func validTime(t time.Time) bool {
	return !t.Before(time.Unix(0, 0)) && !t.After(time.UnixMilli(int64(dict.MaxDeadline)))
}

// Now returns the time on the engine's clock. It never waits, and so may be called within [DB.Atomically].
func (e *Engine) Now() time.Time {
	if still := e.standstill.Load(); still != nil {
		return *still
	}
	return e.clock.Now()
}

// Frozen reports whether the clock stands still. It never waits.
func (e *Engine) Frozen() bool { return e.clock.Frozen() }

// Now is [Engine.Now].
func (db *DB) Now() time.Time { return db.e.Now() }

// Advance moves the clock forward, as [Engine.SetTime] does.
func (e *Engine) Advance(d time.Duration) error {
	tx := e.Begin()
	defer tx.End()
	return tx.Advance(d)
}

// SetTime moves the clock forward or back. A frozen clock stays frozen. Under
// [SweepSampled] and [SweepOrdered], everything that falls due on the way has
// been reclaimed, in deadline order, when it returns.
func (e *Engine) SetTime(t time.Time) error {
	tx := e.Begin()
	defer tx.End()
	return tx.SetTime(t)
}

// Freeze stops the clock.
func (e *Engine) Freeze() {
	tx := e.Begin()
	defer tx.End()
	tx.Freeze()
}

// Resume lets a frozen clock run on from the time that it shows.
func (e *Engine) Resume() {
	tx := e.Begin()
	defer tx.End()
	tx.Resume()
}

// Advance is [Engine.Advance].
func (tx *Tx) Advance(d time.Duration) error {
	if d < 0 {
		return ErrNegativeAdvance
	}
	tx.Tick()
	return tx.SetTime(tx.Now().Add(d))
}

// SetTime is [Engine.SetTime].
func (tx *Tx) SetTime(t time.Time) error {
	if !validTime(t) {
		return ErrTimeOutOfRange
	}
	e := tx.e
	caller := e.origin
	target := deadline(t.UnixMilli())
	if target < e.now {
		e.reclaimBeforeGoingBack()
	}
	e.clock.Set(t)
	e.replay(target)
	e.origin = caller
	e.setNow(t.UnixMicro())
	e.sweeper.restEnds = min(e.sweeper.restEnds, e.now)
	e.arm()
	return nil
}

// replay steps through each time up to target at which something is due.
func (e *Engine) replay(target deadline) {
	present := e.now
	for {
		e.origin = origin{}
		next := e.timers.next()
		if e.sweeper.exhaustive {
			next = min(next, e.nextDue())
		}
		if next > target {
			return
		}
		// Stepping back to what is overdue keeps the order exact, but whatever
		// runs commands must see the present.
		e.setNow(int64(next) * 1000)
		for _, ks := range e.spaces {
			for e.sweeper.exhaustive && e.sweeper.active() && ks.nextDue() <= next {
				ks.cursor = 0
				ks.sweepSample()
			}
		}
		e.setNow(int64(max(next, min(present, target))) * 1000)
		e.fireTimers()
		e.settle()
	}
}

// reclaimBeforeGoingBack keeps what has expired from coming back, under any sweep.
func (e *Engine) reclaimBeforeGoingBack() {
	for _, ks := range e.spaces {
		for ks.items.Earliest() <= e.now {
			ks.items.Sample(0, e.now, table.Block, func(it item) { ks.reclaim(it, CauseExpired) })
		}
	}
}

// Freeze is [Engine.Freeze].
func (tx *Tx) Freeze() {
	tx.e.clock.Freeze()
	tx.Tick()
	tx.e.arm()
}

// Resume is [Engine.Resume].
func (tx *Tx) Resume() {
	tx.e.clock.Resume()
	tx.Tick()
	tx.e.arm()
}

// Frozen reports whether the clock stands still.
func (tx *Tx) Frozen() bool { return tx.e.clock.Frozen() }
