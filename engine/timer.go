package engine

import "github.com/google/btree"

// A Timer calls a function when the engine's clock reaches a time.
type Timer struct {
	due      deadline
	sequence uint64
	fire     func(*Tx)
}

// timers holds the pending timers by time, and by age within a time.
type timers struct {
	pending *btree.BTreeG[*Timer]
	made    uint64
}

// AtUnixMilli arranges for fire to be called, with the engine locked, when its
// clock reaches a time: in real time, or in order with the expiries as it jumps.
func (tx *Tx) AtUnixMilli(millis int64, fire func(*Tx)) *Timer {
	ts := &tx.e.timers
	if ts.pending == nil {
		ts.pending = btree.NewG(8, func(a, b *Timer) bool {
			return a.due < b.due || a.due == b.due && a.sequence < b.sequence
		})
	}
	ts.made++
	t := &Timer{deadline(max(0, millis)), ts.made, fire}
	ts.pending.ReplaceOrInsert(t)
	tx.e.sweeper.expect(t.due)
	return t
}

// Cancel stops a timer. It does nothing to one that is nil or has fired.
func (tx *Tx) Cancel(t *Timer) {
	if t != nil {
		tx.e.timers.pending.Delete(t)
	}
}

func (ts *timers) next() deadline {
	if ts.pending != nil {
		if t, ok := ts.pending.Min(); ok {
			return t.due
		}
	}
	return never
}

func (e *Engine) fireTimers() {
	for e.timers.next() <= e.now {
		t, _ := e.timers.pending.DeleteMin()
		t.fire(&e.tx)
	}
	e.origin = origin{}
}
