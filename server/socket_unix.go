//go:build unix

package server

import (
	"cmp"
	"io"
	"net"
	"syscall"
)

// A socket is the transport of a TCP or Unix connection, whose descriptor Go has made non-blocking.
type socket struct {
	raw syscall.RawConn

	// The read and the write in progress. Keeping them here spares a closure for each.
	in, out      []byte
	got, written int
	more         bool
	readErr      error
	read, write  func(fd uintptr) bool

	streak  int // of reads that did not have to wait
	monitor monitor
}

func socketTransport(nc net.Conn) transport {
	var raw syscall.RawConn
	switch c := nc.(type) { // not any syscall.Conn, since a wrapper's own Write must not be bypassed
	case *net.TCPConn:
		raw, _ = c.SyscallConn()
	case *net.UnixConn:
		raw, _ = c.SyscallConn()
	}
	if raw == nil {
		return opaque{nc}
	}
	s := &socket{raw: raw}
	s.read = func(fd uintptr) bool {
		if s.got, s.readErr = read(fd, s.in); s.readErr == syscall.EAGAIN {
			s.streak = 0
			return false
		}
		return true
	}
	s.write = func(fd uintptr) bool {
		s.written, _ = write(fd, s.out, s.more)
		return true
	}
	return s
}

func (s *socket) Read(p []byte) (int, error) {
	const longStreak = 16
	if s.streak++; s.streak%longStreak == 0 {
		s.Dwell()
	}
	s.in = p
	err := s.raw.Read(s.read)
	s.in = nil
	switch err = cmp.Or(err, s.readErr); {
	case err == syscall.EINTR:
		return 0, nil
	case err != nil:
		return 0, err
	case s.got == 0:
		return 0, io.EOF
	}
	return s.got, nil
}

func (s *socket) Dwell() { s.monitor.alert() }

func (s *socket) TryWrite(p []byte, more bool) int {
	s.out, s.more, s.written = p, more, 0
	_ = s.raw.Write(s.write) // the blocking write that follows a short one reports any error
	s.out = nil
	return max(s.written, 0)
}

func (s *socket) PeerClosed() (closed bool) {
	err := s.raw.Control(func(fd uintptr) {
		n, _, err := syscall.Recvfrom(int(fd), make([]byte, 1), syscall.MSG_PEEK)
		closed = n == 0 && err == nil || err == syscall.ECONNRESET
	})
	return closed || err != nil
}
