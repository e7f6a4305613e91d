package frontend

import "github.com/sellby-dev/sellby/engine/internal/keyspace"

type (
	// A Change is one event in the keyspace. Its strings are lent for the length of a call.
	Change = keyspace.Change
	// An Observer hears of each Change, and of when the data is whole again.
	Observer = keyspace.Observer
	// A Watch notices changes to a set of keys, as WATCH does. The zero Watch has no keys.
	Watch = keyspace.Watch
	// A Timer calls a function when the engine's clock reaches a time.
	Timer = keyspace.Timer
	// A Backlog counts what a listener has not read, and decides when to give up on it.
	Backlog = keyspace.Backlog
)

// The classes of changes that a front end tells apart. A class is otherwise its letter in notify-keyspace-events.
const (
	ClassDatabase = keyspace.ClassDatabase
	ClassExpired  = keyspace.ClassExpired
	ClassEvicted  = keyspace.ClassEvicted
	ClassMiss     = keyspace.ClassMiss
	ClassLedger   = keyspace.ClassLedger
)

// A txObserver calls an observer with its Tx held.
type txObserver struct {
	tx       *Tx
	observer Observer
}

func (o txObserver) Settle()    { o.tx.during(o.observer.Settle) }
func (o txObserver) Unlocking() { o.tx.during(o.observer.Unlocking) }

// Changed leaves the lease alone, since its observer must not call the engine.
func (o txObserver) Changed(c Change) { o.observer.Changed(c) }

// Observe adds an observer, unless it is already there.
func (tx *Tx) Observe(o Observer) { tx.held().Observe(txObserver{tx, o}) }

// Unobserve removes an observer.
func (tx *Tx) Unobserve(o Observer) { tx.held().Unobserve(txObserver{tx, o}) }

// Watch adds keys of a database to w. Call [Tx.Unwatch] when done with it.
func (tx *Tx) Watch(w *Watch, db int, keys ...string) { tx.held().Watch(w, db, keys...) }

// Unwatch empties w, and reports whether its keys all stayed unchanged and unexpired.
func (tx *Tx) Unwatch(w *Watch) (intact bool) { return tx.held().Unwatch(w) }

// AtUnixMilli arranges for fire to be called when the engine's clock reaches
// a time: in real time, or in order with the expiries as the clock jumps.
func (tx *Tx) AtUnixMilli(millis int64, fire func()) *Timer {
	return tx.held().AtUnixMilli(millis, func() { tx.during(fire) })
}

// Cancel stops a timer. It does nothing to one that is nil or has fired.
func (tx *Tx) Cancel(t *Timer) { tx.held().Cancel(t) }

// AddToBacklog counts an event for a listener, and reports false if it is one too many. It may also be called from [Observer].Changed.
func (tx *Tx) AddToBacklog(b *Backlog, size int) bool { return b.Add(tx.core, size) }
