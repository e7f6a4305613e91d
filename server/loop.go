package server

import (
	"log/slog"
	"maps"
	"net"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sellby-dev/sellby/server/internal/session"
	"github.com/sellby-dev/sellby/server/resp"
)

// A turn is a connection's claim to have some of its input read and run, and its output sent.
type turn struct {
	conn *conn
	// input is how many bytes arrived with it, or allArrived.
	input int
	// hungUp is set if the client will send nothing after those.
	hungUp bool
}

// allArrived stands for whatever a socket holds when its turn begins, since epoll gives no sizes.
const allArrived = -1

// A loop runs all of a server's commands, one turn at a time and in the order in which they arrived.
//
// It has no goroutine of its own. Whoever adds a turn while none is being taken takes it: the
// goroutine that waits on epoll, a client that writes over Dial, or one that is started for the purpose.
type loop struct {
	hub    *session.Hub
	logger *slog.Logger
	// spares are the buffers for input. They belong to whoever has the turn.
	spares resp.Spares

	stopping atomic.Bool    // every turn now closes its connection
	workers  sync.WaitGroup // the open connections, and the goroutines that take turns

	// mu guards the rest. It is held only briefly, and may be taken under the engine's lock.
	mu     sync.Mutex
	queue  []turn
	next   int  // the first turn in queue that is not yet taken
	taken  bool // someone is taking turns, and will go on until none is left
	conns  map[*conn]struct{}
	poller *poller // nil until a listener needs one
}

// newConn returns a connection that is yet to have its first turn, or nil if the loop is stopping. It needs mu.
func (l *loop) newConn(t transport, local, remote net.Addr) *conn {
	if l.stopping.Load() {
		return nil
	}
	c := &conn{transport: t, loop: l, local: local, remote: remote}
	l.conns[c] = struct{}{}
	l.workers.Add(1)
	return c
}

func (l *loop) forget(c *conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.conns, c)
	l.workers.Done()
}

// run adds a turn after those of all that has arrived so far. If no other is waiting it takes that
// turn itself, short of any script, so that a client in this process needs no change of goroutine.
func (l *loop) run(t turn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, open := l.conns[t.conn]; !open {
		return
	}
	l.poller.collect()
	if l.taken || len(l.queue) > 0 {
		l.add(t)
		return
	}
	// The turn may close the last connection, and stop must still wait for the turns that were added meanwhile.
	l.workers.Add(1)
	defer l.workers.Done()
	l.taken = true
	l.mu.Unlock()
	finished := t.conn.take(&t, false)
	l.mu.Lock()
	l.taken = false
	if !finished {
		l.queue = slices.Insert(l.queue, 0, t)
	}
	l.takeInBackground()
}

// wake adds a turn with no input, and never takes it itself.
func (l *loop) wake(c *conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.add(turn{conn: c})
}

// add needs mu. It passes over a closed connection, whose turn would start a goroutine that stop does not wait for.
func (l *loop) add(t turn) {
	if _, open := l.conns[t.conn]; open {
		l.queue = append(l.queue, t)
	}
	l.takeInBackground()
}

func (l *loop) takeInBackground() {
	if !l.taken && len(l.queue) > 0 {
		l.taken = true
		l.workers.Go(l.takeAll)
	}
}

// takeArrivals is for the goroutine that waits on epoll.
func (l *loop) takeArrivals() {
	l.mu.Lock()
	l.poller.collect()
	mine := !l.taken
	l.taken = true
	l.mu.Unlock()
	if mine {
		l.takeAll()
	}
}

// takeAll is for whoever has set taken.
func (l *loop) takeAll() {
	for {
		l.mu.Lock()
		if l.next == len(l.queue) {
			l.queue, l.next, l.taken = l.queue[:0], 0, false
			l.mu.Unlock()
			return
		}
		t := l.pop()
		l.mu.Unlock()
		t.conn.take(&t, true)
	}
}

// pop needs mu. It drops the turns that are taken once they are half of the queue, which may never be empty.
func (l *loop) pop() turn {
	t := l.queue[l.next]
	l.queue[l.next] = turn{}
	l.next++
	if l.next > len(l.queue)/2 {
		l.queue, l.next = slices.Delete(l.queue, 0, l.next), 0
	}
	return t
}

// serveOthers takes the waiting turns from within that of a busy script. The script's own connection keeps its place.
func (l *loop) serveOthers() {
	l.mu.Lock()
	l.poller.collect()
	waiting := slices.Clone(l.queue[l.next:])
	clear(l.queue)
	l.queue, l.next = l.queue[:0], 0
	l.mu.Unlock()

	var postponed []turn
	for _, t := range waiting {
		if t.conn.inTurn {
			postponed = append(postponed, t)
		} else {
			t.conn.take(&t, true)
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.queue = slices.Insert(l.queue, 0, postponed...)
}

// stop closes every connection, and returns once no turn is being taken.
func (l *loop) stop() {
	l.mu.Lock()
	l.stopping.Store(true)
	conns := slices.Collect(maps.Keys(l.conns))
	l.mu.Unlock()
	for _, c := range conns {
		l.run(turn{conn: c})
	}
	l.workers.Wait()

	l.mu.Lock()
	p := l.poller
	l.poller = nil
	l.mu.Unlock()
	p.close()
}
