package keyspace

import (
	"math"
	"time"

	"github.com/google/btree"
)

// A Timer calls a function when the engine's clock reaches a time.
type Timer struct {
	due      Deadline
	sequence uint64
	fire     func()
	real     *time.Timer // set if it waits in real time, and so is not among the pending ones
}

// UnixMilli returns when the timer is due.
func (t *Timer) UnixMilli() int64 { return int64(t.due) }

// timers holds the pending timers by time, and by age within a time.
type timers struct {
	pending *btree.BTreeG[*Timer]
	made    uint64
}

// AtUnixMilli arranges for fire to be called, with the engine locked, when its
// clock reaches a time: in real time, or in order with the expiries as it jumps.
// If the TTLs have a clock of their own, the time left until then passes in real time, whatever either clock does.
func (core *Core) AtUnixMilli(millis int64, fire func()) *Timer {
	if core.wall.Load() != nil {
		t := core.afterRealMillis(millis-int64(core.Now()), fire)
		t.due = Deadline(max(0, millis))
		return t
	}
	ts := &core.timers
	if ts.pending == nil {
		ts.pending = btree.NewG(8, func(a, b *Timer) bool {
			return a.due < b.due || a.due == b.due && a.sequence < b.sequence
		})
	}
	ts.made++
	t := &Timer{due: Deadline(max(0, millis)), sequence: ts.made, fire: fire}
	ts.pending.ReplaceOrInsert(t)
	core.sweeper.expect(t.due)
	return t
}

func (core *Core) afterRealMillis(millis int64, fire func()) *Timer {
	const longestWait = math.MaxInt64 / int64(time.Millisecond)
	t := &Timer{fire: fire}
	t.real = time.AfterFunc(time.Duration(min(millis, longestWait))*time.Millisecond, func() {
		core.Lock()
		defer core.Unlock()
		if t.fire != nil && !core.closed {
			t.fire()
		}
	})
	return t
}

// Cancel stops a timer. It does nothing to one that is nil or has fired.
func (core *Core) Cancel(t *Timer) {
	switch {
	case t == nil:
	case t.real != nil:
		t.real.Stop()
		t.fire = nil // since it may already be waiting for the lock
	default:
		core.timers.pending.Delete(t)
	}
}

func (ts *timers) next() Deadline {
	if ts.pending != nil {
		if t, ok := ts.pending.Min(); ok {
			return t.due
		}
	}
	return Never
}

// carry gives each pending timer as long after one time as it has left after another.
func (ts *timers) carry(from, to Deadline) {
	var all []*Timer
	for ts.next() != Never {
		t, _ := ts.pending.DeleteMin()
		t.due = min(to+max(t.due, from)-from, math.MaxInt64)
		all = append(all, t)
	}
	for _, t := range all {
		ts.pending.ReplaceOrInsert(t)
	}
}

func (core *Core) fireTimers() {
	for core.timers.next() <= core.now {
		t, _ := core.timers.pending.DeleteMin()
		t.fire()
	}
	core.origin = origin{}
}
