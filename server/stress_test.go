package server_test

import (
	"errors"
	"io"
	"net"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server"
)

func TestFiveThousandConnections(t *testing.T) {
	s := start(t, server.Config{})
	clients := make([]*client, 5000)
	for i := range clients {
		conn, err := net.Dial("tcp", s.addr)
		if errors.Is(err, syscall.EMFILE) {
			t.Skip("needs a limit of over 10,000 open files")
		}
		require.NoError(t, err)
		clients[i] = newClient(t, conn)
		clients[i].send("BLPOP q 0\r\n")
	}
	other := s.connect()
	other.awaitReply("INFO clients", "blocked_clients:5000\r\n")
	require.Equal(t, "5000", other.ask("RPUSH q"+strings.Repeat(" x", len(clients))))
	for _, c := range clients {
		require.Equal(t, "q x", c.read())
		c.Close()
	}
	other.awaitReply("INFO clients", "connected_clients:1\r\n")
	s.awaitForgetting(1)
}

func TestAMillionCommandsBeforeAnyReplyIsRead(t *testing.T) {
	const count = 1_000_000
	c := start(t, server.Config{}).connect()
	c.send(strings.Repeat(encode("INCR", "n"), count))
	for n := 1; n <= count; n++ {
		if reply, err := c.replies.Token(); err != nil || reply.Text != strconv.Itoa(n) {
			t.Fatalf("reply %d is %v, %v", n, reply, err)
		}
	}
}

func TestAClientThatDoesNotReadHoldsNobodyUp(t *testing.T) {
	s := start(t, server.Config{})
	idle, other := s.connect(), s.connect()
	idle.send(encode("SET", "k", megabyte) + strings.Repeat("GET k\r\n", 40) + "SET done yes\r\n")
	other.awaitReply("GET done", "yes")

	require.Equal(t, "OK", idle.read())
	for range 40 {
		require.Len(t, idle.read(), len(megabyte))
	}
	assert.Equal(t, "OK", idle.read())
}

// The buffer of a large reply is passed on to other clients, which must not happen until it has been sent.
func TestLargeRepliesDoNotMix(t *testing.T) {
	s := start(t, server.Config{})
	clients := map[string]*client{}
	for key := range strings.SplitSeq("abcd", "") {
		require.NoError(t, s.engine.DB(0).Set(key, strings.Repeat(key, 5<<20), engine.NoExpiry))
		clients[key] = s.connect()
	}
	for range 3 {
		for key, c := range clients {
			c.send("MGET " + key + "\r\n")
		}
		for key, c := range clients {
			require.Equal(t, 5<<20, strings.Count(c.read(), key))
		}
	}
}

// A long string is sent from where it lies, while later commands change it.
func TestALongValueIsSentAsItWasRead(t *testing.T) {
	for name, start := range map[string]func(*testing.T, server.Config) *testServer{"TCP": start, "memory": startInMemory} {
		t.Run(name, func(t *testing.T) {
			c := start(t, server.Config{}).connect()
			c.send(encode("SET", "k", megabyte) + "GET k\r\nSETRANGE k 0 a\r\nMULTI\r\nGETEX k\r\nSETRANGE k 0 b\r\nEXEC\r\n" +
				encode("EVAL", "return redis.call('GET', 'k')", "0") + "COPY k twin\r\nGETDEL k\r\n")
			rest := megabyte[1:]
			for i, want := range []string{"OK", megabyte, "1048576", "OK", "QUEUED", "QUEUED", "a" + rest + " 1048576", "b" + rest, "1", "b" + rest} {
				require.Zero(t, strings.Compare(want, c.read()), "reply %d", i)
			}
			c.ask("SELLBY FAULT DROP AFTER")
			c.send("GET twin\r\n")
			sent, _ := io.Copy(io.Discard, c)
			assert.Zero(t, sent, "bytes of a reply that is to be lost")
		})
	}
}

func TestAPushThatAWaiterCausesFollowsEarlierReplies(t *testing.T) {
	for _, value := range []string{"short", megabyte} {
		t.Run(strconv.Itoa(len(value)), func(t *testing.T) {
			s := start(t, server.Config{})
			require.NoError(t, s.engine.DB(0).Set("k", value, engine.NoExpiry))
			c, waiter := s.connect(), s.connect()
			waiter.send("BLMOVE from to LEFT LEFT 0\r\n")
			c.awaitReply("INFO clients", "blocked_clients:1")
			c.ask("HELLO 3")
			c.ask("CLIENT TRACKING ON")
			c.send("LLEN to\r\nGET k\r\nLPUSH from x\r\n")
			for i, want := range []string{"0", value, "1", "invalidate to"} {
				require.Zero(t, strings.Compare(want, c.read()), "reply %d", i)
			}
		})
	}
}

func TestASubscriberThatDoesNotReadIsDroppedAlone(t *testing.T) {
	s := start(t, server.Config{})
	idle, reading, publisher := s.connect(), s.connect(), s.connect()
	idle.ask("SUBSCRIBE news")
	reading.ask("SUBSCRIBE news")
	published := 0
	for receivers := "2"; receivers == "2" && published < 100; published++ {
		publisher.send(encode("PUBLISH", "news", megabyte))
		receivers = publisher.read()
		require.Len(t, reading.read(), len("message news "+megabyte))
	}
	assert.Less(t, published, 100) // 32 MB, and what the sockets hold
	s.awaitLog("it does not read its output")
	assert.Less(t, idle.repliesUntilClosed(), published)
}
