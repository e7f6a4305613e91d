//go:build unix

package server

import (
	"net"
	"syscall"
)

// A socket is the transport of a TCP or Unix connection, whose descriptor Go has made non-blocking.
type socket struct {
	net.Conn
	raw syscall.RawConn

	// The write in progress. Keeping it here spares a closure for each.
	out     []byte
	written int
	write   func(fd uintptr) bool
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
	s := &socket{Conn: nc, raw: raw}
	s.write = func(fd uintptr) bool {
		s.written, _ = syscall.Write(int(fd), s.out)
		return true
	}
	return s
}

func (s *socket) TryWrite(p []byte) int {
	s.out, s.written = p, 0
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
