package keyspace

import (
	"time"

	"github.com/sellby-dev/sellby/engine/internal/dict"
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
func (core *Core) Tick() {
	core.setNow(core.clock.UnixMicro())
	if wall := core.wall.Load(); wall != nil {
		wall.micros = wall.clock.UnixMicro()
	}
}

func (core *Core) setNow(micros int64) { core.micros, core.now = micros, Deadline(micros/1000) }

// Time returns the time of the running call.
func (core *Core) Time() time.Time { return time.UnixMicro(core.wallMicros()) }

// Now is [Core.Time] in milliseconds. Deadlines are compared with [Space.Now] instead.
func (core *Core) Now() Deadline { return Deadline(core.wallMicros() / 1000) }

// ClockTime returns the time on the clock. It needs no lock.
func (core *Core) ClockTime() time.Time { return core.shownClock().Now() }

// Frozen reports whether the clock stands still. It needs no lock.
func (core *Core) Frozen() bool { return core.shownClock().Frozen() }

// Advance moves the clock forward, as SetTime does. If the TTLs have a clock of their own, it moves only that, either way.
func (core *Core) Advance(d time.Duration) error {
	if d < 0 && core.wall.Load() == nil {
		return ErrNegativeAdvance
	}
	core.Tick()
	return core.jumpTo(time.UnixMicro(core.micros).Add(d))
}

// SetTime moves the clock. If the TTLs have a clock of their own, it leaves them alone.
func (core *Core) SetTime(t time.Time) error {
	if wall := core.wall.Load(); wall != nil {
		return wall.set(t)
	}
	return core.jumpTo(t)
}

// jumpTo moves the clock of the TTLs. The timers fire, and an exhaustive sweep reclaims, in the order in which they fall due.
func (core *Core) jumpTo(t time.Time) error {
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

// Freeze stops the clock.
func (core *Core) Freeze() {
	core.shownClock().Freeze()
	core.Tick()
	core.arm()
}

// Resume lets the clock run on.
func (core *Core) Resume() {
	core.shownClock().Resume()
	core.Tick()
	core.arm()
}
