package keyspace

import "github.com/google/btree"

// A Timer calls a function when the engine's clock reaches a time.
type Timer struct {
	due      Deadline
	sequence uint64
	fire     func()
}

// timers holds the pending timers by time, and by age within a time.
type timers struct {
	pending *btree.BTreeG[*Timer]
	made    uint64
}

// AtUnixMilli arranges for fire to be called, with the engine locked, when its
// clock reaches a time: in real time, or in order with the expiries as it jumps.
func (core *Core) AtUnixMilli(millis int64, fire func()) *Timer {
	ts := &core.timers
	if ts.pending == nil {
		ts.pending = btree.NewG(8, func(a, b *Timer) bool {
			return a.due < b.due || a.due == b.due && a.sequence < b.sequence
		})
	}
	ts.made++
	t := &Timer{Deadline(max(0, millis)), ts.made, fire}
	ts.pending.ReplaceOrInsert(t)
	core.sweeper.expect(t.due)
	return t
}

// Cancel stops a timer. It does nothing to one that is nil or has fired.
func (core *Core) Cancel(t *Timer) {
	if t != nil {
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

func (core *Core) fireTimers() {
	for core.timers.next() <= core.now {
		t, _ := core.timers.pending.DeleteMin()
		t.fire()
	}
	core.origin = origin{}
}
