// Package keyspace is the TTL core: lookup, removal, deadlines, sweeps, the history,
// timers and the change hook. It knows no data type beyond a string, an [Object] and
// an object's [Fields]. The types are built on its methods, and cannot reach its fields.
package keyspace

import (
	"cmp"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sellby-dev/sellby/engine/clock"
	"github.com/sellby-dev/sellby/engine/internal/table"
)

// DefaultDatabases is the number of spaces in a core whose Config gives none.
const DefaultDatabases = 16

// Config is what a core is made with. Package engine describes and validates the settings.
type Config struct {
	Sweep      Sweep
	Frozen     bool
	FrozenTTLs bool
	Start      time.Time
	Seed       uint64
	Databases  int
	// NewObject returns an empty object with a tag.
	NewObject func(tag uint8) Packable
}

// A Core is a set of databases on one clock. Unless a method says otherwise, it needs the lock.
type Core struct {
	config Config
	clock  clock.Clock
	wall   atomic.Pointer[wallClock] // nil while one clock serves for everything
	spaces []*Space

	// beforeCall and poisons are set before the core is shared.
	beforeCall func()
	poisons    bool

	// mu is the engine's lock. It guards all that follows, all the data, and whatever
	// observers and timers touch. Nobody waits for a client while holding it. The locks
	// of a Backlog, a Subscription, a pipe and the server's queue are taken under it, and never around it.
	mu           sync.Mutex
	micros       int64    // the time of the running call
	now          Deadline // the same in milliseconds
	origin       origin
	noTouch      bool // the running call's client resets no idle time
	keepsExpired bool // the running call leaves the expired keys that it meets
	quiet        bool // the running call's reads leave no trace
	rng          *rand.Rand
	stats        Stats
	closed       bool

	encodings Encodings
	// The keys and fields ever reclaimed, now and when the running call began.
	reclaimed, reclaimedBefore int64

	meter     table.Meter
	memory    memory
	objects   objects
	evictor   evictor
	sweeper   sweeper
	timers    timers
	history   history
	observers []Observer
	listeners []ExpiryListener

	notedFields []string // for the next event about a hash
	prefetcher  prefetcher
}

// New returns an empty core.
func New(config Config) *Core {
	core := &Core{config: config, encodings: DefaultEncodings}
	spaces := make([]Space, cmp.Or(config.Databases, DefaultDatabases))
	core.spaces = make([]*Space, len(spaces))
	for i := range spaces {
		spaces[i].init(core, i)
		core.spaces[i] = &spaces[i]
	}
	core.sweeper.init(config, len(spaces))
	core.Reseed(config.Seed)
	core.startClock()
	return core
}

// Databases returns the number of spaces. It needs no lock.
func (core *Core) Databases() int { return len(core.spaces) }

// Space returns a database. It needs no lock, though the database's methods do.
func (core *Core) Space(index int) *Space { return core.spaces[index] }

// Lock waits for exclusive use of the core, and reads the clock.
func (core *Core) Lock() {
	core.mu.Lock()
	core.SetCaller(Caller{})
	core.Tick()
}

// Unlock lets the observers finish, and sets the sweep's timer if something is now due sooner.
func (core *Core) Unlock() {
	defer core.mu.Unlock()
	core.endCall()
	core.settle()
	for _, o := range core.observers {
		o.Unlocking()
	}
	if core.sweeper.soonest < core.sweeper.armedFor {
		core.arm()
	}
	core.reportShrinkage()
}

// endCall closes the objects that a call opened, and so brings the count of memory up to date.
func (core *Core) endCall() {
	if core.openings() > 0 {
		core.closeSince(0)
	}
	core.memory.peak = max(core.memory.peak, core.used())
}

// Close stops the sweep and the timers for good.
func (core *Core) Close() {
	core.closed = true
	core.sweeper.stop()
}

// Closed reports whether Close was called.
func (core *Core) Closed() bool { return core.closed }
