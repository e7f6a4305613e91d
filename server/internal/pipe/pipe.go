// Package pipe provides an in-memory network connection that, unlike net.Pipe,
// buffers as a socket does. Waiting on one lets time pass under testing/synctest.
package pipe

import (
	"bytes"
	"io"
	"net"
	"os"
	"sync"
	"time"
)

// Capacity is how many bytes a connection buffers in each direction.
const Capacity = 256 << 10

// A Conn is one end of a connection.
type Conn struct {
	in, out       *stream
	local, remote net.Addr
}

// New returns both ends of a connection between two addresses.
func New(clientAddr, serverAddr net.Addr) (client, server *Conn) {
	up, down := newStream(), newStream()
	return &Conn{down, up, clientAddr, serverAddr}, &Conn{up, down, serverAddr, clientAddr}
}

// A stream is one direction of a connection.
type stream struct {
	mu             sync.Mutex
	changed        sync.Cond
	data           bytes.Buffer
	reader, writer side
	writing        bool // so that two large writes do not interleave
}

// A side is the reading or the writing end of a stream.
type side struct {
	closed   bool
	deadline time.Time
	// Clients set a new deadline for every call, so the alarm is left running
	// while it is early enough, and moved only when it goes off.
	alarm   *time.Timer
	alarmAt time.Time
}

func newStream() *stream {
	s := new(stream)
	s.changed.L = &s.mu
	return s
}

func (e *side) err() error {
	switch {
	case e.closed:
		return net.ErrClosed
	case !e.deadline.IsZero() && time.Until(e.deadline) <= 0:
		return os.ErrDeadlineExceeded
	}
	return nil
}

// wait blocks until the stream changes or, at the latest, until the side's deadline.
func (s *stream) wait(e *side) {
	if !e.deadline.IsZero() && (e.alarmAt.IsZero() || e.deadline.Before(e.alarmAt)) {
		e.silence()
		e.alarmAt = e.deadline
		e.alarm = time.AfterFunc(time.Until(e.deadline), func() { s.update(func() { e.alarmAt = time.Time{} }) })
	}
	s.changed.Wait()
}

func (e *side) silence() {
	if e.alarm != nil {
		e.alarm.Stop()
	}
}

func (s *stream) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	s.changed.Broadcast()
}

func (c *Conn) Read(p []byte) (int, error) {
	s := c.in
	s.mu.Lock()
	defer s.mu.Unlock()
	for {
		if err := s.reader.err(); err != nil {
			return 0, c.opError("read", err)
		}
		if s.data.Len() > 0 || s.writer.closed || len(p) == 0 {
			s.changed.Broadcast()
			return s.data.Read(p)
		}
		s.wait(&s.reader)
	}
}

func (c *Conn) Write(p []byte) (n int, err error) {
	s := c.out
	s.mu.Lock()
	defer s.mu.Unlock()
	for mine := false; ; s.wait(&s.writer) {
		if err = s.writer.err(); err == nil && s.reader.closed {
			err = io.ErrClosedPipe
		}
		if mine = mine || !s.writing; mine && err == nil {
			n += s.put(p[n:])
		}
		if mine {
			s.writing = err == nil && n < len(p)
			s.changed.Broadcast()
		}
		if err != nil {
			return n, c.opError("write", err)
		}
		if n == len(p) {
			return n, nil
		}
	}
}

// TryWrite writes as much as fits without waiting.
func (c *Conn) TryWrite(p []byte) (n int) {
	c.out.update(func() { n = c.out.put(p) })
	return n
}

func (s *stream) put(p []byte) int {
	n, _ := s.data.Write(p[:min(len(p), Capacity-s.data.Len())])
	return n
}

// PeerClosed reports whether the other end is closed.
func (c *Conn) PeerClosed() (closed bool) {
	c.in.update(func() { closed = c.in.writer.closed })
	return closed
}

// Close closes this end. The other can still read what was written.
func (c *Conn) Close() error {
	c.in.update(c.in.reader.close)
	c.out.update(c.out.writer.close)
	return nil
}

func (e *side) close() {
	e.closed = true
	e.silence()
}

// SetReadDeadline implements [net.Conn].
func (c *Conn) SetReadDeadline(t time.Time) error {
	c.in.update(func() { c.in.reader.deadline = t })
	return nil
}

// SetWriteDeadline implements [net.Conn].
func (c *Conn) SetWriteDeadline(t time.Time) error {
	c.out.update(func() { c.out.writer.deadline = t })
	return nil
}

// SetDeadline implements [net.Conn].
func (c *Conn) SetDeadline(t time.Time) error {
	_ = c.SetReadDeadline(t)
	return c.SetWriteDeadline(t)
}

// LocalAddr implements [net.Conn].
func (c *Conn) LocalAddr() net.Addr { return c.local }

// RemoteAddr implements [net.Conn].
func (c *Conn) RemoteAddr() net.Addr { return c.remote }

func (c *Conn) opError(op string, err error) error {
	return &net.OpError{Op: op, Net: c.local.Network(), Source: c.local, Addr: c.remote, Err: err}
}
