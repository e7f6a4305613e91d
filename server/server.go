// Package server serves an engine to Redis clients, in RESP2 and RESP3.
//
// [New] makes a [Server] on an [engine.Engine]. Clients reach it through any
// number of listeners, or in memory through [Server.Dial]:
//
//	e := engine.New(engine.Config{})
//	defer e.Close()
//	srv, err := server.New(e, server.Config{})
//	...
//	defer srv.Close()
//	l, err := net.Listen("tcp", "127.0.0.1:6379")
//	...
//	err = srv.Serve(l) // until Close or SHUTDOWN
//
// Calls on the engine and clients' commands see the same data and fire the same
// events. For TLS, wrap the listener with crypto/tls. Tests should start from
// package sellbytest, which does all this in one call.
package server

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/internal/command"
	"github.com/sellby-dev/sellby/server/internal/pipe"
)

// Config holds a server's settings. The zero Config is ready to use.
type Config struct {
	// Password is the default user's, as with requirepass.
	Password string
	// Users maps the names of other users to their passwords. Each may run every
	// command. If there are any, the default user needs a Password to log in.
	Users map[string]string
	// Unprotected accepts clients from other machines although no password is set.
	Unprotected bool

	// RedisVersion is the Redis to pose as: "6.2", "7.0", "7.2", "7.4", "8.0" or,
	// by default, "8.8". Later commands and options are refused as it refuses them.
	RedisVersion string
	// Replica refuses writes, as a read-only replica does.
	Replica bool
	// Cluster poses as a cluster of one node that owns every slot.
	Cluster bool

	// LogCommands keeps the latest 4 MB of commands for [Server.Commands].
	LogCommands bool
	// Logger gets the few things worth a warning. It defaults to [slog.Default].
	Logger *slog.Logger
}

// A Server answers Redis clients from an engine.
type Server struct {
	engine *engine.Engine
	hub    *command.Hub
	logger *slog.Logger
	addr   atomic.Pointer[net.TCPAddr] // of the first TCP listener
	done   chan struct{}

	mu        sync.Mutex
	closed    bool
	listeners map[*net.Listener]struct{} // by address, as a listener need not be comparable
	conns     map[*conn]struct{}
	dialed    int
	workers   sync.WaitGroup
}

// New returns a server that has no listener yet. Closing it leaves the engine open.
func New(e *engine.Engine, config Config) (*Server, error) {
	version, err := command.ParseVersion(config.RedisVersion)
	if err != nil {
		return nil, err
	}
	s := &Server{
		engine: e, logger: cmp.Or(config.Logger, slog.Default()), done: make(chan struct{}),
		listeners: map[*net.Listener]struct{}{}, conns: map[*conn]struct{}{},
	}
	s.hub = command.NewHub(e, command.Config{
		Version: version, Cluster: config.Cluster, Replica: config.Replica,
		Password: config.Password, Users: config.Users, Unprotected: config.Unprotected,
		LogCommands: config.LogCommands, Logger: s.logger,
		Shutdown: func() { go s.Close() }, Addr: s.addr.Load,
	})
	return s, nil
}

// Serve accepts clients until the listener or the server is closed, and closes the listener.
func (s *Server) Serve(l net.Listener) error {
	defer l.Close()
	if !s.whileOpen(func() { s.listeners[&l] = struct{}{} }) {
		return nil
	}
	defer s.leave(func() { delete(s.listeners, &l) })
	if addr, ok := l.Addr().(*net.TCPAddr); ok {
		s.addr.CompareAndSwap(nil, addr)
	}
	for pause := time.Duration(0); ; {
		nc, err := l.Accept()
		var transient interface{ Temporary() bool }
		switch {
		case err == nil:
			pause = 0
			s.adopt(nc)
		case errors.Is(err, net.ErrClosed):
			return nil
		case errors.As(err, &transient) && transient.Temporary(): // such as running out of file descriptors
			if pause == 0 {
				s.logger.Warn("cannot accept connections for now", "error", err)
			}
			pause = min(2*pause+time.Millisecond, 100*time.Millisecond)
			time.Sleep(pause)
		default:
			return err
		}
	}
}

// Dial connects to the server in memory. The connection buffers and has
// deadlines, like a socket. The network and the address are ignored, and are
// there so that the method fits the Dialer option of Redis clients. A closed server refuses, as a port would.
func (s *Server) Dial(ctx context.Context, _, _ string) (net.Conn, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	s.mu.Lock()
	s.dialed++
	client, served := pipe.New(memoryAddr(s.dialed), memoryAddr(0))
	s.mu.Unlock()
	if !s.adopt(served) {
		return nil, &net.OpError{Op: "dial", Net: "memory", Err: os.NewSyscallError("connect", syscall.ECONNREFUSED)}
	}
	return client, nil
}

// A memoryAddr names an end of an in-memory connection, in the form host:port that clients expect.
type memoryAddr int

func (memoryAddr) Network() string  { return "memory" }
func (a memoryAddr) String() string { return "memory:" + strconv.Itoa(int(a)) }

// adopt starts serving a connection, unless the server is closed.
func (s *Server) adopt(nc net.Conn) bool {
	s.hub.KeepAlive(nc)
	c := newConn(nc, s.logger)
	if !s.whileOpen(func() { s.conns[c] = struct{}{} }) {
		c.Abort()
		return false
	}
	// Opening here gives clients their ids in the order in which they came.
	session, err := s.hub.Open(c)
	go func() {
		defer s.leave(func() { delete(s.conns, c) })
		if err != nil {
			c.refuse(err)
		} else {
			c.serve(session)
		}
	}()
	return true
}

// whileOpen registers a worker that Close will wait for, unless the server is closed. leave ends it.
func (s *Server) whileOpen(register func()) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.closed {
		register()
		s.workers.Add(1)
	}
	return !s.closed
}

func (s *Server) leave(unregister func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	unregister()
	s.workers.Done()
}

// Close stops listening and drops every client. A running script is left to finish,
// or to pass the busy threshold, where it is cut. Close returns once all the server's goroutines have ended.
func (s *Server) Close() {
	s.mu.Lock()
	first := !s.closed
	s.closed = true
	for l := range s.listeners {
		_ = (*l).Close()
	}
	for c := range s.conns {
		c.Abort()
	}
	s.mu.Unlock()
	if first {
		s.hub.Interrupt()
		s.workers.Wait()
		s.hub.Close()
		close(s.done)
	}
	<-s.done
}

// Done is closed once the server has stopped, by [Server.Close] or by SHUTDOWN.
func (s *Server) Done() <-chan struct{} { return s.done }

// Restart closes the server, and returns a new one on the same engine. That one
// carries on the log of [Server.Commands] and the counts of [Server.Fired], and nothing else.
func (s *Server) Restart(config Config) (*Server, error) {
	s.Close()
	next, err := New(s.engine, config)
	if err == nil {
		next.hub.Succeed(s.hub)
	}
	return next, err
}
