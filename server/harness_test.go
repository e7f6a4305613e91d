package server_test

import (
	"bytes"
	"io"
	"log/slog"
	"net"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server"
	"github.com/sellby-dev/sellby/server/resp"
)

// patience bounds every wait, so that a hang is a failure.
const patience = 3 * time.Minute

// A loopback is a server on a free port. When the test ends, it must close and leave no goroutine behind.
type loopback struct {
	*server.Server
	t      *testing.T
	engine *engine.Engine
	addr   string
	log    syncBuffer
}

func start(t *testing.T, config server.Config) *loopback {
	s := &loopback{t: t, engine: engine.New(engine.Config{})}
	config.Logger = slog.New(slog.NewTextHandler(&s.log, nil))
	var err error
	s.Server, err = server.New(s.engine, config)
	require.NoError(t, err)
	t.Cleanup(func() {
		s.Close()
		s.engine.Close()
		assert.NoError(t, s.engine.Check())
		eventually(t, func(t *assert.CollectT) { assert.NotContains(t, allStacks(), "sellby/server.") })
	})
	s.addr = s.listen(func(l net.Listener) net.Listener { return l })
	return s
}

func (s *loopback) listen(wrap func(net.Listener) net.Listener) (addr string) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(s.t, err)
	served := make(chan error)
	go func() { served <- s.Serve(wrap(l)) }()
	s.t.Cleanup(func() {
		l.Close()
		assert.NoError(s.t, <-served)
	})
	return l.Addr().String()
}

func (s *loopback) connect() *client { return dial(s.t, s.addr) }

func (s *loopback) awaitLog(text string) {
	eventually(s.t, func(t *assert.CollectT) { assert.Contains(t, s.log.String(), text) })
}

func eventually(t *testing.T, check func(*assert.CollectT)) {
	t.Helper()
	require.EventuallyWithT(t, check, patience, time.Millisecond)
}

func allStacks() string {
	stacks := make([]byte, 1<<20)
	return string(stacks[:runtime.Stack(stacks, true)])
}

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

type syncBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *syncBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *syncBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

type client struct {
	net.Conn
	t       *testing.T
	replies *resp.Reader
}

func dial(t *testing.T, addr string) *client {
	conn, err := net.Dial("tcp", addr)
	require.NoError(t, err)
	return newClient(t, conn)
}

func newClient(t *testing.T, conn net.Conn) *client {
	require.NoError(t, conn.SetDeadline(time.Now().Add(patience)))
	t.Cleanup(func() { conn.Close() })
	return &client{conn, t, resp.NewReader(conn)}
}

func (c *client) send(bytes string) {
	c.t.Helper()
	_, err := io.WriteString(c, bytes)
	require.NoError(c.t, err)
}

// read returns the text of the next reply, with spaces between its elements.
func (c *client) read() string {
	c.t.Helper()
	reply, err := c.replies.Read()
	require.NoError(c.t, err)
	return textOf(reply)
}

func textOf(reply resp.Reply) string {
	if reply.Items == nil {
		return reply.Text
	}
	var texts []string
	for _, item := range reply.Items {
		texts = append(texts, textOf(item))
	}
	return strings.Join(texts, " ")
}

func (c *client) ask(line string) string {
	c.t.Helper()
	c.send(line + "\r\n")
	return c.read()
}

// awaitReply asks until the reply holds the text.
func (c *client) awaitReply(line, text string) {
	c.t.Helper()
	eventually(c.t, func(t *assert.CollectT) { assert.Contains(t, c.ask(line), text) })
}

// repliesUntilClosed returns how many replies come before the server closes the connection.
func (c *client) repliesUntilClosed() (count int) {
	c.t.Helper()
	for ; ; count++ {
		if _, err := c.replies.Read(); err != nil {
			require.NotContains(c.t, err.Error(), "timeout")
			return count
		}
	}
}

func encode(words ...string) string {
	var w resp.Writer
	w.Bulks(words...)
	return string(w.Buf)
}

var megabyte = strings.Repeat("x", 1<<20)
