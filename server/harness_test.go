package server_test

import (
	"bytes"
	"io"
	"log/slog"
	"net"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server"
	"github.com/sellby-dev/sellby/server/resp"
)

// patience bounds every wait, so that a hang is a failure.
const patience = 3 * time.Minute

// A testServer must close and leave no goroutine behind when the test ends.
type testServer struct {
	*server.Server
	t      *testing.T
	engine *engine.Engine
	addr   string // empty if it is reached only in memory
	log    syncBuffer

	mu       sync.Mutex
	accepted []weak.Pointer[net.TCPConn]
}

// start serves on a free loopback port.
func start(t *testing.T, config server.Config) *testServer {
	s := startInMemory(t, config)
	s.addr = s.serve(listenOnLoopback(t))
	return s
}

// onBothListeners runs a test on a plain listener, and on one whose connections are relayed.
func onBothListeners(t *testing.T, test func(*testing.T, *testServer)) {
	t.Run("plain", func(t *testing.T) { test(t, start(t, server.Config{})) })
	t.Run("relayed", func(t *testing.T) { test(t, startRelayed(t, server.Config{})) })
}

func startRelayed(t *testing.T, config server.Config) *testServer {
	s := startInMemory(t, config)
	s.addr = s.listen(func(conn *net.TCPConn) net.Conn {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.accepted = append(s.accepted, weak.Make(conn))
		return conn
	})
	return s
}

// startInMemory suits testing/synctest, and tests that must know how much a connection buffers.
func startInMemory(t *testing.T, config server.Config) *testServer {
	s := &testServer{t: t, engine: engine.New(engine.Config{})}
	config.Logger = slog.New(slog.NewTextHandler(&s.log, nil))
	var err error
	s.Server, err = server.New(s.engine, config)
	require.NoError(t, err)
	t.Cleanup(func() {
		s.Close()
		s.engine.Close()
		assert.NoError(t, s.engine.Check())
		awaitNoGoroutines(t)
	})
	return s
}

// A hookedListener passes each connection through a function.
type hookedListener struct {
	*net.TCPListener
	hook func(*net.TCPConn) net.Conn
}

func (l hookedListener) Accept() (net.Conn, error) {
	conn, err := l.AcceptTCP()
	if err != nil {
		return nil, err
	}
	return l.hook(conn), nil
}

func (s *testServer) listen(hook func(*net.TCPConn) net.Conn) (addr string) {
	return s.serve(hookedListener{listenOnLoopback(s.t), hook})
}

func listenOnLoopback(t *testing.T) *net.TCPListener {
	l, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	return l
}

func (s *testServer) serve(l net.Listener) (addr string) {
	served := make(chan error)
	go func() { served <- s.Serve(l) }()
	s.t.Cleanup(func() {
		l.Close()
		assert.NoError(s.t, <-served)
	})
	return l.Addr().String()
}

func (s *testServer) connect() *client {
	if s.addr != "" {
		return dial(s.t, s.addr)
	}
	conn, err := s.Dial(s.t.Context(), "", "")
	require.NoError(s.t, err)
	return newClient(s.t, conn)
}

// awaitForgetting waits until no goroutine and no table refers to more than so many of the accepted connections.
func (s *testServer) awaitForgetting(kept int) {
	s.t.Helper()
	eventually(s.t, func(t *assert.CollectT) {
		runtime.GC()
		s.mu.Lock()
		defer s.mu.Unlock()
		s.accepted = slices.DeleteFunc(s.accepted, func(conn weak.Pointer[net.TCPConn]) bool { return conn.Value() == nil })
		assert.LessOrEqual(t, len(s.accepted), kept)
		assert.Equal(t, kept, s.Connections())
	})
}

func (s *testServer) awaitLog(text string) {
	eventually(s.t, func(t *assert.CollectT) { assert.Contains(t, s.log.String(), text) })
}

func eventually(t *testing.T, check func(*assert.CollectT)) {
	t.Helper()
	require.EventuallyWithT(t, check, patience, time.Millisecond)
}

// ownFrame finds the code of the server or the engine in a stack.
var ownFrame = regexp.MustCompile(`(?m)^(created by )?\S+/sellby/(server|engine)[./].*`)

func awaitNoGoroutines(t *testing.T) {
	t.Helper()
	stacks := make([]byte, 1<<20)
	eventually(t, func(t *assert.CollectT) {
		assert.Empty(t, ownFrame.FindAllString(string(stacks[:runtime.Stack(stacks, true)]), 10))
	})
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
			require.NotErrorIs(c.t, err, os.ErrDeadlineExceeded)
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

// flood sends the same bytes many times, and returns how many megabytes went before the first error.
func (c *client) flood(bytes string, times int) (megabytes int) {
	for i := range times {
		if _, err := io.WriteString(c, bytes); err != nil {
			times = i
			break
		}
	}
	return times * len(bytes) >> 20
}
