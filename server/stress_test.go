package server_test

import (
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"
	"sync"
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
}

func TestClientsPastTheLimitAreRefused(t *testing.T) {
	s := start(t, server.Config{})
	first := s.connect()
	require.Equal(t, "OK", first.ask("CONFIG SET maxclients 1"))
	second := s.connect()
	assert.Equal(t, "ERR max number of clients reached", second.read())
	assert.Zero(t, second.repliesUntilClosed())
	assert.Equal(t, "PONG", first.ask("PING"))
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

func TestASubscriberIsDroppedAt32MBUnread(t *testing.T) {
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
	assert.GreaterOrEqual(t, published, 32)
	assert.Less(t, published, 100) // the sockets hold some more
	s.awaitLog("it does not read its output")
	assert.Less(t, idle.repliesUntilClosed(), published)
}

func TestAHalfSentFrameDoesNothing(t *testing.T) {
	s := start(t, server.Config{})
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
}

// The client is still writing when the server meets the bad frame, and reads only once it has finished.
func TestABadFrameIsAnsweredAfterTheGoodCommands(t *testing.T) {
	s := start(t, server.Config{})
	c, other := s.connect(), s.connect()
	c.send(encode("SET", "k", megabyte) + strings.Repeat("GET k\r\n", 20) + "*1\r\n$-2\r\n" + strings.Repeat(encode("SET", "late", megabyte), 20))
	require.Equal(t, "OK", c.read())
	for range 20 {
		require.Len(t, c.read(), len(megabyte))
	}
	assert.Equal(t, "ERR Protocol error: invalid bulk length", c.read())
	assert.Zero(t, c.repliesUntilClosed())
	assert.Equal(t, "1", other.ask("EXISTS k late"))
}

func TestAClientThatClosesItsHalfGetsItsReplies(t *testing.T) {
	c := start(t, server.Config{}).connect()
	c.send(encode("SET", "k", megabyte) + strings.Repeat("GET k\r\n", 20))
	require.NoError(t, c.Conn.(*net.TCPConn).CloseWrite())
	assert.Equal(t, 21, c.repliesUntilClosed())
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
func crowd(s *loopback, witness *client) (clients []*client) {
	for _, words := range lastWords {
		c := s.connect()
		c.send(words)
		clients = append(clients, c)
	}
	witness.awaitReply("INFO clients", "blocked_clients:4\r\n")
	witness.awaitReply("PUBSUB SHARDNUMSUB news", "news 1")
	witness.awaitReply("INFO clients", "tracking_clients:1\r\n")
	return clients
}

func TestAClientThatLeavesIsForgotten(t *testing.T) {
	s := start(t, server.Config{})
	other := s.connect()
	for _, linger := range []int{-1, 0} { // with 0 it resets the connection
		for _, c := range crowd(s, other) {
			require.NoError(t, c.Conn.(*net.TCPConn).SetLinger(linger))
			c.Close()
		}
		for _, figure := range []string{"connected_clients:1", "blocked_clients:0", "tracking_clients:0"} {
			other.awaitReply("INFO clients", figure+"\r\n")
		}
		for _, step := range [][2]string{
			{"PUBLISH news x", "0"}, {"SPUBLISH news x", "0"},
			{"RPUSH q x", "1"}, {"ZADD z 1 x", "1"}, {"DEL q z", "2"}, {"EXISTS late", "0"},
		} {
			assert.Equal(t, step[1], other.ask(step[0]), step[0])
		}
	}
}

func TestCloseInTheMidstOfEverything(t *testing.T) {
	s := start(t, server.Config{})
	other := s.connect()
	clients := crowd(s, other)
	require.NoError(t, s.AddFault(server.Fault{Command: "time", Delay: 1000 * patience}))
	s.connect().send("TIME\r\n")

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
	for _, c := range clients {
		c.repliesUntilClosed()
	}
	_, err := s.Dial(t.Context(), "", "")
	assert.ErrorIs(t, err, net.ErrClosed)
}

// A tripwire panics in the middle of any command that has changed the key "boom".
type tripwire struct{}

func (tripwire) Settle(*engine.Tx) {}
func (tripwire) Changed(c engine.Change) {
	if c.Key == "boom" && c.Modified {
		panic("a bug")
	}
}

func TestAPanicCostsOneConnection(t *testing.T) {
	s := start(t, server.Config{})
	tx := s.engine.Begin()
	tx.Observe(tripwire{})
	tx.End()
	other := s.connect()

	for _, commands := range []string{"SET boom 1", "MULTI\r\nSET boom 1\r\nEXEC"} {
		c := s.connect()
		assert.Equal(t, "PONG", c.ask("PING\r\n"+commands+"\r\nSET late 1"))
		c.repliesUntilClosed()
		assert.Equal(t, "0", other.ask("EXISTS late"))
	}
	assert.Contains(t, s.log.String(), "a bug")

	// A blocked command runs on the goroutine of whoever brings its data.
	for _, push := range []func(){
		func() { other.ask("RPUSH q x") },
		func() { _, _ = s.engine.DB(0).RPush("q", "x") },
	} {
		s.engine.DB(0).FlushDB()
		blocked := s.connect()
		blocked.send("BLMOVE q boom LEFT LEFT 0\r\n")
		other.awaitReply("INFO clients", "blocked_clients:1\r\n")
		push()
		assert.Equal(t, "PONG", other.ask("PING"))
		assert.Zero(t, blocked.repliesUntilClosed())
	}
	s.engine.DB(0).FlushDB() // a command that was cut short may have left its keys in any state
}
