package session_test

import (
	"errors"
	"fmt"
	"net"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/frontend"
	"github.com/sellby-dev/sellby/server"
)

// A blockingClient reads replies as they are on the wire.
type blockingClient struct {
	net.Conn
	t *testing.T
}

// send returns once the server has done all that it can.
func (c blockingClient) send(commands string) {
	_, err := fmt.Fprint(c, commands, "\r\n")
	require.NoError(c.t, err)
	synctest.Wait()
}

func (c blockingClient) read() string {
	reply := make([]byte, 256)
	n, err := c.Read(reply)
	require.NoError(c.t, err)
	synctest.Wait()
	return string(reply[:n])
}

func (c blockingClient) ask(command string) string {
	c.send(command)
	return c.read()
}

// withTwoClients runs a test on a clock that runs only while all wait. The clients' ids are 1 and 2.
func withTwoClients(t *testing.T, config engine.Config, test func(t *testing.T, e *engine.Engine, a, b blockingClient)) {
	synctest.Test(t, func(t *testing.T) {
		e := engine.New(config)
		defer e.Close()
		s, err := server.New(e, server.Config{})
		require.NoError(t, err)
		defer s.Close()
		connect := func() blockingClient {
			conn, err := s.Dial(t.Context(), "", "")
			require.NoError(t, err)
			synctest.Wait()
			return blockingClient{conn, t}
		}
		test(t, e, connect(), connect())
	})
}

func TestClientUnblock(t *testing.T) {
	withTwoClients(t, engine.Config{}, func(t *testing.T, _ *engine.Engine, a, b blockingClient) {
		for reason, want := range map[string]string{
			"": "*-1\r\n", "TIMEOUT": "*-1\r\n", "error": "-UNBLOCKED client unblocked via CLIENT UNBLOCK\r\n",
		} {
			a.send("BLMOVE q other LEFT LEFT 0")
			assert.Equal(t, ":1\r\n", b.ask("CLIENT UNBLOCK 1 "+reason))
			assert.Equal(t, want, a.read())
			assert.Equal(t, ":0\r\n", b.ask("CLIENT UNBLOCK 1"))
		}
		b.ask("RPUSH q x")
		assert.Equal(t, ":1\r\n", a.ask("LLEN q"))
	})
}

func TestAClientThatLeftTakesNothing(t *testing.T) {
	withTwoClients(t, engine.Config{}, func(t *testing.T, e *engine.Engine, a, b blockingClient) {
		a.send("BLPOP q 0")
		b.send("BLPOP q 0")
		tx := frontend.NewTx(e)
		tx.Begin() // so that the server cannot deal with the closed connection first
		go a.Close()
		for !isClosed(a) {
			runtime.Gosched()
		}
		_, err := tx.DB(0).RPush("q", "x")
		tx.End()
		require.NoError(t, err)
		assert.Equal(t, "*2\r\n$1\r\nq\r\n$1\r\nx\r\n", b.read())
	})
}

// isClosed tells by an empty write, which the server does not hear of.
func isClosed(c net.Conn) bool {
	_, err := c.Write(nil)
	return errors.Is(err, net.ErrClosed)
}

func TestAKilledClientTakesNothing(t *testing.T) {
	withTwoClients(t, engine.Config{}, func(t *testing.T, _ *engine.Engine, a, b blockingClient) {
		a.send("BLPOP q 0")
		assert.Equal(t, ":1\r\n:1\r\n:1\r\n", b.ask("CLIENT KILL ID 1\r\nRPUSH q x\r\nLLEN q"))
	})
}

func TestPipelinedCommandsWaitBehindABlockedOne(t *testing.T) {
	withTwoClients(t, engine.Config{}, func(t *testing.T, _ *engine.Engine, a, b blockingClient) {
		a.send("BLPOP q 0\r\nSET done 1")
		assert.Equal(t, ":0\r\n", b.ask("EXISTS done"))
		b.ask("RPUSH q x")
		assert.Equal(t, ":1\r\n", b.ask("EXISTS done"))
	})
}

func TestATimeoutOnARunningClockIsNeverEarly(t *testing.T) {
	config := engine.Config{Start: time.UnixMicro(1_800_000_000_000_900)}
	withTwoClients(t, config, func(t *testing.T, _ *engine.Engine, a, _ blockingClient) {
		start := time.Now()
		assert.Equal(t, "*-1\r\n", a.ask("BLPOP q 0.1"))
		assert.WithinRange(t, time.Now(), start.Add(100*time.Millisecond), start.Add(102*time.Millisecond))
	})
}

func TestATimeoutOnAFrozenClockIsExact(t *testing.T) {
	withTwoClients(t, engine.Config{Frozen: true}, func(t *testing.T, e *engine.Engine, a, b blockingClient) {
		a.send("BLPOP q 1.1")
		require.NoError(t, e.Advance(1099*time.Millisecond))
		assert.Contains(t, b.ask("INFO clients"), "blocked_clients:1\r\n")
		require.NoError(t, e.Advance(time.Millisecond))
		assert.Equal(t, ":1\r\n:1\r\n", b.ask("RPUSH q x\r\nLLEN q"))
		assert.Equal(t, "*-1\r\n", a.read())
	})
}
