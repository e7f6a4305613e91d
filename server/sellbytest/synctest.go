package sellbytest

import (
	"context"
	"errors"
	"net"
	"runtime"
	"time"
)

var (
	errAddrInBubble = errors.New("Addr cannot be used inside testing/synctest, whose clock stops while anyone waits on a socket: use Dial")
	errOuterServer  = errors.New("a server that was started outside testing/synctest cannot be used inside it: call Start in the bubble")
)

// The resolver makes its channels on first use, and they crash the program if that is inside a
// bubble and a later use is not. go-redis looks up "localhost" even when it is given a Dialer.
func init() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_, _ = net.DefaultResolver.LookupIPAddr(ctx, "localhost")
}

// inBubble relies on the clock of testing/synctest having no monotonic reading.
func inBubble() bool {
	now := time.Now()
	return now == now.Round(0) //nolint:staticcheck // Equal ignores the monotonic reading
}

// emptyPools drops all that any sync.Pool holds. go-redis pools timers, and one that passes
// into a bubble stops its clock, while one that leaves a bubble crashes the program.
func emptyPools() {
	runtime.GC()
	runtime.GC()
}

// misplaced reports whether the caller is in a bubble, and so on another clock, that the server is not in.
func (s *Server) misplaced() bool { return !s.bubbled && inBubble() }

func (s *Server) checkPlace() {
	if s.misplaced() {
		s.t.Helper()
		s.check(errOuterServer)
	}
}

// refuseMisplaced is checkPlace for a client library, which may call from a goroutine that must not be ended.
func (s *Server) refuseMisplaced() error {
	if !s.misplaced() {
		return nil
	}
	s.t.Error("sellbytest: ", errOuterServer)
	return errOuterServer
}

// An outerConn is a connection that was made outside any bubble, and refuses to be used in one.
type outerConn struct {
	net.Conn
	server *Server
}

func (c outerConn) Write(p []byte) (int, error) {
	if err := c.server.refuseMisplaced(); err != nil {
		return 0, err
	}
	return c.Conn.Write(p)
}

func (c outerConn) Read(p []byte) (int, error) {
	if err := c.server.refuseMisplaced(); err != nil {
		return 0, err
	}
	return c.Conn.Read(p)
}

// Close leaves the connection to the server's own Close, if it would run the server's code in a bubble.
func (c outerConn) Close() error {
	if c.server.misplaced() {
		return errOuterServer
	}
	return c.Conn.Close()
}

// redialPause is longer than go-redis sleeps between its attempts to reach a server that is down.
const redialPause = 2 * time.Second

// leaveBubble lets the bubble of a closed server end. After refused connections go-redis
// redials on a goroutine, which would be left asleep. So it is given time to wake, and a
// connection that leads nowhere, which ends it even if its client is still open.
func (s *Server) leaveBubble() {
	if s.refused.Swap(false) {
		s.dismissing.Store(true)
		time.Sleep(redialPause)
		s.dismissing.Store(false)
	}
	emptyPools()
}

func deadConn() net.Conn {
	conn, other := net.Pipe()
	_ = other.Close()
	return conn
}
