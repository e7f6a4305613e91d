package server_test

import (
	"fmt"
	"io"
	"net"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/server"
)

// The states that a client can be in when it goes, or when the server does.
var lastWords = []string{
	"BLPOP q 0\r\n",
	"BZPOPMIN z 1000\r\nSET late 1\r\n",
	"XREAD BLOCK 0 STREAMS x $\r\n",
	"WAIT 1 0\r\n",
	"SUBSCRIBE news\r\nPSUBSCRIBE n*\r\nSSUBSCRIBE news\r\n",
	"HELLO 3\r\nCLIENT TRACKING ON\r\nGET k\r\n",
	"MONITOR\r\n",
	"WATCH k\r\nMULTI\r\nSET late 1\r\n",
	"*3\r\n$3\r\nSET\r\n$4\r\nlate\r\n$500000000\r\nab",
	encode("ECHO", megabyte+megabyte+megabyte+megabyte+megabyte),
}

// crowd connects a client in each of those states.
func crowd(s *testServer, witness *client) (clients []*client) {
	for _, words := range lastWords {
		c := s.connect()
		c.send(words)
		clients = append(clients, c)
	}
	witness.awaitReply("INFO clients", "blocked_clients:4\r\n")
	witness.awaitReply("PUBSUB SHARDNUMSUB news", "news 1")
	for _, sign := range []string{" cmd=get ", " cmd=monitor ", " multi=1 watch=1 ", " cmd=echo "} {
		witness.awaitReply("CLIENT LIST", sign)
	}
	return clients
}

func TestAClientThatLeavesIsForgotten(t *testing.T) {
	onBothListeners(t, func(t *testing.T, s *testServer) {
		other := s.connect()
		for _, linger := range []int{-1, 0} { // with 0 it resets the connection
			for _, c := range crowd(s, other) {
				require.NoError(t, c.Conn.(*net.TCPConn).SetLinger(linger))
				c.Close()
			}
			for _, figure := range []string{"connected_clients:1", "blocked_clients:0", "tracking_clients:0"} {
				other.awaitReply("INFO clients", figure+"\r\n")
			}
			s.awaitForgetting(1)
			for _, step := range [][2]string{
				{"PUBLISH news x", "0"}, {"SPUBLISH news x", "0"},
				{"RPUSH q x", "1"}, {"ZADD z 1 x", "1"}, {"DEL q z", "2"}, {"EXISTS late", "0"},
			} {
				assert.Equal(t, step[1], other.ask(step[0]), step[0])
			}
		}
	})
}

func TestCloseInTheMidstOfEverything(t *testing.T) {
	onBothListeners(t, func(t *testing.T, s *testServer) {
		other := s.connect()
		clients := crowd(s, other)
		require.NoError(t, s.AddFault(server.Fault{Command: "time", Delay: 1000 * patience, Times: 2}))
		s.connect().send("TIME\r\n")
		other.awaitReply("SELLBY FAULT LIST", "TIMES 1")

		var load sync.WaitGroup
		for i := range 8 {
			writer := s.connect()
			load.Go(func() { _, _ = io.Copy(io.Discard, writer) })
			load.Go(func() {
				for pipeline := strings.Repeat(fmt.Sprintf("SET k%d v PX 1\r\nINCR n\r\n", i), 50); ; {
					if _, err := io.WriteString(writer, pipeline); err != nil {
						return
					}
				}
			})
		}
		other.awaitReply("EXISTS n", "1")
		other.ask("CONFIG SET busy-reply-threshold 1")
		s.connect().send("EVAL 'while true do end' 0\r\n")
		other.awaitReply("PING", "BUSY")

		load.Go(s.Close)
		s.Close()
		load.Wait()
		awaitNoGoroutines(t)
		for _, c := range clients {
			c.repliesUntilClosed()
		}
		_, err := s.Dial(t.Context(), "", "")
		assert.ErrorIs(t, err, syscall.ECONNREFUSED)
	})
}
