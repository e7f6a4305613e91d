// Package clock provides a clock that runs with real time, freezes and jumps, and reads durations as people type them.
// Each engine has its own clock, which Engine.Advance, SetTime, Freeze and Resume move.
package clock

import (
	"sync/atomic"
	"time"
)

// A Clock is real time plus an offset, or a fixed time while it is frozen. The zero
// Clock shows real time. Any goroutine may read it, while one at a time changes it.
type Clock struct {
	// The lowest bit is set while it is frozen. The others hold the offset, or the frozen time, in microseconds.
	state atomic.Int64
}

// Now returns the clock's time, to the microsecond.
func (c *Clock) Now() time.Time { return time.UnixMicro(c.UnixMicro()) }

// UnixMicro returns the clock's time as microseconds since 1970.
func (c *Clock) UnixMicro() int64 {
	state := c.state.Load()
	if state&1 != 0 {
		return state >> 1
	}
	return state>>1 + time.Now().UnixMicro()
}

func (c *Clock) store(micros int64, frozen bool) {
	if frozen {
		c.state.Store(micros<<1 | 1)
	} else {
		c.state.Store((micros - time.Now().UnixMicro()) << 1)
	}
}

// Set moves the clock to t. A frozen clock stays frozen.
func (c *Clock) Set(t time.Time) { c.store(t.UnixMicro(), c.Frozen()) }

// Frozen reports whether the clock stands still.
func (c *Clock) Frozen() bool { return c.state.Load()&1 != 0 }

// Freeze stops the clock.
func (c *Clock) Freeze() { c.store(c.UnixMicro(), true) }

// Resume lets the clock run on from the time that it shows.
func (c *Clock) Resume() { c.store(c.UnixMicro(), false) }

// CopyFrom makes the clock show the same time as another, and run or stand still as that does now.
func (c *Clock) CopyFrom(other *Clock) { c.state.Store(other.state.Load()) }
