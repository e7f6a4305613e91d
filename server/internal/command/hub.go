// Package command runs Redis commands against an engine: their table, their
// syntax, and the state of each client. What a command does to data is the
// engine's business, and how bytes travel is the server's.
package command

import (
	"context"
	"log/slog"
	"maps"
	"net"
	"sync/atomic"
	"time"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/internal/fault"
	"github.com/sellby-dev/sellby/server/internal/pubsub"
	"github.com/sellby-dev/sellby/server/internal/tracking"
	"github.com/sellby-dev/sellby/server/internal/usage"
)

// Config is what a [Hub] is made with. The server's Config describes the settings.
type Config struct {
	Version     Version
	Cluster     bool
	Replica     bool
	Password    string
	Users       map[string]string
	Unprotected bool
	LogCommands bool
	Logger      *slog.Logger
	// Shutdown is called for SHUTDOWN. It must not wait.
	Shutdown func()
	// Addr returns the address that clients are told to reach the server at, or nil.
	Addr func() *net.TCPAddr
}

// A Hub is what the clients of one server share.
type Hub struct {
	engine  *engine.Engine
	tx      *engine.Tx // for those who have the engine locked
	config  Config
	version Version
	started time.Time
	// lifetime ends with Interrupt, which stops any script.
	lifetime context.Context
	end      context.CancelFunc

	// These are needed to accept a client, which must not wait for a script.
	access     atomic.Pointer[access]
	maxClients atomic.Int64
	registry   registry
	keepAlive  atomic.Int64 // in seconds

	gate gate

	// The engine's lock guards the rest.
	current  *Session // whose command is running
	replica  bool
	master   master
	settings map[string]string // that CONFIG SET has changed
	events   pubsub.Events
	broker   pubsub.Broker
	tracking tracking.Table
	waiting  waitingRoom
	monitors []*Session
	faults   fault.List
	log      commandLog
	scripts  scripts
	counts   counts
	resident usage.Resident

	encodings    engine.Encodings
	pausedSweep  bool
	commandCount int        // of its version, once asked for
	text         [2048]byte // in which a line of MONITOR or the reply of INFO is put together, if it fits
}

type counts struct {
	commands, errors int64
}

// NewHub returns a hub on an engine.
func NewHub(e *engine.Engine, config Config) *Hub {
	h := &Hub{engine: e, config: config, version: config.Version, replica: config.Replica, master: defaultMaster, started: time.Now()}
	h.lifetime, h.end = context.WithCancel(context.Background())
	h.access.Store(&access{password: config.Password, users: maps.Clone(config.Users), protected: !config.Unprotected})
	h.maxClients.Store(defaultMaxClients)
	h.gate.threshold = defaultBusyThreshold
	h.keepAlive.Store(300)
	h.encodings = engine.DefaultEncodings
	h.locked(func(tx *engine.Tx) { h.tx = tx })
	return h
}

// Succeed carries on the log of commands and the counts of faults of a hub that is closed.
func (h *Hub) Succeed(closed *Hub) {
	h.locked(func(*engine.Tx) {
		h.log, h.faults = closed.log, closed.faults
		closed.log, closed.faults = commandLog{}, fault.List{}
		h.faults.Clear()
	})
}

// KeepAlive applies tcp-keepalive to a new connection.
func (h *Hub) KeepAlive(conn net.Conn) {
	if secure, ok := conn.(interface{ NetConn() net.Conn }); ok {
		conn = secure.NetConn()
	}
	if tcp, ok := conn.(*net.TCPConn); ok {
		idle := time.Duration(h.keepAlive.Load()) * time.Second
		_ = tcp.SetKeepAliveConfig(net.KeepAliveConfig{Enable: idle > 0, Idle: idle, Interval: idle / 3, Count: 3})
	}
}

// Interrupt runs no more commands, and stops a script once it is past the busy threshold.
func (h *Hub) Interrupt() { h.end() }

// Close detaches the hub from its engine, once its sessions are closed.
func (h *Hub) Close() {
	h.locked(func(tx *engine.Tx) {
		tx.Unobserve(h)
		tx.SetEncodings(engine.DefaultEncodings)
		if h.pausedSweep {
			tx.PauseSweep(false)
		}
	})
}

func (h *Hub) locked(f func(*engine.Tx)) {
	tx := h.engine.Begin()
	defer tx.End()
	f(tx)
}

// SetReplica makes the server refuse writes as a replica does, or accept them again.
func (h *Hub) SetReplica(replica bool) {
	h.locked(func(tx *engine.Tx) { h.setReplica(tx, replica) })
}

// Changed implements [engine.Observer]. A hub observes its engine only once a
// client needs it to, so that plain commands pay nothing for events.
func (h *Hub) Changed(c engine.Change) {
	if h.events != 0 {
		h.broker.Notify(h.events, c)
	}
	h.waiting.changed(c)
	if h.tracking.Clients() > 0 {
		h.invalidate(c)
	}
}

// Settle implements [engine.Observer].
func (h *Hub) Settle(tx *engine.Tx) {
	h.waiting.serve(tx)
	h.tracking.Broadcast()
}
