package keyspace

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

const day = 24 * time.Hour

// countCycles counts the runs of a core's real timer.
func countCycles(core *Core) *atomic.Int64 {
	cycles := new(atomic.Int64)
	core.sweeper.timer = time.AfterFunc(time.Hour, func() {
		cycles.Add(1)
		core.cycle()
	})
	core.sweeper.stop()
	return cycles
}

func TestNoTimerRunsWhileNothingIsDue(t *testing.T) {
	for _, sweep := range []Sweep{SweepSampled, SweepOrdered, SweepRedis} {
		synctest.Test(t, func(t *testing.T) {
			core := New(Config{Sweep: sweep})
			ks, cycles := core.Space(0), countCycles(core)
			cyclesIn := func(d time.Duration) int {
				cycles.Store(0)
				time.Sleep(d)
				synctest.Wait()
				return int(cycles.Load())
			}
			locked := func(f func()) {
				core.Lock()
				defer core.Unlock()
				f()
			}
			set := func(key string, d Deadline) { locked(func() { ks.Put(ks.Peek(key), key, "v", nil, d) }) }
			in := func(d time.Duration) Deadline { return Deadline(time.Now().Add(d).UnixMilli()) }

			set("kept", Never)
			assert.Zero(t, cyclesIn(day), "with no deadline")

			set("k", in(30*day))
			assert.Zero(t, cyclesIn(29*day), "before the deadline")
			assert.Equal(t, 1, cyclesIn(2*day), "at the deadline")
			assert.Zero(t, cyclesIn(day), "after the deadline")

			set("k", in(time.Second))
			set("k", Never)
			assert.LessOrEqual(t, cyclesIn(day), 1, "for a deadline that was removed")

			set("k", in(time.Second))
			locked(core.Freeze)
			assert.Zero(t, cyclesIn(day), "on a frozen clock")
			locked(core.Resume)
			locked(core.Close)
			assert.Zero(t, cyclesIn(day), "once closed")
			locked(func() { assert.NoError(t, core.Check(0)) })
		})
	}
}
