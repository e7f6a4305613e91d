package session_test

import (
	"fmt"
	"net"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server"
	"github.com/sellby-dev/sellby/server/resp"
)

const (
	runawayScript  = `EVAL "while true do end" 0`
	runawayLibrary = `FUNCTION LOAD "#!lua name=l\nredis.register_function('spin', function() while true do end end)"`
)

// A busyServer has a frozen clock, and takes a script for busy after a millisecond.
type busyServer struct {
	*server.Server
	t             *testing.T
	engine        *engine.Engine
	runner, other inlineClient
}

func newBusyServer(t *testing.T) *busyServer {
	e := engine.New(engine.Config{Frozen: true})
	t.Cleanup(e.Close)
	inner, err := server.New(e, server.Config{})
	require.NoError(t, err)
	t.Cleanup(inner.Close)
	s := &busyServer{Server: inner, t: t, engine: e}
	s.runner, s.other = s.connect(), s.connect()
	require.Equal(t, "OK", s.other.ask("CONFIG SET busy-reply-threshold 1").Text)
	return s
}

func (s *busyServer) connect() inlineClient {
	conn, err := s.Dial(s.t.Context(), "", "")
	require.NoError(s.t, err)
	return inlineClient{conn, s.t, resp.NewReader(conn)}
}

// run returns the refusal that others get once the command keeps the server busy.
func (s *busyServer) run(command string) string {
	s.runner.send(command)
	for {
		if reply := s.other.ask("PING"); reply.Kind == resp.Error {
			return reply.Text
		}
	}
}

type inlineClient struct {
	net.Conn
	t       *testing.T
	replies *resp.Reader
}

func (c inlineClient) send(command string) {
	_, err := fmt.Fprint(c, command, "\r\n")
	require.NoError(c.t, err)
}

func (c inlineClient) read() resp.Reply {
	reply, err := c.replies.Read()
	require.NoError(c.t, err)
	return reply
}

func (c inlineClient) ask(command string) resp.Reply {
	c.send(command)
	return c.read()
}

func TestScriptKill(t *testing.T) {
	for name, source := range map[string]string{
		"loop":       "while true do end",
		"tail calls": "local function f() return f() end f()",
		"pcall":      "while true do pcall(function() while true do end end) end",
		"xpcall":     "local function spin() while true do end end while true do xpcall(error, spin) end",
		"coroutine":  "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
		"commands":   "while true do redis.pcall('GET', 'k') end",
		"pattern":    "return string.find(string.rep('a', 50), string.rep('a*', 50) .. 'b')",
		"reply":      "local t = {} for i = 1, 100 do t = {t, t} end return t",
	} {
		t.Run(name, func(t *testing.T) {
			s := newBusyServer(t)
			assert.Contains(t, s.run(fmt.Sprintf("EVAL %q 0", source)), "BUSY Redis is busy running a script. You can only call SCRIPT KILL")
			assert.Contains(t, s.other.ask("FUNCTION KILL").Text, "BUSY")
			assert.Equal(t, "OK", s.connect().ask("SCRIPT KILL").Text)
			assert.Contains(t, s.runner.read().Text, "ERR Script killed by user with SCRIPT KILL")
			assert.Contains(t, s.other.ask("SCRIPT KILL").Text, "NOTBUSY")
			assert.Equal(t, "2", s.runner.ask(`EVAL "return 1 + 1" 0`).Text)
		})
	}
}

func TestScriptKillWhereTimeIsFake(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newBusyServer(t)
		assert.Contains(t, s.run(runawayScript), "BUSY")
		assert.Equal(t, "OK", s.other.ask("SCRIPT KILL").Text)
		assert.Contains(t, s.runner.read().Text, "ERR Script killed")
	})
}

func TestFunctionKill(t *testing.T) {
	s := newBusyServer(t)
	require.Equal(t, "l", s.runner.ask(runawayLibrary).Text)
	assert.Contains(t, s.run("FCALL spin 1 k"), "You can only call FUNCTION KILL")
	running := s.other.ask("FUNCTION STATS").Items[1].Items
	assert.Equal(t, "spin", running[1].Text)
	assert.Len(t, running[3].Items, len(strings.Fields("FCALL spin 1 k")))
	assert.Contains(t, s.other.ask("SCRIPT KILL").Text, "BUSY")
	assert.Equal(t, "OK", s.other.ask("FUNCTION KILL").Text)
	assert.Contains(t, s.runner.read().Text, "ERR Script killed")
	assert.Contains(t, s.other.ask("FUNCTION KILL").Text, "NOTBUSY")
}

func TestAScriptThatHasWrittenEndsOnlyWithTheServer(t *testing.T) {
	for name, end := range map[string]func(*busyServer){
		"Close":    (*busyServer).Close,
		"SHUTDOWN": func(s *busyServer) { s.other.send("SHUTDOWN NOSAVE"); <-s.Done() },
	} {
		t.Run(name, func(t *testing.T) {
			s := newBusyServer(t)
			s.run(`EVAL "redis.call('SET', 'k', 1) while true do end" 0`)
			assert.Contains(t, s.other.ask("SCRIPT KILL").Text, "UNKILLABLE")
			assert.Contains(t, s.other.ask("SHUTDOWN").Text, "BUSY")
			end(s)
			assert.Equal(t, 1, s.engine.DB(0).Exists("k"))
		})
	}
}

func TestBusyDoomsATransaction(t *testing.T) {
	s := newBusyServer(t)
	queuer := s.connect()
	queuer.ask("MULTI")
	s.run(runawayScript)
	assert.Contains(t, queuer.ask("SET k 1").Text, "BUSY")
	s.other.ask("SCRIPT KILL")
	s.runner.read()
	assert.Contains(t, queuer.ask("EXEC").Text, "EXECABORT")
}

func TestATransactionBegunWhileBusyNeverRunsInPart(t *testing.T) {
	s := newBusyServer(t)
	s.run(runawayScript)
	queuer := s.connect()
	for _, step := range [][2]string{
		{"WATCH k", "OK"}, {"UNWATCH", "OK"}, {"MULTI", "OK"}, {"DISCARD", "OK"}, {"RESET", "RESET"},
		{"MULTI", "OK"}, {"INCR k", "BUSY"}, {"EXEC", "EXECABORT Transaction discarded because of: BUSY"}, {"DISCARD", "ERR DISCARD without MULTI"},
		{"MULTI", "OK"}, {"INCR k", "BUSY"},
	} {
		assert.Contains(t, queuer.ask(step[0]).Text, step[1], step[0])
	}
	s.other.ask("SCRIPT KILL")
	s.runner.read()
	assert.Equal(t, "QUEUED", queuer.ask("INCR k").Text)
	assert.Contains(t, queuer.ask("EXEC").Text, "EXECABORT")
	assert.Zero(t, s.engine.DB(0).Exists("k"))
}

func TestClientsThatLeaveWhileBusyFreeTheirPlaces(t *testing.T) {
	s := newBusyServer(t)
	s.other.ask("CONFIG SET maxclients 3")
	s.run(runawayScript)
	for range 5 {
		visitor := s.connect()
		assert.Contains(t, visitor.ask("PING").Text, "BUSY")
		require.NoError(t, visitor.Close())
	}
	assert.Equal(t, "OK", s.connect().ask("SCRIPT KILL").Text)
}

func TestWhatFollowsABusyScriptWaitsForIt(t *testing.T) {
	s := newBusyServer(t)
	s.run(runawayScript)
	s.runner.send("ECHO later")
	assert.Equal(t, "OK", s.other.ask("SCRIPT KILL").Text)
	assert.Contains(t, s.runner.read().Text, "ERR Script killed")
	assert.Equal(t, "later", s.runner.read().Text)
}

func TestATransactionGoesOnAfterItsScriptIsKilled(t *testing.T) {
	s := newBusyServer(t)
	for _, command := range []string{"MULTI", runawayScript, "INCR k"} {
		s.runner.ask(command)
	}
	s.run("EXEC")
	assert.Equal(t, "OK", s.other.ask("SCRIPT KILL").Text)
	replies := s.runner.read().Items
	assert.Contains(t, replies[0].Text, "ERR Script killed")
	assert.Equal(t, "1", replies[1].Text)
}
