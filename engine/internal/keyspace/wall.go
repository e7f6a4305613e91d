package keyspace

import (
	"time"

	"github.com/sellby-dev/sellby/engine/clock"
)

// A wallClock tells the time of day once FreezeTTLs has left the core's own clock to the TTLs.
// Deadlines, idle times and the history stay on the core's clock.
type wallClock struct {
	clock  clock.Clock
	micros int64 // the time of the running call
}

func (w *wallClock) set(t time.Time) error {
	if !ValidTime(t) {
		return ErrTimeOutOfRange
	}
	w.clock.Set(t)
	w.micros = t.UnixMicro()
	return nil
}

// shownClock returns the clock that tells the time of day. It needs no lock.
func (core *Core) shownClock() *clock.Clock {
	if wall := core.wall.Load(); wall != nil {
		return &wall.clock
	}
	return &core.clock
}

func (core *Core) wallMicros() int64 {
	if wall := core.wall.Load(); wall != nil {
		return wall.micros
	}
	return core.micros
}

// WallNow returns the time of day of the running call, for what is stamped with it.
func (ks *Space) WallNow() Deadline { return ks.core.Now() }

// WallLead returns how many milliseconds the time of day is ahead of the clock of the TTLs.
func (ks *Space) WallLead() int64 {
	if ks.core.wall.Load() == nil {
		return 0
	}
	return int64(ks.WallNow() - ks.core.now)
}

// FreezeTTLs stops the TTLs, and lets the time of day go on as it was, on a clock of its own.
func (core *Core) FreezeTTLs() {
	if core.wall.Load() == nil {
		wall := new(wallClock)
		wall.clock.CopyFrom(&core.clock)
		core.wall.Store(wall)
	}
	core.clock.Freeze()
	core.clock.Set(core.clock.Now().Truncate(time.Millisecond))
	core.Tick()
	core.arm()
}

// ResumeTTLs lets the TTLs run down.
func (core *Core) ResumeTTLs() {
	core.clock.Resume()
	core.Tick()
	core.arm()
}

// TTLsFrozen reports whether the TTLs stand still. It needs no lock.
func (core *Core) TTLsFrozen() bool { return core.clock.Frozen() }
