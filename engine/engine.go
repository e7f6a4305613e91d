package engine

import (
	"math/rand/v2"
	"sync"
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
	// Start is the clock's first time, in place of the present. New panics if [Engine.SetTime] would refuse it.
	Start time.Time
	// Seed fixes every random choice: the same calls with the same seed give the same results.
	Seed uint64
}

// An Engine is a set of databases on one clock.
type Engine struct {
	config  Config
	handles [Databases]DB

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

	sweeper       sweeper
	timers        timers
	history       history
	observers     []Observer
	subscriptions []*Subscription
	scratch       scratch
}

// New returns an empty engine. It runs no goroutine, but call [Engine.Close]
// when done with it, or a pending deadline keeps its memory in use.
func New(config Config) *Engine {
	e := &Engine{config: config, rng: rand.New(rand.NewPCG(config.Seed, 0))}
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
		if !validTime(config.Start) {
			panic(ErrTimeOutOfRange)
		}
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
	e.origin = origin{}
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
