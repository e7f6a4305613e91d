// Package session is the state of each client and of all together: identity, admission,
// transactions, blocking and output, with the commands about clients and the server.
// Package command has those about data, and how bytes travel is the server's business.
//
// The server gives one session at a time its turn. The engine's lock guards everything here.
package session

import (
	"cmp"
	"log/slog"
	"maps"
	"net"
	"slices"
	"sync/atomic"
	"time"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/frontend"
	"github.com/sellby-dev/sellby/server/internal/acl"
	"github.com/sellby-dev/sellby/server/internal/command"
	"github.com/sellby-dev/sellby/server/internal/config"
	"github.com/sellby-dev/sellby/server/internal/fault"
	"github.com/sellby-dev/sellby/server/internal/pubsub"
	"github.com/sellby-dev/sellby/server/internal/spec"
	"github.com/sellby-dev/sellby/server/internal/stats"
	"github.com/sellby-dev/sellby/server/internal/tracking"
	"github.com/sellby-dev/sellby/server/internal/usage"
	"github.com/sellby-dev/sellby/server/resp"
)

// Config is what a [Hub] is made with. The server's Config describes most of the settings.
type Config struct {
	Version      spec.Version
	Settings     config.Values
	Replica      bool
	Users        map[string]string
	UserRules    [][]string
	SeedFile     string
	Load         engine.LoadOptions
	DiscardSaves bool
	LogCommands  bool
	Logger       *slog.Logger
	Host         Host
}

// A Host is the server that a hub runs in. Its methods are called with the engine locked, and must not wait.
type Host interface {
	// Addr returns the address that clients are told to reach the server at, or nil.
	Addr() *net.TCPAddr
	// Shutdown is called for SHUTDOWN.
	Shutdown()
	// ServeOthers gives their turns, on this goroutine, to the sessions that wait behind a busy script.
	ServeOthers()
}

// A Hub is what the clients of one server share.
type Hub struct {
	engine  *engine.Engine
	config  Config
	env     command.Env
	tx      *frontend.Tx
	version spec.Version
	started time.Time

	stopping atomic.Bool // needs no lock, since it must reach a running script

	// busy is the reply to other clients while a script has kept the engine for too
	// long, and else nil. Only whoever has the turn touches it, so that one may read it unlocked.
	busy error

	settings config.Values
	full     bool // memory was over its limit, with nothing to evict, when the running command was admitted
	users    users
	replica  bool
	master   master
	// demotedPort, unless 0, is the one port on which the server poses as a replica, for a Sentinel.
	demotedPort int
	sentinel    *sentinel // set if the server poses as one
	pause       *pause

	sessions map[int64]*Session
	lastID   int64
	current  *Session   // whose command is running
	unsent   []*Session // with output that another's command or the clock has caused
	spares   resp.Spares
	// The script that is busy still needs the words of its own batch.
	batch, batchWhileBusy batch

	broker   pubsub.Broker
	tracking tracking.Table
	waiting  waitingRoom
	monitors []*Session
	faults   fault.List
	log      commandLog
	scripts  scripts
	saves    saves
	counts   counts
	resident usage.Resident

	timesAll  bool // not only a sample of the fast commands
	slowLog   stats.SlowLog
	spikes    map[string]stats.Spikes // by event
	idleTimer *time.Timer

	pausedSweep  bool
	commandCount int    // of its version, once asked for
	text         []byte // in which a line of MONITOR or the reply of INFO is put together
}

var defaultSettings = config.Defaults()

type counts struct {
	commands           int64
	byCommand          []*stats.Command // by index, and nil until it is needed
	errors             stats.Errors
	denied             [acl.Channel + 1]int64 // by reason
	accepted, rejected int64                  // connections
	bytesIn, bytesOut  int64
}

func newCounts() counts { return counts{byCommand: make([]*stats.Command, len(spec.All))} }

// NewHub returns a hub on an engine, which must be closed even if there is an error.
func NewHub(e *engine.Engine, config Config) (_ *Hub, err error) {
	h := &Hub{
		engine: e, config: config, tx: frontend.NewTx(e), version: config.Version, started: time.Now(),
		settings: defaultSettings, counts: newCounts(), replica: config.Replica, master: defaultMaster,
		sessions: map[int64]*Session{},
	}
	h.env = command.Env{Tx: h.tx, Version: config.Version, Cluster: config.Settings.Cluster, MayReadAnyKey: h.mayReadAnyKey}
	h.locked(func() {
		h.applySettings(config.Settings)
		err = h.startUsers()
		h.saves = saves{path: config.Settings.Persistence.Path(), last: h.tx.Now(), lastReal: h.started}
		if h.saves.path != "" {
			h.tx.Observe(h)
		}
	})
	return h, err
}

// Succeed carries on the log of commands and the counts of faults of a hub that is closed,
// and what that knew of its file. Any other file is loaded.
func (h *Hub) Succeed(closed *Hub) (err error) {
	sameFile := h.saves.path != "" && h.saves.path == closed.saves.path
	h.locked(func() {
		h.log, h.faults = closed.log, closed.faults
		closed.log, closed.faults = commandLog{}, fault.List{}
		h.faults.Clear()
		if sameFile {
			h.saves = closed.saves
			h.saves.changes++                                           // since none was counted between the two hubs
			err = h.libraries().Restore(closed.librarySources(), false) // or the next save would drop them
		} else {
			err = h.loadOwnFile(h.config.Load)
		}
	})
	return err
}

// Interrupt runs no more commands, and stops a script once it is past the busy threshold.
func (h *Hub) Interrupt() { h.stopping.Store(true) }

// Close detaches the hub from its engine, once its sessions are closed, and undoes what its clients have set there.
func (h *Hub) Close() {
	h.locked(func() {
		h.saves.wait()
		h.unpause()
		h.tx.Unobserve(h)
		h.applySettings(defaultSettings)
		h.tx.SetLimit(frontend.LimitOf(h.engine.Config()))
		if h.pausedSweep {
			h.tx.PauseSweep(false)
		}
	})
}

// locked runs f for a goroutine that does not have the turn.
func (h *Hub) locked(f func()) {
	h.tx.Begin()
	defer h.tx.End()
	f()
	h.sendUnsent()
}

// lock is for whoever has the turn. Within a busy script, that already holds the engine.
func (h *Hub) lock() {
	if h.busy == nil {
		h.tx.Begin()
	}
}

func (h *Hub) unlock() {
	if h.busy == nil {
		h.tx.End()
	}
}

// textBuffer returns an empty buffer, which holds until the next call.
func (h *Hub) textBuffer() []byte {
	if h.text == nil {
		h.text = make([]byte, 0, 2048)
	}
	return h.text
}

// all returns the sessions, oldest first.
func (h *Hub) all() []*Session {
	return slices.SortedFunc(maps.Values(h.sessions), func(a, b *Session) int { return cmp.Compare(a.id, b.id) })
}

// count returns the number of sessions that a filter selects.
func (h *Hub) count(keep clientFilter) (n int) {
	for _, s := range h.sessions {
		if keep(s) {
			n++
		}
	}
	return n
}

// SetReplica makes the server refuse writes as a replica does, or accept them again.
func (h *Hub) SetReplica(replica bool) { h.locked(func() { h.setReplica(replica) }) }

// Changed implements [frontend.Observer]. A hub observes its engine only once a
// client needs it to, so that plain commands pay nothing for events.
func (h *Hub) Changed(c frontend.Change) {
	if h.settings.Events != 0 {
		h.broker.Notify(h.settings.Events, c)
	}
	h.saves.changed(c)
	h.waiting.changed(c)
	if h.tracking.Clients() > 0 {
		h.invalidate(c)
	}
}

// Settle implements [frontend.Observer].
func (h *Hub) Settle() {
	h.waiting.serve(h.tx)
	h.tracking.Broadcast()
}

// Unlocking implements [frontend.Observer].
func (h *Hub) Unlocking() { h.sendUnsent() }
