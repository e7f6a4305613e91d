package engine

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sellby-dev/sellby/engine/clock"
)

const (
	// Databases is the number of databases in an engine.
	Databases = 16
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
	// Start is the clock's first time, in place of the present.
	Start time.Time
	// Seed fixes every random choice: the same calls with the same seed give the same results.
	Seed uint64
}

// Validate reports a setting that [New] would refuse.
func (c Config) Validate() error {
	switch {
	case int(c.Sweep) >= len(sweepNames):
		return fmt.Errorf("unknown sweep %d: want SweepSampled, SweepOrdered, SweepRedis or SweepOff", c.Sweep)
	case int(c.Rounding) >= len(roundingNames):
		return fmt.Errorf("unknown rounding %d: want RoundUp or RoundNearest", c.Rounding)
	case !c.Start.IsZero() && !validTime(c.Start):
		return ErrTimeOutOfRange
	}
	return nil
}

// An Engine is a set of databases on one clock.
type Engine struct {
	config     Config
	handles    [Databases]DB
	beforeCall func()
	standstill atomic.Pointer[time.Time] // the time within Atomically

	mu     sync.Mutex
	tx     Tx
	clock  clock.Clock
	micros int64    // the time of the running call
	now    deadline // the same in milliseconds
	origin origin
	quiet  bool // as the handle of the running call is
	spaces [Databases]*keyspace
	rng    *rand.Rand
	stats  Stats
	closed bool

	encodings Encodings
	// The keys and fields ever reclaimed, now and when the running call began.
	reclaimed, reclaimedBefore int64

	sweeper       sweeper
	timers        timers
	history       history
	observers     []Observer
	subscriptions []*Subscription
	scratch       scratch
}

// New returns an empty engine. It runs no goroutine, but call [Engine.Close]
// when done with it, or a pending deadline keeps its memory in use. It panics if the Config is not valid.
func New(config Config) *Engine {
	if err := config.Validate(); err != nil {
		panic(err)
	}
	e := &Engine{config: config, encodings: DefaultEncodings, rng: rand.New(rand.NewPCG(config.Seed, 0))}
	e.tx.e = e
	spaces := new([Databases]keyspace)
	for i := range Databases {
		spaces[i].init(e, i)
		e.spaces[i] = &spaces[i]
		e.handles[i] = DB{e: e, index: i}
		e.tx.handles[i] = DB{e: e, index: i, held: true, lending: true}
	}
	e.sweeper.init(config)
	if config.Frozen {
		e.clock.Freeze()
		e.clock.Set(e.clock.Now().Truncate(time.Millisecond))
	}
	if !config.Start.IsZero() {
		e.clock.Set(config.Start)
	}
	return e
}

// Config returns the settings that the engine was made with.
func (e *Engine) Config() Config { return e.config }

// DB returns a database. It panics unless 0 <= index < [Databases].
func (e *Engine) DB(index int) *DB { return &e.handles[index] }

// Close stops the sweep and ends all subscriptions. The data stays usable, with lazy expiry.
func (e *Engine) Close() {
	e.lock()
	defer e.unlock()
	e.closed = true
	e.sweeper.stop()
	for _, s := range e.subscriptions {
		s.end(ErrClosed)
	}
	e.subscriptions = nil
}

func (e *Engine) lock() {
	e.mu.Lock()
	e.origin, e.reclaimedBefore = origin{}, e.reclaimed
	e.tick()
}

func (e *Engine) tick() { e.setNow(e.clock.UnixMicro()) }

func (e *Engine) setNow(micros int64) { e.micros, e.now = micros, deadline(micros/1000) }

func (e *Engine) unlock() {
	defer e.mu.Unlock()
	e.settle()
	if e.sweeper.soonest < e.sweeper.armedFor {
		e.arm()
	}
}
