package server

import (
	"context"
	"crypto/tls"
	"io"
	"net"
	"syscall"
	"time"

	"github.com/sellby-dev/sellby/server/internal/pipe"
)

// A relay is the transport of a connection that the loop cannot poll, such as one with TLS. Two
// goroutines copy between it and a pipe, so that to the loop it is a connection like those of Dial.
type relay struct {
	inMemory
	conn   net.Conn
	closed context.CancelFunc
}

// relayBuffer holds a record of TLS.
const relayBuffer = 16 << 10

// relay serves a connection until it is closed.
func (s *Server) relay(conn net.Conn) {
	client, served := pipe.New(conn.RemoteAddr(), conn.LocalAddr())
	open, closed := context.WithCancel(s.lifetime)
	r := &relay{inMemory{served}, conn, closed}
	if !s.loop.openPipe(served, r) {
		r.Abort()
		return
	}
	s.relays.Go(func() {
		copyAll(client, conn)
		_ = client.CloseWrite()
	})
	s.relays.Go(func() {
		stop := context.AfterFunc(s.lifetime, r.Abort)
		defer stop()
		defer r.Abort()
		defer client.Close()
		if half, ok := conn.(interface{ CloseWrite() error }); copyAll(conn, client) && ok && half.CloseWrite() == nil {
			<-open.Done()
		}
	})
}

// copyAll reports whether it came to the end. It hides the methods by which io.Copy would pass over the buffer.
func copyAll(to io.Writer, from io.Reader) bool {
	_, err := io.CopyBuffer(struct{ io.Writer }{to}, struct{ io.Reader }{from}, make([]byte, relayBuffer))
	return err == nil
}

// socket returns the connection beneath any TLS.
func (r *relay) socket() net.Conn {
	if secure, ok := r.conn.(*tls.Conn); ok {
		return secure.NetConn()
	}
	return r.conn
}

// Left asks the socket too, since the goroutine that reads it may not have run yet.
func (r *relay) Left() bool {
	left := r.inMemory.Left()
	if socket, ok := r.socket().(syscall.Conn); ok && !left {
		raw, err := socket.SyscallConn()
		if err == nil {
			err = raw.Control(func(fd uintptr) { left = hungUp(fd) })
		}
		return left || err != nil
	}
	return left
}

func (r *relay) SetKeepAlive(idle time.Duration) {
	if tcp, ok := r.socket().(*net.TCPConn); ok {
		_ = tcp.SetKeepAliveConfig(net.KeepAliveConfig{Enable: idle > 0, Idle: idle, Interval: idle / keepAliveProbes, Count: keepAliveProbes})
	}
}

// keepAliveProbes is how many probes go unanswered, within another idle time, before a connection is dropped.
const keepAliveProbes = 3

func (r *relay) Close() {
	_ = r.conn.SetWriteDeadline(time.Now().Add(drainTime)) // for what is still in the pipe
	r.inMemory.Close()
	r.closed()
}

func (r *relay) Abort() {
	_ = r.socket().Close() // closing TLS writes to the client, which could wait
	r.inMemory.Close()
	r.closed()
}
