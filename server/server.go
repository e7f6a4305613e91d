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
	"fmt"
	"log/slog"
	"net"
	"sync"
	"sync/atomic"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/internal/session"
)

// Config holds a server's settings. The zero Config is ready to use.
type Config struct {
	// Password is the default user's, as with requirepass.
	Password string
	// Users maps the names of other users to their passwords. Each may run every
	// command. If there are any, the default user needs a Password to log in.
	Users map[string]string
	// UserRules declares users as the user lines of a redis.conf do: each is a name, and then rules of ACL SETUSER.
	UserRules [][]string
	// Unprotected accepts clients from other machines although no password is set.
	Unprotected bool

	// RedisVersion is the Redis to pose as: "6.2", "7.0", "7.2", "7.4", "8.0" or,
	// by default, "8.8". Later commands and options are refused as it refuses them.
	RedisVersion string
	// Replica refuses writes, as a read-only replica does.
	Replica bool
	// Cluster poses as a cluster of one node that owns every slot.
	Cluster bool

	// Settings gives any others by the names and in the words of CONFIG SET, such as "maxmemory": "64mb".
	// With "dir" or "dbfilename", [New] replaces the engine's data with that file's, and "save" says when it is written.
	Settings map[string]string
	// Process gives the settings that the program around the server acts on, such as "port", "bind" and "logfile".
	// The server only shows them in CONFIG GET.
	Process map[string]string
	// SeedFile names an RDB file to start from that is only read. It cannot go with "dir" or "dbfilename".
	SeedFile string
	// Load says how either file is loaded. If it sets the clock, there are no save points by default.
	Load engine.LoadOptions
	// DiscardSaves lets SAVE and BGSAVE succeed without a file, and write nothing.
	DiscardSaves bool

	// LogCommands keeps the latest 4 MB of commands for [Server.Commands].
	LogCommands bool
	// Logger gets the few things worth a warning. It defaults to [slog.Default].
	Logger *slog.Logger
}

// A Server answers Redis clients from an engine.
type Server struct {
	engine *engine.Engine
	hub    *session.Hub
	loop   loop
	addr   atomic.Pointer[net.TCPAddr] // of the first TCP listener
	dialed atomic.Int64

	lifetime context.Context // ends once all sessions have
	end      context.CancelFunc
	relays   sync.WaitGroup // their goroutines, those that accept for them, and that of the save points
	done     chan struct{}

	mu        sync.Mutex // guards the rest, and is taken before the loop's
	closed    bool
	listeners []net.Listener
}

// New returns a server that has no listener yet. Closing it leaves the engine open.
func New(e *engine.Engine, c Config) (*Server, error) { return start(e, c, (*session.Hub).Start) }

// start returns a server whose hub has been given its data by fill.
func start(e *engine.Engine, c Config, fill func(*session.Hub) error) (*Server, error) {
	settings, version, err := c.values(e.Config())
	if err != nil {
		return nil, err
	}
	if settings.Databases != e.Databases() {
		return nil, fmt.Errorf("the setting databases is %d, but the engine has %d: make it with Config.ForEngine", settings.Databases, e.Databases())
	}
	logger := cmp.Or(c.Logger, slog.Default())

	s := &Server{engine: e, done: make(chan struct{})}
	s.lifetime, s.end = context.WithCancel(context.Background())
	s.hub, err = session.NewHub(e, session.Config{
		Version: version, Settings: settings, Replica: c.Replica, Users: c.Users, UserRules: c.UserRules,
		SeedFile: c.SeedFile, Load: c.Load, DiscardSaves: c.DiscardSaves, LogCommands: c.LogCommands, Logger: logger, Host: host{s},
	})
	s.loop = loop{hub: s.hub, logger: logger, conns: map[*conn]struct{}{}}
	if err == nil {
		err = fill(s.hub)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	if settings.Persistence.Path() != "" {
		s.relays.Go(s.watchSavePoints)
	}
	return s, nil
}

// A host keeps the methods of [session.Host] out of those that users see.
type host struct{ *Server }

func (h host) Addr() *net.TCPAddr { return h.addr.Load() }
func (h host) Shutdown()          { go h.Close() }
func (h host) ServeOthers()       { h.loop.serveOthers() }

// Close stops listening and drops every client, without a save. A running script is left to finish,
// or to pass the busy threshold, where it is cut. Close returns once all the server's goroutines have ended.
func (s *Server) Close() {
	s.mu.Lock()
	first, listeners := !s.closed, s.listeners
	s.closed, s.listeners = true, nil
	s.mu.Unlock()
	if first {
		for _, l := range listeners {
			_ = l.Close()
		}
		s.hub.Interrupt()
		s.loop.stop()
		s.end()
		s.relays.Wait()
		s.hub.Close()
		close(s.done)
	}
	<-s.done
}

// Done is closed once the server has stopped, by [Server.Close] or by SHUTDOWN.
func (s *Server) Done() <-chan struct{} { return s.done }

// Restart closes the server, and returns a new one on the same engine. That one
// carries on the log of [Server.Commands] and the counts of [Server.Fired], and nothing else.
// It loads a file only if that is another than before.
func (s *Server) Restart(c Config) (*Server, error) {
	s.Close()
	return start(s.engine, c, func(hub *session.Hub) error { return hub.Succeed(s.hub) })
}
