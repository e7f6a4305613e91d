package server_test

import (
	"net"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/server"
)

func TestAHalfSentFrameDoesNothing(t *testing.T) {
	onBothListeners(t, func(t *testing.T, s *testServer) {
		frame, other := encode("INCRBY", "n", "1"), s.connect()
		var finishing []*client
		for cut := range frame {
			leaving, staying := s.connect(), s.connect()
			leaving.send(frame[:cut])
			leaving.Close()
			staying.send(frame[:cut])
			finishing = append(finishing, staying)
		}
		assert.Equal(t, "0", other.ask("EXISTS n"))
		for cut, c := range finishing {
			c.send(frame[cut:])
			assert.Equal(t, strconv.Itoa(cut+1), c.read())
		}
		s.awaitForgetting(len(finishing) + 1)
	})
}

// The client is still writing when the server meets the bad frame, and reads only once it has finished.
func TestABadFrameIsAnsweredAfterTheGoodCommands(t *testing.T) {
	onBothListeners(t, func(t *testing.T, s *testServer) {
		c, other := s.connect(), s.connect()
		c.send(encode("SET", "k", megabyte) + strings.Repeat("GET k\r\n", 20) + "*1\r\n$-2\r\n" + strings.Repeat(encode("SET", "late", megabyte), 20))
		require.Equal(t, "OK", c.read())
		for range 20 {
			require.Len(t, c.read(), len(megabyte))
		}
		assert.Equal(t, "ERR Protocol error: invalid bulk length", c.read())
		assert.Zero(t, c.repliesUntilClosed())
		assert.Equal(t, "1", other.ask("EXISTS k late"))
	})
}

func TestAClientThatClosesItsHalfGetsItsReplies(t *testing.T) {
	onBothListeners(t, func(t *testing.T, s *testServer) {
		c := s.connect()
		c.send(encode("SET", "k", megabyte) + strings.Repeat("GET k\r\n", 20))
		require.NoError(t, c.Conn.(*net.TCPConn).CloseWrite())
		assert.Equal(t, 21, c.repliesUntilClosed())
	})
}

func TestTheBodyOfAnHTTPRequestIsNotRun(t *testing.T) {
	s := start(t, server.Config{})
	for _, head := range []string{"POST / HTTP/1.1", "PUT / HTTP/1.1\r\nHost: localhost"} {
		c := s.connect()
		c.send(head + "\r\n\r\nSET k v\r\n")
		c.repliesUntilClosed()
	}
	assert.Equal(t, "0", s.connect().ask("EXISTS k"))
}

func TestAClientThatWritesOnAfterABadFrameIsClosedWithinSeconds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, began := startInMemory(t, server.Config{}).connect(), time.Now()
		c.send("*x\r\n")
		for c.flood(megabyte, 1) == 1 {
			time.Sleep(100 * time.Millisecond)
		}
		assert.Less(t, time.Since(began), 3*time.Second)
		assert.Contains(t, c.read(), "Protocol error")
	})
}
