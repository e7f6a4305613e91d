package engine

import (
	"fmt"
	"sync/atomic"
	"time"

	"github.com/sellby-dev/sellby/engine/internal/keyspace"
)

const (
	// Databases is the number of databases in an engine whose [Config] gives none.
	Databases = keyspace.DefaultDatabases
	// MaxDatabases is the most that it can give. Sweeps and eviction visit each one.
	MaxDatabases = 1024
	// MaxValueSize is the length of the longest string, in bytes.
	MaxValueSize = 512 << 20
)

// Config holds an engine's settings. The zero Config is ready to use.
type Config struct {
	// Sweep is how expired data that nobody touches is reclaimed.
	Sweep Sweep
	// Rounding is how a key's TTL is given in seconds.
	Rounding Rounding
	// Frozen starts the clock stopped.
	Frozen bool
	// FrozenTTLs starts with [Engine.FreezeTTLs].
	FrozenTTLs bool
	// Start is the clock's first time, in place of the present.
	Start time.Time
	// Seed fixes every random choice: the same calls with the same seed give the same results.
	Seed uint64
	// MaxMemory is the limit of [Memory].Used, in bytes, or 0 for none. It is enforced before each write that could
	// take more: keys are evicted, and if none can be, the write fails with [ErrOutOfMemory].
	MaxMemory int
	// Eviction is how those keys are chosen.
	Eviction Eviction
	// Databases is the number of databases, or 0 for 16.
	Databases int
}

// Validate reports a setting that [New] would refuse.
func (c Config) Validate() error {
	switch {
	case int(c.Sweep) >= len(sweepNames):
		return fmt.Errorf("unknown sweep %d: want SweepSampled, SweepOrdered, SweepRedis or SweepOff", c.Sweep)
	case int(c.Rounding) >= len(roundingNames):
		return fmt.Errorf("unknown rounding %d: want RoundUp or RoundNearest", c.Rounding)
	case c.MaxMemory < 0:
		return fmt.Errorf("a MaxMemory of %d: want a number of bytes, or 0 for no limit", c.MaxMemory)
	case int(c.Eviction) >= len(evictionNames):
		return fmt.Errorf("unknown eviction %d: want NoEviction, AllKeysLRU or another of the constants", c.Eviction)
	case c.Databases < 0 || c.Databases > MaxDatabases:
		return fmt.Errorf("%d databases: want from 1 to %d, or 0 for %d", c.Databases, MaxDatabases, Databases)
	case !c.Start.IsZero() && !keyspace.ValidTime(c.Start):
		return ErrTimeOutOfRange
	}
	return nil
}

// An Engine is a set of databases on one clock.
type Engine struct {
	config     Config
	core       *keyspace.Core
	handles    []DB
	spaces     []space
	standstill atomic.Pointer[time.Time] // the time within Atomically

	// The core's lock guards these.
	subscriptions []*Subscription
	scratch       scratch
}

// New returns an empty engine. It runs no goroutine, but call [Engine.Close] when done
// with it, or a pending deadline keeps its memory in use. It panics if the Config is not valid.
func New(config Config) *Engine {
	if err := config.Validate(); err != nil {
		panic(err)
	}
	core := keyspace.New(keyspace.Config{
		Sweep: keyspace.Sweep(config.Sweep), Frozen: config.Frozen, FrozenTTLs: config.FrozenTTLs,
		Start: config.Start, Seed: config.Seed, Databases: config.Databases, NewObject: newPackable,
	})
	core.SetLimit(keyspace.LimitOf(config.MaxMemory, keyspace.Eviction(config.Eviction)))
	e := &Engine{config: config, core: core, handles: make([]DB, core.Databases()), spaces: make([]space, core.Databases())}
	for i := range e.handles {
		e.handles[i] = DB(keyspace.NewHandle(e, core, i))
		e.spaces[i] = space{core.Space(i), &e.scratch}
	}
	return e
}

// Config returns the settings that the engine was made with.
func (e *Engine) Config() Config { return e.config }

// Databases returns the number of databases.
func (e *Engine) Databases() int { return len(e.handles) }

// DB returns a database. It panics unless 0 <= index < [Engine.Databases].
func (e *Engine) DB(index int) *DB { return &e.handles[index] }

// Close stops the sweep and ends all subscriptions. The data stays usable, with lazy expiry.
func (e *Engine) Close() {
	e.core.Lock()
	defer e.core.Unlock()
	e.core.Close()
	for len(e.subscriptions) > 0 {
		e.subscriptions[0].detach()
	}
}

// Check verifies that the engine's counters and indexes agree with its data.
// An error means a bug in this package. It takes time in proportion to the data.
func (e *Engine) Check() error {
	e.core.Lock()
	defer e.core.Unlock()
	return e.core.Check(TypeStream.tag())
}
