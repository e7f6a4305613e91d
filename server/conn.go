package server

import (
	"crypto/tls"
	"errors"
	"io"
	"log/slog"
	"net"
	"os"
	"sync"
	"time"

	"github.com/sellby-dev/sellby/server/internal/command"
	"github.com/sellby-dev/sellby/server/internal/pipe"
	"github.com/sellby-dev/sellby/server/resp"
)

// A transport is what a connection can do beyond [net.Conn].
type transport interface {
	io.Reader
	// TryWrite writes as much as it can without waiting. With more, it may hold the end back for the next write.
	TryWrite(p []byte, more bool) int
	// PeerClosed reports whether the other end is known to be closed.
	PeerClosed() bool
	// Dwell says that the reader may not pause for a while.
	Dwell()
}

// opaque is the transport of a connection, such as one with TLS, that offers nothing more.
type opaque struct{ net.Conn }

func (opaque) TryWrite([]byte, bool) int { return 0 }
func (opaque) PeerClosed() bool          { return false }
func (opaque) Dwell()                    {}

type inMemory struct{ *pipe.Conn }

func (c inMemory) TryWrite(p []byte, _ bool) int { return c.Conn.TryWrite(p) }
func (inMemory) Dwell()                          {}

// A conn is a client's connection. One goroutine reads from it and runs its
// commands. That goroutine never waits to write, and goes on reading while a
// command blocks, so it notices when the client leaves.
type conn struct {
	net.Conn
	outbox
	transport transport
	logger    *slog.Logger
}

func newConn(nc net.Conn, logger *slog.Logger) *conn {
	c := &conn{Conn: nc, logger: logger}
	if memory, ok := nc.(*pipe.Conn); ok {
		c.transport = inMemory{memory}
	} else {
		c.transport = socketTransport(nc)
	}
	c.conn = c
	c.events.Stalled = func() { c.limitTo(0) }
	return c
}

// Replies are held back until this many bytes of them, or the end of the input.
const flushSize = 64 << 10

func (c *conn) serve(session *command.Session) {
	defer c.finish()
	defer session.Close()
	var input resp.Framer
	for {
		_, err := input.Fill(c.transport)
		if errors.Is(err, os.ErrDeadlineExceeded) { // from Wake
			err = c.SetReadDeadline(time.Time{})
		}
		for session.Run(&input) {
			if c.Unsent() >= flushSize {
				c.flush()
			}
		}
		c.flush()
		if errors.Is(err, resp.ErrTooMuchInput) {
			c.drop(err.Error())
		} else if session.Stranger() {
			c.limitTo(maxUnsentBeforeAuth)
		}
		if err != nil || session.Closing() {
			return
		}
	}
}

func (c *conn) refuse(reason error) {
	var w resp.Writer
	w.Error(reason.Error())
	c.Queue(w.Buf)
	c.flush()
	c.finish()
}

// finish closes the connection once its output is sent, or the client has had long enough to read it.
func (c *conn) finish() {
	const patience = time.Minute
	_ = c.SetDeadline(time.Now().Add(patience))
	// A client that is still writing would otherwise never come to read.
	var discarding sync.WaitGroup
	discarding.Go(func() { _, _ = io.Copy(io.Discard, c.transport) })
	c.stop()
	// Closing a socket while input arrives resets it, and loses the output that the system still holds.
	if tcp, ok := c.Conn.(*net.TCPConn); ok && tcp.CloseWrite() == nil {
		discarding.Wait()
	}
	_ = c.Close()
	discarding.Wait()
}

// Wake interrupts the read that the connection's goroutine is in, or its next one.
func (c *conn) Wake() { _ = c.SetReadDeadline(time.Unix(1, 0)) }

func (c *conn) Left() bool { return c.transport.PeerClosed() }

func (c *conn) Dwell() { c.transport.Dwell() }

func (c *conn) Abort() {
	nc := c.Conn
	if secure, ok := nc.(*tls.Conn); ok {
		nc = secure.NetConn() // closing TLS writes to the client, which could wait
	}
	_ = nc.Close()
}

func (c *conn) drop(reason string) {
	go c.logger.Warn("dropping a client", "addr", c.RemoteAddr(), "reason", reason) // not with the engine locked
	c.Abort()
}
