package conformance

import (
	"context"
	"net"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/conformance/reference"
	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/frontend"
	"github.com/sellby-dev/sellby/server"
	"github.com/sellby-dev/sellby/server/resp"
)

// epoch is when every case and program starts, in Unix milliseconds.
const epoch = 1_800_000_000_000

var sweeps = []engine.Sweep{engine.SweepSampled, engine.SweepOrdered, engine.SweepRedis, engine.SweepOff}

// A target is a server under test.
type target struct {
	t       testing.TB
	dial    func() (net.Conn, error)
	setTime func(millis int64) // nil if the clock cannot be set
	control *client
	clients []*client

	sellby bool
	prompt bool         // it has reclaimed what is due by the time its clock has moved
	stop   func() error // for a server in this process, which also checks its engine
}

func inProcess(t testing.TB, config engine.Config) *target {
	config.Frozen, config.Start = true, time.UnixMilli(epoch)
	e := engine.New(config)
	frontend.PoisonLoans(e)
	srv, err := server.New(e, server.Config{})
	require.NoError(t, err)
	tg := &target{
		t: t, sellby: true, prompt: config.Sweep == engine.SweepSampled || config.Sweep == engine.SweepOrdered,
		dial:    func() (net.Conn, error) { return srv.Dial(context.Background(), "", "") },
		setTime: func(millis int64) { require.NoError(t, e.SetTime(time.UnixMilli(millis))) },
	}
	tg.control = tg.open()
	tg.stop = func() error {
		tg.hangUp()
		tg.control.close()
		srv.Close()
		e.Close()
		return e.Check()
	}
	return tg
}

// byAddress controls the clock if the server is a sellby.
func byAddress(t testing.TB, addr string) *target {
	tg := &target{t: t, dial: func() (net.Conn, error) { return net.Dial("tcp", addr) }}
	tg.control = tg.open()
	t.Cleanup(tg.control.close)
	tg.sellby = tg.control.do("SELLBY", "FREEZE").Kind == resp.Status
	if tg.sellby {
		tg.setTime = func(millis int64) { tg.control.do("SELLBY", "SETTIME", strconv.FormatInt(millis, 10)) }
	}
	return tg
}

// realRedis runs with active expiry off, since that comes at no fixed time.
func realRedis(t testing.TB) *target {
	redis := reference.StartFrozen(t, reference.Redis(t), time.UnixMilli(epoch), "--enable-debug-command", "yes")
	tg := byAddress(t, redis.Addr)
	tg.setTime = func(millis int64) { require.NoError(t, redis.SetTime(time.UnixMilli(millis))) }
	require.Equal(t, "OK", tg.control.do("DEBUG", "SET-ACTIVE-EXPIRE", "0").Text)
	return tg
}

func (tg *target) open() *client {
	conn, err := tg.dial()
	require.NoError(tg.t, err)
	return newClient(conn)
}

// connect opens a connection that lasts until hangUp.
func (tg *target) connect(protocol int) *client {
	c := tg.open()
	tg.clients = append(tg.clients, c)
	if protocol == 3 {
		c.do("HELLO", "3")
	}
	return c
}

func (tg *target) hangUp() {
	tg.control.do("CLIENT", "KILL", "SKIPME", "yes") // so that nothing is left of them when this returns
	for _, c := range tg.clients {
		c.close()
	}
	tg.clients = nil
}

// reset makes a server that is used again look new.
func (tg *target) reset() {
	tg.hangUp()
	tg.control.pipeline(
		[]string{"CONFIG", "SET", "notify-keyspace-events", "", "requirepass", "", "maxmemory", "0"},
		[]string{"FLUSHALL"}, []string{"SCRIPT", "FLUSH"}, []string{"FUNCTION", "FLUSH"}, []string{"CONFIG", "RESETSTAT"},
	)
	if tg.sellby {
		tg.control.pipeline([]string{"SELLBY", "FAULT", "CLEAR"}, []string{"DEBUG", "SET-ACTIVE-EXPIRE", "1"})
	}
	if tg.setTime != nil {
		tg.setTime(epoch)
	}
}

// A heldKey is a key that a server holds.
type heldKey struct {
	db, name, kind string
	fields         []string
}

// survey lists the live keys of the first two databases, which are all that the tests use.
func (tg *target) survey() (keys []heldKey) {
	for _, db := range []string{"1", "0"} {
		names := texts(tg.control.pipeline([]string{"SELECT", db}, []string{"KEYS", "*"})[1])
		var questions [][]string
		for _, name := range names {
			questions = append(questions, []string{"TYPE", name}, []string{"HKEYS", name})
		}
		answers := tg.control.pipeline(questions...)
		for i, name := range names {
			keys = append(keys, heldKey{db, name, answers[2*i].Text, texts(answers[2*i+1])})
		}
	}
	return keys
}

// touches returns commands that reclaim whatever has expired of the keys.
func touches(keys []heldKey) (commands [][]string) {
	for _, k := range keys {
		commands = append(commands, []string{"SELECT", k.db})
		for _, field := range k.fields {
			commands = append(commands, []string{"HEXISTS", k.name, field})
		}
		commands = append(commands, []string{"EXISTS", k.name})
	}
	return commands
}
