package sellbytest

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/frontend"
	"github.com/sellby-dev/sellby/server"
)

// db0 lets a Server embed a DB and still have a method of that name.
type db0 = DB

// A Server is a Redis for a test. It is safe for concurrent use. Besides its own
// methods it has those of its [DB] 0, such as Set, Get, Dump and AssertTTL.
//
// A call that cannot work, such as a negative Advance, fails the test that
// called [Start], or panics if the server came from [New].
type Server struct {
	db0
	engine    *engine.Engine
	t         reporter
	options   config
	clientTLS *tls.Config

	bubbled             bool        // it was started inside testing/synctest
	refused, dismissing atomic.Bool // see leaveBubble

	mu        sync.Mutex // guards the rest, and is taken before any lock of the server
	server    *server.Server
	changes   map[change]func(*server.Server) // that outlast a restart
	sentinel  *sentinel
	addr      string // empty until Addr is called
	serverTLS *tls.Config
	closed    bool
}

// Start returns a server that is closed when the test ends.
func Start(t testing.TB, options ...Option) *Server {
	s, err := New(options...)
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
	s.t = t
	t.Cleanup(s.Close)
	return s
}

// New returns a server for where there is no test, as in TestMain. The caller must close it.
func New(options ...Option) (*Server, error) {
	c := config{server: server.Config{LogCommands: true}}
	for _, apply := range options {
		apply(&c)
	}
	engineConfig, err := c.server.ForEngine(c.engine)
	if err != nil {
		return nil, fmt.Errorf("sellbytest: %w", err)
	}
	c.server.Load.SavedTime = c.server.SeedFile != "" && c.engine.Start.IsZero()
	e := engine.New(engineConfig)
	s := &Server{engine: e, t: noTest{}, options: c, serverTLS: c.ownTLS, bubbled: inBubble()}
	s.db0 = s.DB(0)
	if s.bubbled {
		emptyPools()
	}
	frontend.BeforeEachCall(e, s.checkPlace)
	if c.tls {
		s.serverTLS, s.clientTLS, err = newTLSConfigs()
	}
	if err == nil {
		s.server, err = server.New(e, c.server)
	}
	if err != nil {
		e.Close()
		return nil, fmt.Errorf("sellbytest: %w", err)
	}
	if c.looseCluster {
		s.server.AnswerClusterClients()
	}
	return s, nil
}

// A reporter is the part of [testing.TB] that is told of a call that cannot work.
type reporter interface {
	Helper()
	Error(args ...any)
	Fatal(args ...any)
}

// noTest is the reporter of a server that came from New.
type noTest struct{}

func (noTest) Helper()           {}
func (noTest) Error(...any)      {} // the error is also returned
func (noTest) Fatal(args ...any) { panic(args[0]) }

// check fails at the test's own line if every caller in this package is marked as a helper.
func (s *Server) check(err error) {
	if err != nil {
		s.t.Helper()
		s.t.Fatal(fmt.Errorf("sellbytest: %w", err))
	}
}

func (s *Server) current() *server.Server {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.server
}

// Dial connects in memory, with no port and no TLS. It ignores the network and
// the address, which are there to fit the Dialer option of Redis clients.
// While the server is stopped it fails with ECONNREFUSED.
func (s *Server) Dial(ctx context.Context, network, addr string) (net.Conn, error) {
	if err := s.refuseMisplaced(); err != nil {
		return nil, err
	}
	if s.dismissing.Load() {
		return deadConn(), nil
	}
	conn, err := s.current().Dial(ctx, network, addr)
	switch {
	case err != nil:
		s.refused.Store(true)
	case !s.bubbled:
		conn = outerConn{conn, s}
	}
	return conn, err
}

// Stop drops every client and refuses new ones until [Server.Restart]. The data stays, and goes on expiring.
// A running script is left to finish, unless it passes the busy threshold.
func (s *Server) Stop() {
	s.checkPlace()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.server.Close()
}

// Restart stops the server if it is running, and starts it again on the same address with the same data.
// Scripts, functions, faults and the changes of CONFIG SET and REPLICAOF are lost.
func (s *Server) Restart() {
	s.t.Helper()
	s.checkPlace()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.check(s.restartAndListen())
}

func (s *Server) restartAndListen() error {
	if err := s.restart(); err != nil || s.addr == "" {
		return err
	}
	return s.listen(s.addr)
}

func (s *Server) restart() error {
	if s.closed {
		return errors.New("a closed server cannot restart; use Stop for an outage")
	}
	next, err := s.server.Restart(s.options.server)
	if err != nil {
		return err
	}
	if s.options.looseCluster {
		next.AnswerClusterClients()
	}
	for _, apply := range s.changes {
		apply(next)
	}
	s.server = next
	return nil
}

func (s *Server) stopped() bool {
	select {
	case <-s.server.Done():
		return true
	default:
		return false
	}
}

// Close stops the server for good, and returns once its goroutines have ended. The data can still be read.
func (s *Server) Close() {
	s.checkPlace()
	s.mu.Lock()
	s.closed = true
	if s.sentinel != nil {
		s.sentinel.Close()
	}
	s.server.Close()
	s.engine.Close()
	s.mu.Unlock()
	if s.bubbled && inBubble() {
		s.leaveBubble()
	}
}
