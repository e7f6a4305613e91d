package keyspace

import (
	"time"

	"github.com/sellby-dev/sellby/engine/internal/dict"
	"github.com/sellby-dev/sellby/engine/internal/table"
)

// A TimeError refuses a move of the clock.
type TimeError string

func (e TimeError) Error() string { return string(e) }

// The errors of moving the clock.
const (
	ErrNegativeAdvance TimeError = "ERR the clock advances only forward; set its time to go back"
	ErrTimeOutOfRange  TimeError = "ERR the time must be between 1970 and the year 4199"
)

// ValidTime reports whether the clock can show a time.
func ValidTime(t time.Time) bool {
	return !t.Before(time.Unix(0, 0)) && !t.After(time.UnixMilli(int64(dict.MaxDeadline)))
}

// Tick reads the clock again.
func (core *Core) Tick() { core.setNow(core.clock.UnixMicro()) }

func (core *Core) setNow(micros int64) { core.micros, core.now = micros, Deadline(micros/1000) }

// Time returns the time of the running call.
func (core *Core) Time() time.Time { return time.UnixMicro(core.micros) }

// Now returns the time of the running call, as a deadline.
func (core *Core) Now() Deadline { return core.now }

// ClockTime returns the time on the clock. It needs no lock.
func (core *Core) ClockTime() time.Time { return core.clock.Now() }

// Frozen reports whether the clock stands still. It needs no lock.
func (core *Core) Frozen() bool { return core.clock.Frozen() }

// Advance moves the clock forward, as SetTime does.
func (core *Core) Advance(d time.Duration) error {
	if d < 0 {
		return ErrNegativeAdvance
	}
	core.Tick()
	return core.SetTime(core.Time().Add(d))
}

// SetTime moves the clock. The timers fire, and an exhaustive sweep reclaims, in the order in which they fall due.
func (core *Core) SetTime(t time.Time) error {
	if !ValidTime(t) {
		return ErrTimeOutOfRange
	}
	caller := core.origin
	target := Deadline(t.UnixMilli())
	if target < core.now {
		core.reclaimBeforeGoingBack()
	}
	core.clock.Set(t)
	core.replay(target)
	core.origin = caller
	core.setNow(t.UnixMicro())
	core.sweeper.restEnds = min(core.sweeper.restEnds, core.now)
	core.arm()
	return nil
}

// replay steps through each time up to target at which something is due.
func (core *Core) replay(target Deadline) {
	present := core.now
	for {
		core.origin = origin{}
		next := core.timers.next()
		if core.sweeper.exhaustive {
			next = min(next, core.nextDue())
		}
		if next > target {
			return
		}
		// Stepping back to what is overdue keeps the order exact, but whatever
		// runs commands must see the present.
		core.setNow(int64(next) * 1000)
		for _, ks := range core.spaces {
			for core.sweeper.exhaustive && core.sweeper.active() && ks.nextDue() <= next {
				ks.cursor = 0
				ks.sweepSample()
			}
		}
		core.setNow(int64(max(next, min(present, target))) * 1000)
		core.fireTimers()
		core.settle()
	}
}

// reclaimBeforeGoingBack keeps what has expired from coming back, under any sweep.
func (core *Core) reclaimBeforeGoingBack() {
	for _, ks := range core.spaces {
		for ks.items.Earliest() <= core.now {
			ks.items.Sample(0, core.now, table.Block, func(it Item) { ks.reclaim(it, CauseExpired) })
		}
	}
}

// Freeze stops the clock.
func (core *Core) Freeze() {
	core.clock.Freeze()
	core.Tick()
	core.arm()
}

// Resume lets the clock run on.
func (core *Core) Resume() {
	core.clock.Resume()
	core.Tick()
	core.arm()
}
