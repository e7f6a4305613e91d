package server

import (
	"context"
	"net"
	"os"
	"strconv"
	"syscall"
	"time"

	"github.com/sellby-dev/sellby/server/internal/pipe"
)

// Dial connects to the server in memory. The connection buffers and has deadlines, like a socket.
// The network and the address are ignored, and are there so that the method fits the Dialer
// option of Redis clients. A closed server refuses, as a port would.
func (s *Server) Dial(ctx context.Context, _, _ string) (net.Conn, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	client, served := pipe.New(memoryAddr(s.dialed.Add(1)), memoryAddr(0))
	if !s.loop.openPipe(served, inMemory{served}) {
		return nil, &net.OpError{Op: "dial", Net: "memory", Err: os.NewSyscallError("connect", syscall.ECONNREFUSED)}
	}
	return client, nil
}

// A memoryAddr names an end of an in-memory connection, in the form host:port that clients expect.
type memoryAddr int

func (memoryAddr) Network() string  { return "memory" }
func (a memoryAddr) String() string { return "memory:" + strconv.Itoa(int(a)) }

// openPipe starts serving the end of a pipe, unless the loop is stopping.
func (l *loop) openPipe(served *pipe.Conn, t transport) bool {
	l.mu.Lock()
	c := l.newConn(t, served.LocalAddr(), served.RemoteAddr())
	l.mu.Unlock()
	if c == nil {
		return false
	}
	served.Notify(func(arrived int, hungUp bool) { l.run(turn{c, arrived, hungUp}) })
	l.run(turn{conn: c}) // now, so that clients get their ids in the order in which they came
	return true
}

// inMemory is the transport of a pipe.
type inMemory struct{ *pipe.Conn }

func (t inMemory) Left() bool               { return t.PeerClosed() }
func (t inMemory) CloseWrite()              { _ = t.Conn.CloseWrite() }
func (t inMemory) Close()                   { _ = t.Conn.Close() }
func (t inMemory) Abort()                   { t.Close() }
func (inMemory) SetKeepAlive(time.Duration) {}
