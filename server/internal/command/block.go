package command

import (
	"cmp"
	"container/list"
	"maps"
	"math"
	"slices"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/number"
)

// A wait is what a blocking command found no data for. The command is run
// again, with the words that the call has then, whenever one of the keys
// changes and is of the right type, until it no longer asks to block.
type wait struct {
	keys     []string
	kind     engine.Type
	deadline int64 // in Unix milliseconds on the engine's clock, or 0 for none
	retryAt  int64 // unless 0, a time at which to run the command again though no key has changed
	// onAnyType also runs the command again if a key is removed or gets another type.
	onAnyType bool
	// giveUp writes the reply to a timeout. By default that is a null array.
	giveUp func(*Session)
}

// A waiter is a blocked client.
type waiter struct {
	wait
	session *Session
	cmd     *command
	words   []string
	places  map[*waitQueue]*list.Element
	timer   *engine.Timer
	recheck *engine.Timer // for retryAt
	again   bool          // the command asked to block again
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
}

// secondsTimeout reads a timeout in seconds, which may have a fraction, as a deadline for a wait.
func (c *call) secondsTimeout() int64 { return c.parseSecondsTimeout(c.next()) }

func (c *call) parseSecondsTimeout(word string) int64 {
	seconds, ok := number.ParseFloat(word)
	if !ok {
		c.fail(failure("ERR timeout is not a float or out of range"))
	}
	if seconds*1000 >= math.MaxInt64 {
		c.fail(errTimeoutRange)
	}
	return c.deadlineAfter(int64(max(math.Ceil(seconds*1000-1e-9*min(1, math.Abs(seconds))), -1)))
}

// millisTimeout reads a timeout in milliseconds as a deadline for a wait.
func (c *call) millisTimeout() int64 {
	return c.deadlineAfter(c.parseInt(c.next(), failure("ERR timeout is not an integer or out of range")))
}

const errTimeoutRange failure = "ERR timeout is out of range"

func (c *call) deadlineAfter(millis int64) int64 {
	now := c.tx.UnixMilli()
	if !c.tx.Frozen() && c.tx.Now().UnixMicro()%1000 > 0 {
		now++ // or the client would wait for up to a millisecond less than it asked
	}
	switch {
	case millis < 0:
		c.fail(failure("ERR timeout is negative"))
	case millis > math.MaxInt64-now:
		c.fail(errTimeoutRange)
	case millis > 0:
		return now + millis
	}
	return 0
}

// block ends a handler that has nothing to reply yet. Where nothing may block, it times out at once.
func (c *call) block(w wait) error {
	switch s := c.Session; {
	case s.indivisible:
		w.timeOut(s)
		return nil
	case s.waiter != nil:
		s.waiter.again = true
	default:
		w.keys = cloned(w.keys)
		s.hub.waiting.add(c.tx, &waiter{wait: w, session: s, cmd: c.cmd, words: cloned(c.words)})
	}
	c.hub.waiting.retryAt(c.tx, c.waiter, w.retryAt)
	return nil
}

func (r *waitingRoom) retryAt(tx *engine.Tx, w *waiter, millis int64) {
	if tx.Cancel(w.recheck); millis > 0 {
		w.recheck = tx.AtUnixMilli(millis, func(*engine.Tx) {
			for _, key := range w.keys {
				r.markReady(r.queues[dbKey{w.session.dbIndex, key}])
			}
		})
	}
}

func (w wait) timeOut(s *Session) {
	if w.giveUp != nil {
		w.giveUp(s)
	} else {
		s.w.NullArray()
	}
}

func (r *waitingRoom) add(tx *engine.Tx, w *waiter) {
	s := w.session
	if r.queues == nil {
		r.queues = map[dbKey]*waitQueue{}
		tx.Observe(s.hub)
	}
	w.places = make(map[*waitQueue]*list.Element, len(w.keys))
	for _, key := range w.keys {
		at := dbKey{s.dbIndex, key}
		if r.queues[at] == nil {
			r.queues[at] = &waitQueue{dbKey: at}
		}
		if q := r.queues[at]; w.places[q] == nil {
			w.places[q] = q.waiters.PushBack(w)
			if w.onAnyType {
				q.onAnyType++
			}
		}
	}
	if w.deadline > 0 {
		w.timer = tx.AtUnixMilli(w.deadline, func(tx *engine.Tx) { r.release(tx, s, nil) })
	}
	r.waiters++
	s.waiter = w
	s.parked.Store(true)
}

// remove takes a session out of the room, if it is there.
func (r *waitingRoom) remove(tx *engine.Tx, s *Session) {
	w := s.waiter
	if w == nil {
		return
	}
	for q, place := range w.places {
		if q.waiters.Remove(place); q.waiters.Len() == 0 {
			delete(r.queues, q.dbKey)
		}
		if w.onAnyType {
			q.onAnyType--
		}
	}
	tx.Cancel(w.timer)
	tx.Cancel(w.recheck)
	r.waiters--
	s.waiter = nil
}

// release unblocks a session with an error, or with nil as if it had timed out.
func (r *waitingRoom) release(tx *engine.Tx, s *Session, err error) {
	if err != nil {
		s.writeError(err)
	} else {
		s.waiter.timeOut(s)
	}
	r.resume(tx, s)
}

// resume lets a session that has its reply go on.
func (r *waitingRoom) resume(tx *engine.Tx, s *Session) {
	r.remove(tx, s)
	s.queueReplies()
	s.parked.Store(false)
	s.peer.Wake()
}

func (r *waitingRoom) changed(c engine.Change) {
	switch {
	case len(r.queues) == 0:
	case c.Class == engine.ClassDatabase:
		for _, q := range slices.SortedFunc(maps.Values(r.queues), func(a, b *waitQueue) int {
			return cmp.Or(cmp.Compare(a.db, b.db), cmp.Compare(a.key, b.key))
		}) {
			r.markReady(q)
		}
	case c.Class != engine.ClassMiss:
		r.markReady(r.queues[dbKey{c.DB, c.Key}])
	}
}

func (r *waitingRoom) markReady(q *waitQueue) {
	if q != nil && !q.ready {
		q.ready, r.ready = true, append(r.ready, q)
	}
}

// serve gives the waiters on keys that have changed their turn. Their commands may make more keys ready.
func (r *waitingRoom) serve(tx *engine.Tx) {
	for len(r.ready) > 0 {
		q := r.ready[0]
		r.ready, q.ready = r.ready[1:], false
		for place := q.waiters.Front(); place != nil; {
			w, kind := place.Value.(*waiter), tx.DB(q.db).Quiet().Type(q.key)
			if kind == engine.TypeNone && q.onAnyType == 0 {
				break
			}
			if place = place.Next(); kind == w.kind || w.onAnyType {
				r.retry(tx, w)
			}
		}
	}
}

func (r *waitingRoom) retry(tx *engine.Tx, w *waiter) {
	s := w.session
	if s.peer.Left() {
		s.kill(tx)
		return
	}
	interrupted := s.hub.current // by a command that moves the clock
	w.again, s.hub.current = false, s
	w.invoke()
	s.endCommand()
	if s.hub.current = interrupted; !w.again {
		r.resume(tx, s)
	} else if len(s.w.Buf) > 0 {
		s.queueReplies()
		s.peer.Wake()
	}
}

// invoke runs the command again. A panic in it must not reach whoever brought the data.
func (w *waiter) invoke() {
	defer w.session.survivePanic()
	w.session.invoke(w.cmd, w.words)
}
