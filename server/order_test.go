//go:build unix

package server_test

import (
	"crypto/tls"
	"io"
	"net"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/server"
	"github.com/sellby-dev/sellby/server/sellbytest"
)

const rounds = 2000

// onOrderedTransports runs a test with a way to connect, for each transport that keeps the order between clients.
func onOrderedTransports(t *testing.T, test func(t *testing.T, connect func() *client)) {
	t.Run("Dial", func(t *testing.T) { test(t, startInMemory(t, server.Config{}).connect) })
	if runtime.GOOS != "linux" {
		return
	}
	t.Run("TCP", func(t *testing.T) { test(t, attached(t, "tcp", "127.0.0.1:0").dial) })
	t.Run("Unix", func(t *testing.T) { test(t, attached(t, "unix", filepath.Join(t.TempDir(), "s")).dial) })
	t.Run("TCP and Dial", func(t *testing.T) {
		s, n := attached(t, "tcp", "127.0.0.1:0"), 0
		test(t, func() *client {
			n++
			if n%2 == 0 {
				return s.connect()
			}
			return s.dial()
		})
	})
}

type attachedServer struct {
	*testServer
	listener net.Addr
}

func attached(t *testing.T, network, address string) attachedServer {
	s := startInMemory(t, server.Config{})
	l, err := net.Listen(network, address)
	require.NoError(t, err)
	require.NoError(t, s.Attach(l))
	return attachedServer{s, l.Addr()}
}

func (s attachedServer) dial() *client {
	conn, err := net.Dial(s.listener.Network(), s.listener.String())
	require.NoError(s.t, err)
	return newClient(s.t, conn)
}

// overtakes reports whether the second client's command ran before the first one's.
func overtakes(first, second *client) bool {
	first.send("INCR n\r\n")
	second.send("INCR n\r\n")
	earlier, _ := strconv.Atoi(first.read())
	later, _ := strconv.Atoi(second.read())
	return later != earlier+1
}

func countRounds(happens func(round int) bool) (count int) {
	for round := range rounds {
		if happens(round) {
			count++
		}
	}
	return count
}

func TestNoCommandIsOvertaken(t *testing.T) {
	onOrderedTransports(t, func(t *testing.T, connect func() *client) {
		clients := []*client{connect(), connect()}
		require.Equal(t, "PONG PONG", clients[0].ask("PING")+" "+clients[1].ask("PING"))
		assert.Zero(t, countRounds(func(round int) bool { return overtakes(clients[round/2%2], clients[1-round/2%2]) }))
	})
}

func TestANewConnectionIsNotOvertaken(t *testing.T) {
	onOrderedTransports(t, func(t *testing.T, connect func() *client) {
		old := connect()
		require.Equal(t, "PONG", old.ask("PING"))
		assert.Zero(t, countRounds(func(int) bool {
			fresh := connect()
			defer fresh.Close()
			return overtakes(fresh, old)
		}))
	})
}

// Only TCP tells when input came to a connection that was not yet accepted.
func TestANewConnectionOvertakesNobody(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux keeps the order of sockets")
	}
	s := attached(t, "tcp", "127.0.0.1:0")
	assert.Zero(t, countRounds(func(int) bool {
		older, newer := s.dial(), s.dial()
		defer older.Close()
		defer newer.Close()
		return overtakes(newer, older)
	}))
}

func TestALongPipelineIsNotOvertaken(t *testing.T) {
	onOrderedTransports(t, func(t *testing.T, connect func() *client) {
		first, second := connect(), connect()
		require.Equal(t, "PONG PONG", first.ask("PING")+" "+second.ask("PING"))
		first.send(strings.Repeat("INCR n\r\n", 3000))
		assert.Equal(t, "3000", second.ask("GET n"))
	})
}

// hasInput tells without waiting whether anything has arrived.
func hasInput(c *client) (arrived bool) {
	if memory, ok := c.Conn.(interface{ Unread() int }); ok {
		return memory.Unread() > 0
	}
	raw, err := c.Conn.(syscall.Conn).SyscallConn()
	require.NoError(c.t, err)
	require.NoError(c.t, raw.Control(func(fd uintptr) {
		n, _, _ := syscall.Recvfrom(int(fd), make([]byte, 1), syscall.MSG_PEEK)
		arrived = n > 0
	}))
	return arrived
}

func TestAMessageComesBeforeItsPublishersReply(t *testing.T) {
	onOrderedTransports(t, func(t *testing.T, connect func() *client) {
		subscriber, publisher := connect(), connect()
		subscriber.ask("SUBSCRIBE news")
		assert.Zero(t, countRounds(func(int) bool {
			publisher.ask("PUBLISH news x")
			defer subscriber.read()
			return !hasInput(subscriber)
		}))
	})
}

func TestIdleConnectionsHoldNoBuffers(t *testing.T) {
	onOrderedTransports(t, func(t *testing.T, connect func() *client) {
		request := encode("ECHO", megabyte+megabyte[:1<<19])
		before := liveHeap()
		for range 40 {
			c := connect()
			c.send(request)
			_, err := io.CopyN(io.Discard, c, int64(len(request)-len("*2\r\n$4\r\nECHO\r\n")))
			require.NoError(t, err)
		}
		liveHeap() // a pool is emptied by the second collection
		assert.Less(t, liveHeap()-before, 10<<20)
	})
}

func TestOverTLSAClientThatLeftTakesNothing(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells of a close behind unread input")
	}
	srv := sellbytest.Start(t, sellbytest.TLS())
	conn, err := srv.Dial(t.Context(), "", "")
	require.NoError(t, err)
	pusher := newClient(t, conn)
	for range 100 {
		secure, err := tls.Dial("tcp", srv.Addr(), srv.TLSConfig())
		require.NoError(t, err)
		newClient(t, secure).send("BLPOP q 0\r\n")
		for !strings.Contains(pusher.ask("INFO clients"), "blocked_clients:1\r\n") {
			runtime.Gosched()
		}
		require.NoError(t, secure.Close())
		pusher.ask("RPUSH q x")
		require.Equal(t, "x", pusher.ask("LPOP q"))
	}
}
