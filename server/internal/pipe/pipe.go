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
	peer          *Conn
	notify        func(arrived int, hungUp bool)
}

// New returns both ends of a connection between two addresses.
func New(clientAddr, serverAddr net.Addr) (client, server *Conn) {
	up, down := newStream(), newStream()
	client = &Conn{in: down, out: up, local: clientAddr, remote: serverAddr}
	server = &Conn{in: up, out: down, local: serverAddr, remote: clientAddr, peer: client}
	client.peer = server
	return client, server
}

// Notify is for an end that never waits, and must be called before the other is used. The other end then
// calls f, with no lock held: when it has written, when it will write no more, and when it has made room after a short TryWrite.
func (c *Conn) Notify(f func(arrived int, hungUp bool)) { c.notify = f }

func (c *Conn) tellPeer(arrived int, hungUp bool) {
	if c.peer.notify != nil {
		c.peer.notify(arrived, hungUp)
	}
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// A stream is one direction of a connection.
type stream struct {
	mu             sync.Mutex // guards the rest; no other lock is taken under it
	changed        sync.Cond
	data           *bytes.Buffer // nil while it is empty, so that an idle connection holds no buffer
	reader, writer side
	writing        bool // so that two large writes do not interleave
	refused        bool // TryWrite has found too little room since the last read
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

func (s *stream) len() int {
	if s.data == nil {
		return 0
	}
	return s.data.Len()
}

func (s *stream) put(p []byte) int {
	p = p[:min(len(p), Capacity-s.len())]
	if len(p) == 0 {
		return 0
	}
	if s.data == nil {
		s.data = buffers.Get().(*bytes.Buffer)
	}
	s.data.Write(p)
	s.changed.Broadcast()
	return len(p)
}

// take returns 0 and no error if nothing has arrived.
func (s *stream) take(p []byte) (int, error) {
	if s.data == nil {
		if s.writer.closed {
			return 0, io.EOF
		}
		return 0, nil
	}
	n, _ := s.data.Read(p)
	if s.data.Len() == 0 {
		s.data.Reset()
		buffers.Put(s.data)
		s.data = nil
	}
	s.changed.Broadcast()
	return n, nil
}

func (c *Conn) Read(p []byte) (int, error) {
	n, madeRoom, err := c.read(p)
	if madeRoom {
		c.tellPeer(0, false)
	}
	return n, err
}

func (c *Conn) read(p []byte) (n int, madeRoom bool, err error) {
	s := c.in
	s.mu.Lock()
	defer s.mu.Unlock()
	for {
		if err := s.reader.err(); err != nil {
			return 0, false, c.opError("read", err)
		}
		if s.data != nil || s.writer.closed || len(p) == 0 {
			n, err = s.take(p)
			madeRoom, s.refused = s.refused, false
			return n, madeRoom, err
		}
		s.wait(&s.reader)
	}
}

// TryRead reads what has arrived, without waiting. It returns 0 and no error if nothing has.
func (c *Conn) TryRead(p []byte) (int, error) {
	c.in.mu.Lock()
	defer c.in.mu.Unlock()
	return c.in.take(p)
}

// Unread returns the number of bytes that have arrived.
func (c *Conn) Unread() int {
	c.in.mu.Lock()
	defer c.in.mu.Unlock()
	return c.in.len()
}

func (c *Conn) Write(p []byte) (written int, err error) {
	for mine := false; ; mine = true {
		n, err := c.writeSome(p[written:], mine)
		written += n
		if n > 0 {
			c.tellPeer(n, false)
		}
		if err != nil || written == len(p) {
			return written, err
		}
	}
}

// writeSome waits until it can write any of p. Until all is written the stream is mine, and other writes wait.
func (c *Conn) writeSome(p []byte, mine bool) (int, error) {
	s := c.out
	s.mu.Lock()
	defer s.mu.Unlock()
	for {
		if err := s.writeErr(); err != nil {
			s.writing = s.writing && !mine
			s.changed.Broadcast()
			return 0, c.opError("write", err)
		}
		if (mine || !s.writing) && (s.len() < Capacity || len(p) == 0) {
			n := s.put(p)
			s.writing = n < len(p)
			return n, nil
		}
		s.wait(&s.writer)
	}
}

func (s *stream) writeErr() error {
	if err := s.writer.err(); err != nil || !s.reader.closed {
		return err
	}
	return io.ErrClosedPipe
}

// TryWrite writes as much as fits without waiting.
func (c *Conn) TryWrite(p []byte) (int, error) {
	s := c.out
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.writeErr(); err != nil {
		return 0, err
	}
	n := s.put(p)
	s.refused = n < len(p)
	return n, nil
}

// PeerClosed reports whether the other end will write no more.
func (c *Conn) PeerClosed() bool {
	c.in.mu.Lock()
	defer c.in.mu.Unlock()
	return c.in.writer.closed
}

// Close closes this end. The other can still read what was written.
func (c *Conn) Close() error {
	c.in.update(c.in.reader.close)
	return c.CloseWrite()
}

// CloseWrite lets the other end read to the end of what was written.
func (c *Conn) CloseWrite() error {
	c.out.update(c.out.writer.close)
	c.tellPeer(0, true)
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
