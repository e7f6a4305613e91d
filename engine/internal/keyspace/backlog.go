package keyspace

import (
	"sync"
	"time"
)

const (
	// maxBacklog is how many bytes any listener may fall behind, as in Redis.
	maxBacklog = 32 << 20
	// stallTime is how long one that is further behind may go without reading.
	stallTime = 2 * time.Second
)

// A Backlog counts what a listener has not read, and decides when to give up on it.
//
// The sweep reclaims keys faster than anyone reads their events, and waits for nobody.
// So beyond 32 MB, a listener may lag by the events of as many expiries as the engine has
// held deadlines at once. One wave of any size then reaches a listener that keeps reading,
// and the memory for one that lags under endless churn is bounded by that of the data.
type Backlog struct {
	// Stalled is called, on a goroutine of its own, when the listener is over 32 MB behind and has stopped reading.
	Stalled func()

	mu     sync.Mutex // guards the rest; no other lock is taken under it
	unread int
	wave   wave
	timer  *time.Timer // runs while the listener is over 32 MB behind
	moved  bool        // since the timer was set, the listener has read or the wave has grown
}

// A wave sums up the expiry events since a listener was last up to date.
type wave struct {
	bytes    int
	expiries int64
	mostHeld int64 // deadlines, at any moment of it
	latest   int64 // the engine's count of reclaimed items at its last event
}

// excused returns how many bytes the wave accounts for.
func (w *wave) excused() int {
	if w.expiries <= w.mostHeld {
		return w.bytes
	}
	return int(float64(w.bytes) * float64(w.mostHeld) / float64(w.expiries))
}

// Add counts an event of the running call, and reports false if it is one too many.
func (b *Backlog) Add(core *Core, size int) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	w := &b.wave
	if core.reclaimed > core.reclaimedBefore {
		expiries := core.reclaimed - max(w.latest, core.reclaimedBefore)
		w.bytes += size
		w.expiries += expiries
		w.mostHeld = max(w.mostHeld, expiries+core.deadlinesHeld())
		w.latest, b.moved = core.reclaimed, true
	}
	b.unread += size
	if b.unread > maxBacklog+b.wave.excused() {
		return false
	}
	if b.unread > maxBacklog && b.timer == nil {
		b.timer = time.AfterFunc(stallTime, b.checkProgress)
	}
	return true
}

// Read notes that the listener has read, and has at most so many bytes left.
func (b *Backlog) Read(left int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.unread, b.moved = min(b.unread, left), true
	if b.unread == 0 {
		b.wave = wave{}
	}
	if b.unread <= maxBacklog && b.timer != nil {
		b.timer.Stop()
		b.timer = nil
	}
}

func (b *Backlog) checkProgress() {
	b.mu.Lock()
	stalled := b.timer != nil && !b.moved
	b.moved = false
	if b.timer != nil {
		b.timer.Reset(stallTime)
	}
	b.mu.Unlock()
	if stalled {
		b.Stalled()
	}
}

// deadlinesHeld counts a key that could be evicted as one too, since evictions also come in waves.
func (core *Core) deadlinesHeld() (n int64) {
	for _, ks := range core.spaces {
		n += int64(max(ks.volatile.count, ks.evictable()) + ks.volatileFields)
	}
	return n
}
