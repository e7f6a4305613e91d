// Package clock provides a clock that runs with real time, freezes and jumps.
// Each engine has its own, which Engine.Advance, SetTime, Freeze and Resume move.
package clock

import "time"

// A Clock is real time plus an offset, or a fixed time while it is frozen.
// The zero Clock shows real time. It is not safe for concurrent use.
type Clock struct {
	micros int64 // the offset, or the frozen time
	frozen bool
}

// Now returns the clock's time, to the microsecond.
func (c *Clock) Now() time.Time { return time.UnixMicro(c.UnixMicro()) }

// UnixMicro returns the clock's time as microseconds since 1970.
func (c *Clock) UnixMicro() int64 { return c.micros + c.base() }

func (c *Clock) base() int64 {
	if c.frozen {
		return 0
	}
	return time.Now().UnixMicro()
}

// Set moves the clock to t. A frozen clock stays frozen.
func (c *Clock) Set(t time.Time) { c.micros = t.UnixMicro() - c.base() }

// Frozen reports whether the clock stands still.
func (c *Clock) Frozen() bool { return c.frozen }

// Freeze stops the clock.
func (c *Clock) Freeze() { c.micros, c.frozen = c.UnixMicro(), true }

// Resume lets the clock run on from the time that it shows.
func (c *Clock) Resume() {
	now := c.Now()
	c.frozen = false
	c.Set(now)
}
