package server

import (
	"errors"
	"net"
	"sync/atomic"
	"time"

	"github.com/sellby-dev/sellby/server/internal/session"
	"github.com/sellby-dev/sellby/server/resp"
)

// A transport carries a connection's bytes. None of its methods waits.
type transport interface {
	// TryRead returns 0 and no error if nothing has arrived.
	TryRead(p []byte) (int, error)
	// Unread returns the number of bytes that have arrived.
	Unread() int
	// TryWrite writes what it can. If that is not all, the connection gets a turn when there is room.
	TryWrite(p []byte) (int, error)
	// Left reports whether the client is known to have closed its end.
	Left() bool
	SetKeepAlive(idle time.Duration)
	// CloseWrite lets the client read to the end of what was written.
	CloseWrite()
	// Close still delivers what was written, and Abort need not.
	Close()
	Abort()
}

const (
	// drainTime is how long a client has to read its last replies.
	drainTime = time.Minute
	// lingerTime is how long its input is discarded after those. Closing a socket
	// while input arrives resets it, and loses the output that the system still holds.
	lingerTime = 2 * time.Second
)

// A conn is a client's connection, and its session's [session.Peer]. Its fields belong to whoever has the turn.
type conn struct {
	transport
	loop          *loop
	local, remote net.Addr

	session *session.Session // nil before the first turn
	input   resp.Framer
	reader  turnReader
	inTurn  bool

	ended    bool          // the client has sent all that it will
	stage    session.State // Idle while it is open, and then each stage of closing
	deadline *time.Timer   // of that stage
	overdue  atomic.Bool   // set by the timer
}

func (c *conn) LocalAddr() net.Addr  { return c.local }
func (c *conn) RemoteAddr() net.Addr { return c.remote }
func (c *conn) Wake()                { c.loop.wake(c) }

// A turnReader reads no more than arrived with a turn, so that later input waits behind other clients'.
type turnReader struct {
	source transport
	turn
}

func (r *turnReader) more() bool { return r.input != 0 || r.hungUp }

func (r *turnReader) Read(p []byte) (int, error) {
	if r.input > 0 {
		p = p[:min(len(p), r.input)]
	}
	n, err := r.source.TryRead(p)
	switch {
	case n == 0:
		r.input, r.hungUp = 0, false
	case r.input > 0:
		r.input -= n
	case n == len(p):
		r.input = r.source.Unread()
	default:
		r.input = 0
	}
	return n, err
}

// take reads and runs a turn's input. If it stops before a script, it reports false and leaves the rest in t.
func (c *conn) take(t *turn, mayRunScripts bool) (finished bool) {
	if c.stage == session.Aborted {
		return true
	}
	if c.session == nil {
		c.session = c.loop.hub.Open(c)
	}
	if c.loop.stopping.Load() || c.overdue.Load() {
		c.giveUp()
		return true
	}
	c.inTurn, c.reader = true, turnReader{c.transport, *t}
	c.input.Borrow(&c.loop.spares)
	state := c.serve(mayRunScripts)
	if state >= session.Draining {
		c.discardInput()
	}
	c.input.GiveBack(&c.loop.spares)
	c.inTurn, *t = false, c.reader.turn
	c.advance(state)
	return state != session.Scripted
}

func (c *conn) serve(mayRunScripts bool) session.State {
	for {
		if c.reader.more() && c.stage == session.Idle {
			c.fill()
		}
		state := session.Ready
		for state == session.Ready {
			state = c.session.Run(&c.input, mayRunScripts)
		}
		switch {
		case state != session.Idle:
			return state
		case c.ended:
			c.session.EndInput()
		case !c.reader.more():
			return state
		}
	}
}

func (c *conn) fill() {
	_, err := c.input.Fill(&c.reader)
	if errors.Is(err, resp.ErrTooMuchInput) {
		go c.loop.logger.Warn("dropping a client", "addr", c.remote, "reason", err) // so that a slow log holds up nobody
		c.session.Abort()
	}
	c.ended = c.ended || err != nil
}

// discardInput goes on reading, since a client that is still writing would otherwise never come to read.
func (c *conn) discardInput() {
	c.input.Discard()
	for c.reader.more() && !c.ended {
		c.fill()
		c.input.Discard()
	}
}

// advance takes the next step in closing the connection, if its session has come to that.
func (c *conn) advance(state session.State) {
	switch {
	case state == session.Aborted:
		c.close(c.Abort)
	case state == session.Finished && c.ended:
		c.close(c.Close)
	case state == c.stage:
	case state == session.Draining:
		c.enter(state, drainTime)
	case state == session.Finished:
		c.CloseWrite()
		c.enter(state, lingerTime)
	}
}

func (c *conn) enter(stage session.State, limit time.Duration) {
	if c.deadline != nil {
		c.deadline.Stop()
	}
	c.stage = stage
	c.deadline = time.AfterFunc(limit, func() {
		c.overdue.Store(true)
		c.Wake()
	})
}

// giveUp closes a connection whose time is up.
func (c *conn) giveUp() {
	c.session.Abort()
	if c.stage == session.Finished {
		c.close(c.Close)
	} else {
		c.close(c.Abort)
	}
}

func (c *conn) close(closeTransport func()) {
	if c.deadline != nil {
		c.deadline.Stop()
	}
	c.stage, c.input = session.Aborted, resp.Framer{}
	closeTransport()
	c.loop.forget(c)
}
