package engine

import (
	"math/rand/v2"
	"runtime"
	"time"

	"github.com/sellby-dev/sellby/engine/internal/table"
)

// A Sweep is a way to reclaim expired data that no command touches.
type Sweep uint8

// The sweeps.
const (
	// SweepSampled wakes when something may be due, and samples blocks of keys
	// from a random start, passing over those in which nothing is.
	SweepSampled Sweep = iota
	// SweepOrdered keeps an exact index of deadlines, which every TTL write pays for.
	SweepOrdered
	// SweepRedis samples as Redis does, to show its lag: ten times a second, 20
	// keys at a time, for as long as over a tenth of them have expired.
	SweepRedis
	// SweepOff leaves only lazy expiry.
	SweepOff
)

var sweepNames = []string{"sampled", "ordered", "redis", "off"}

func (s Sweep) String() string { return nameOf(sweepNames, s) }

// MarshalText returns the sweep's name.
func (s Sweep) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads "sampled", "ordered", "redis" or "off".
func (s *Sweep) UnmarshalText(text []byte) (err error) {
	*s, err = parseName[Sweep]("sweep", sweepNames, string(text))
	return err
}

// A policy is the settings of a sweep.
type policy struct {
	rest   deadline      // the least time between two cycles, in milliseconds
	budget time.Duration // the longest that a slice holds the engine
	sample int           // the keys checked at a time
	// An exhaustive sweep passes over what is not due, and goes on in slices
	// until nothing is. Any other stops at a fresh sample or after one slice.
	exhaustive bool
}

var policies = [...]policy{
	SweepSampled: {rest: 5, budget: 400 * time.Microsecond, sample: table.Block, exhaustive: true},
	SweepOrdered: {rest: 1, budget: 400 * time.Microsecond, sample: table.Block, exhaustive: true},
	SweepRedis:   {rest: 100, budget: 25 * time.Millisecond, sample: 20},
	SweepOff:     {},
}

// A sweeper runs the sweep and the engine's timers from one real timer, which
// is set only while something can become due.
type sweeper struct {
	policy
	paused   bool
	rng      *rand.Rand // apart from the engine's, since cycles come at times that no seed fixes
	timer    *time.Timer
	soonest  deadline // a lower bound of all that is due
	armedFor deadline // the value of soonest that the timer was set for
	restEnds deadline
	space    int // where the next slice starts
	running  bool
}

func (s *sweeper) init(config Config) {
	s.policy, s.rng = policies[config.Sweep], rand.New(rand.NewPCG(config.Seed, 1))
	s.soonest, s.armedFor = never, never
}

func (s *sweeper) active() bool { return s.sample > 0 && !s.paused }

func (s *sweeper) expect(due deadline) { s.soonest = min(s.soonest, due) }

func (s *sweeper) stop() {
	if s.timer != nil {
		s.timer.Stop()
	}
}

// PauseSweep turns the sweep off or on again, as DEBUG SET-ACTIVE-EXPIRE does.
func (tx *Tx) PauseSweep(paused bool) {
	tx.e.sweeper.paused = paused
	tx.e.arm()
}

// nextDue returns a lower bound of the deadlines that the sweep has to act on.
func (e *Engine) nextDue() deadline {
	due := never
	if e.sweeper.active() {
		for _, ks := range e.spaces {
			due = min(due, ks.nextDue())
		}
	}
	return due
}

func (ks *keyspace) nextDue() deadline {
	if ks.ordered != nil {
		return ks.firstInOrder().due
	}
	return ks.items.Earliest()
}

// arm sets the real timer for the next thing that is due.
func (e *Engine) arm() {
	const longestWait = 1 << 40 // milliseconds that fit a Duration
	s := &e.sweeper
	due, timerDue := e.nextDue(), e.timers.next()
	s.soonest = min(due, timerDue)
	s.armedFor = s.soonest
	if e.closed || s.running || s.soonest == never || e.clock.Frozen() && s.soonest > e.now {
		s.stop()
		return
	}
	wake := min(max(due, min(s.restEnds, e.now+s.rest)), timerDue, e.now+longestWait)
	wait := time.Duration(int64(wake)*1000-e.micros) * time.Microsecond
	if s.timer == nil {
		s.timer = time.AfterFunc(wait, e.cycle)
	} else {
		s.timer.Reset(wait)
	}
}

// cycle is what the real timer runs.
func (e *Engine) cycle() {
	e.lock()
	defer e.unlock()
	s := &e.sweeper
	if s.running {
		return
	}
	s.running = true
	e.fireTimers()
	if began := e.now; e.nextDue() <= began && (began >= s.restEnds || e.clock.Frozen() || s.restEnds > began+s.rest) {
		s.restEnds = began + s.rest
		for !e.closed && !e.sweepSlice(began) && s.exhaustive {
			e.unlock()
			yieldThread()
			runtime.Gosched() // lets the clients that waited go first
			e.lock()
			e.fireTimers()
		}
	}
	s.running = false
	e.arm()
}

// sweepSlice works for at most the budget on what was due when the cycle began, and reports whether it finished.
func (e *Engine) sweepSlice(began deadline) (finished bool) {
	s, start := &e.sweeper, time.Now()
	var total tally
	defer func() { e.stats.recordSweep(total, time.Since(start)) }()
	for range Databases {
		ks := e.spaces[s.space]
		s.space = (s.space + 1) % Databases
		if s.exhaustive && ks.items.Len() > 0 {
			ks.cursor = ks.items.RandomBlock(s.rng)
		}
		for s.active() && ks.nextDue() <= min(began, e.now) {
			t := ks.sweepSample()
			total.checked, total.stale = total.checked+t.checked, total.stale+t.stale
			if time.Since(start) > s.budget {
				e.stats.SweepsCutShort++
				return false
			}
			if !s.exhaustive && t.checked > 0 && t.stale*10 <= t.checked {
				break
			}
		}
	}
	return true
}

// A tally counts the keys that a sweep checked, and those of them that were due.
type tally struct{ checked, stale int }

// sweepSample checks one sample of keys, and reclaims the part that is due.
func (ks *keyspace) sweepSample() (t tally) {
	s, now := &ks.e.sweeper, ks.e.now
	// A hash can hold thousands of fields that are due, so fields are rationed too.
	fieldLimit := ks.e.stats.ExpiredFields + 16*table.Block
	check := func(it item) {
		if t.checked++; it.Due() <= now {
			t.stale++
			for ks.e.stats.ExpiredFields < fieldLimit && ks.reclaim(it, CauseSwept) && it.Due() <= now {
			}
		}
	}
	switch {
	case ks.ordered != nil:
		for first := ks.firstInOrder(); first.due <= now && t.checked < s.sample; first = ks.firstInOrder() {
			check(ks.items.At(first.slot))
		}
	case s.exhaustive:
		ks.cursor = ks.items.Sample(ks.cursor, now, s.sample, check)
		t.checked = max(t.checked, min(s.sample, ks.volatile.count+ks.volatileHashes))
	default:
		ks.cursor = ks.items.Sample(ks.cursor, never-1, s.sample, check)
	}
	return t
}
