package server

import (
	"encoding/binary"
	"io"
	"net"
	"syscall"
	"time"
	"unsafe"
)

// A socket is the transport of a TCP or Unix connection that the poller has accepted.
type socket struct {
	poller *poller
	token  token
	fd     int
	tcp    bool
	// arrival is when its unread input came, for the poller.
	arrival int64
	// awaitsRoom is set while epoll is to report room for output. The engine's lock guards it.
	awaitsRoom bool
}

func (s *socket) TryRead(p []byte) (int, error) {
	n, err := syscall.Read(s.fd, p)
	switch {
	case err == syscall.EAGAIN:
		return 0, nil
	case err != nil:
		return 0, err
	case n == 0:
		return 0, io.EOF
	}
	return n, nil
}

func (s *socket) Unread() int {
	var n int32
	_, _, _ = syscall.Syscall(syscall.SYS_IOCTL, uintptr(s.fd), syscall.TIOCINQ, uintptr(unsafe.Pointer(&n)))
	return int(n)
}

func (s *socket) TryWrite(p []byte) (int, error) {
	n, err := syscall.Write(s.fd, p)
	if err != nil && err != syscall.EAGAIN {
		return 0, err
	}
	n = max(n, 0)
	// Asking for room all the time would give a Unix socket an event, and so a place in the order, at each read of its client.
	if full := n < len(p); full != s.awaitsRoom {
		s.awaitsRoom = full
		return n, s.poller.watch(syscall.EPOLL_CTL_MOD, s.fd, s.token, full)
	}
	return n, nil
}

func (s *socket) Left() bool { return hungUp(uintptr(s.fd)) }

func (s *socket) SetKeepAlive(idle time.Duration) {
	const longest = 32767 // seconds that Linux takes
	if seconds := min(int(idle.Seconds()), longest); s.tcp && seconds > 0 {
		_ = syscall.SetsockoptInt(s.fd, syscall.IPPROTO_TCP, syscall.TCP_KEEPIDLE, seconds)
		_ = syscall.SetsockoptInt(s.fd, syscall.IPPROTO_TCP, syscall.TCP_KEEPINTVL, max(1, seconds/keepAliveProbes))
		_ = syscall.SetsockoptInt(s.fd, syscall.IPPROTO_TCP, syscall.TCP_KEEPCNT, keepAliveProbes)
		_ = syscall.SetsockoptInt(s.fd, syscall.SOL_SOCKET, syscall.SO_KEEPALIVE, 1)
	}
}

func (s *socket) CloseWrite() { _ = syscall.Shutdown(s.fd, syscall.SHUT_WR) }
func (s *socket) Abort()      { s.Close() }

func (s *socket) Close() {
	s.poller.forget(s)
	_ = syscall.Close(s.fd)
}

// peekArrival returns when the first unread bytes came, in nanoseconds, or 0 if the system does not say. It needs the loop's mu.
func (s *socket) peekArrival() int64 {
	// The time stamp is the only control message that is asked for: a header, the seconds and the nanoseconds.
	const header, size = syscall.SizeofCmsghdr, syscall.SizeofCmsghdr + 16
	first, control := s.poller.peeked[:1], s.poller.peeked[8:][:size]
	if _, n, _, _, _ := syscall.Recvmsg(s.fd, first, control, syscall.MSG_PEEK); n != size {
		return 0
	}
	return int64(binary.NativeEndian.Uint64(control[header:])*1e9 + binary.NativeEndian.Uint64(control[header+8:]))
}

func addrOf(address syscall.Sockaddr) net.Addr {
	switch a := address.(type) {
	case *syscall.SockaddrInet4:
		return &net.TCPAddr{IP: a.Addr[:], Port: a.Port}
	case *syscall.SockaddrInet6:
		return &net.TCPAddr{IP: a.Addr[:], Port: a.Port}
	case *syscall.SockaddrUnix:
		return &net.UnixAddr{Net: "unix", Name: a.Name}
	}
	return &net.UnixAddr{Net: "unix"}
}

// hungUp reports whether the other end of a socket is closed, even if some of what it sent is unread.
func hungUp(fd uintptr) bool {
	return ppoll([]pollFD{{fd: int32(fd), events: syscall.EPOLLRDHUP}}, new(syscall.Timespec)) > 0
}

// A pollFD is C's struct pollfd, whose events have the same values as epoll's.
type pollFD struct {
	fd               int32
	events, returned int16
}

// ppoll waits, for ever if timeout is nil, and returns how many descriptors are ready. Package syscall has no wrapper for it.
func ppoll(fds []pollFD, timeout *syscall.Timespec) int {
	for {
		n, _, errno := syscall.Syscall6(syscall.SYS_PPOLL, uintptr(unsafe.Pointer(&fds[0])), uintptr(len(fds)), uintptr(unsafe.Pointer(timeout)), 0, 0, 0)
		if errno != syscall.EINTR {
			return int(n)
		}
	}
}
