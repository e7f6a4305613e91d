package session

import (
	"cmp"
	"container/list"
	"maps"
	"slices"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/frontend"
	"github.com/sellby-dev/sellby/server/internal/command"
	"github.com/sellby-dev/sellby/server/internal/spec"
)

// A waiter is a blocked client.
type waiter struct {
	command.Wait
	session *Session
	cmd     *spec.Command
	words   []string
	places  map[*waitQueue]*list.Element
	timer   *frontend.Timer
	recheck *frontend.Timer // for RetryAt
	again   bool            // the command asked to block again
}

type dbKey struct {
	db  int
	key string
}

// A waitQueue lists the waiters for one key, oldest first.
type waitQueue struct {
	dbKey
	waiters   list.List
	onAnyType int
	ready     bool
}

// A waitingRoom holds the blocked clients.
type waitingRoom struct {
	queues  map[dbKey]*waitQueue
	ready   []*waitQueue // whose key has changed since they were last served
	waiters int
	arrival chan struct{} // unless nil, it is closed when the next client blocks
}

// Blocked returns the number of blocked clients, and a channel that is closed when another blocks.
func (h *Hub) Blocked() (n int, another <-chan struct{}) {
	h.locked(func() {
		if h.waiting.arrival == nil {
			h.waiting.arrival = make(chan struct{})
		}
		n, another = h.waiting.waiters, h.waiting.arrival
	})
	return n, another
}

// block keeps a call that has asked to wait, or notes that a waiter's command has asked again.
func (r *waitingRoom) block(c *call) {
	if c.waiter != nil {
		c.waiter.again = true
	} else {
		w := &waiter{Wait: *c.Wait, session: c.Session, cmd: c.Cmd, words: cloned(c.Words)}
		w.Keys = cloned(w.Keys)
		r.add(c.Tx, w)
	}
	r.retryAt(c.Tx, c.waiter, c.Wait.RetryAt)
}

func (r *waitingRoom) retryAt(tx *frontend.Tx, w *waiter, millis int64) {
	tx.Cancel(w.recheck)
	if millis > 0 {
		w.recheck = tx.AtUnixMilli(millis, func() {
			for _, key := range w.Keys {
				r.markReady(r.queues[dbKey{w.session.call.dbIndex, key}])
			}
		})
	}
}

func (r *waitingRoom) add(tx *frontend.Tx, w *waiter) {
	s := w.session
	if r.queues == nil {
		r.queues = map[dbKey]*waitQueue{}
		tx.Observe(s.hub)
	}
	w.places = make(map[*waitQueue]*list.Element, len(w.Keys))
	for _, key := range w.Keys {
		at := dbKey{s.call.dbIndex, key}
		if r.queues[at] == nil {
			r.queues[at] = &waitQueue{dbKey: at}
		}
		if q := r.queues[at]; w.places[q] == nil {
			w.places[q] = q.waiters.PushBack(w)
			if w.OnAnyType {
				q.onAnyType++
			}
		}
	}
	if w.Deadline > 0 {
		w.timer = tx.AtUnixMilli(w.Deadline, func() { r.release(tx, s, nil) })
	}
	r.waiters++
	s.waiter = w
	if r.arrival != nil {
		close(r.arrival)
		r.arrival = nil
	}
}

// remove takes a session out of the room, if it is there.
func (r *waitingRoom) remove(tx *frontend.Tx, s *Session) {
	w := s.waiter
	if w == nil {
		return
	}
	for q, place := range w.places {
		q.waiters.Remove(place)
		if q.waiters.Len() == 0 {
			delete(r.queues, q.dbKey)
		}
		if w.OnAnyType {
			q.onAnyType--
		}
	}
	tx.Cancel(w.timer)
	tx.Cancel(w.recheck)
	r.waiters--
	s.waiter = nil
}

// release unblocks a session with an error, or with nil as if it had timed out.
func (r *waitingRoom) release(tx *frontend.Tx, s *Session, err error) {
	s.writer()
	if err != nil {
		s.call.writeError(err)
	} else {
		s.waiter.TimeOut(s.call.W)
	}
	r.resume(tx, s)
}

// resume lets a session that has its reply go on.
func (r *waitingRoom) resume(tx *frontend.Tx, s *Session) {
	r.remove(tx, s)
	s.sendSoon()
	if s.inputWaiting {
		s.peer.Wake()
	}
}

func (r *waitingRoom) changed(c frontend.Change) {
	switch {
	case len(r.queues) == 0:
	case c.Class == frontend.ClassDatabase:
		for _, q := range slices.SortedFunc(maps.Values(r.queues), func(a, b *waitQueue) int {
			return cmp.Or(cmp.Compare(a.db, b.db), cmp.Compare(a.key, b.key))
		}) {
			r.markReady(q)
		}
	case c.Class != frontend.ClassMiss && c.Class != frontend.ClassLedger:
		r.markReady(r.queues[dbKey{c.DB, c.Key}])
	}
}

func (r *waitingRoom) markReady(q *waitQueue) {
	if q != nil && !q.ready {
		q.ready, r.ready = true, append(r.ready, q)
	}
}

// serve gives the waiters on keys that have changed their turn. Their commands may make more keys ready.
func (r *waitingRoom) serve(tx *frontend.Tx) {
	for len(r.ready) > 0 {
		q := r.ready[0]
		r.ready, q.ready = r.ready[1:], false
		for place := q.waiters.Front(); place != nil; {
			w, kind := place.Value.(*waiter), tx.DB(q.db).Quiet().Type(q.key)
			if kind == engine.TypeNone && q.onAnyType == 0 {
				break
			}
			place = place.Next()
			if kind == w.Type || w.OnAnyType {
				r.retry(tx, w)
			}
		}
	}
}

func (r *waitingRoom) retry(tx *frontend.Tx, w *waiter) {
	s := w.session
	if s.closing || s.peer.Left() {
		s.kill()
		return
	}
	w.again = false
	s.writer()
	interrupted := s.beginReply()
	w.invoke()
	s.endReply(interrupted)
	if w.again {
		s.sendSoon() // it may have been pushed something
	} else {
		r.resume(tx, s)
	}
}

// invoke runs the command again. A panic in it must not reach whoever brought the data.
func (w *waiter) invoke() {
	defer w.session.survivePanic()
	w.session.call.invokeAgain(fromWaiter, w.cmd, w.words)
}
