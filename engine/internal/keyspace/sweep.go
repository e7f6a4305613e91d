package keyspace

import (
	"math/rand/v2"
	"runtime"
	"time"

	"github.com/sellby-dev/sellby/engine/internal/table"
)

// A Sweep is a way to reclaim expired data that no command touches.
type Sweep uint8

// The sweeps, which package engine describes.
const (
	SweepSampled Sweep = iota
	SweepOrdered
	SweepRedis
	SweepOff
)

// sliceBudget is the longest that a slice of an exhaustive sweep holds the engine.
const sliceBudget = 400 * time.Microsecond

// A policy is the settings of a sweep.
type policy struct {
	rest Deadline // the least time between two cycles, in milliseconds
	// An exhaustive sweep passes over what is not due, and goes on in slices until nothing is.
	exhaustive bool
}

var policies = [...]policy{
	SweepSampled: {rest: 5, exhaustive: true},
	SweepOrdered: {rest: 1, exhaustive: true},
	SweepRedis:   {},
	SweepOff:     {},
}

// A sweeper runs the sweep and the engine's timers from one real timer, which
// is set only while something can become due.
type sweeper struct {
	policy
	redis    *redisSweep // only under SweepRedis
	writes   int64       // of deadlines, ever
	paused   bool
	rng      *rand.Rand // apart from the engine's, since cycles come at times that no seed fixes
	timer    *time.Timer
	soonest  Deadline // a lower bound of all that is due
	armedFor Deadline // the value of soonest that the timer was set for
	restEnds Deadline
	space    int // where the next slice starts
	running  bool
}

func (s *sweeper) init(config Config, databases int) {
	s.policy, s.rng = policies[config.Sweep], rand.New(rand.NewPCG(config.Seed, 1))
	s.soonest, s.armedFor = Never, Never
	if config.Sweep == SweepRedis {
		s.redis = newRedisSweep(databases)
	}
}

func (s *sweeper) active() bool { return (s.exhaustive || s.redis != nil) && !s.paused }

func (s *sweeper) expect(due Deadline) {
	s.soonest = min(s.soonest, due)
	s.writes++
}

func (s *sweeper) stop() {
	if s.timer != nil {
		s.timer.Stop()
	}
}

// PauseSweep turns the sweep off or on again, as DEBUG SET-ACTIVE-EXPIRE does.
func (core *Core) PauseSweep(paused bool) {
	core.sweeper.paused = paused
	core.arm()
}

// nextDue returns a lower bound of the deadlines that the sweep has to act on.
func (core *Core) nextDue() Deadline {
	due := Never
	if core.sweeper.active() {
		for _, ks := range core.spaces {
			due = min(due, ks.nextDue())
		}
	}
	return due
}

func (ks *Space) nextDue() Deadline {
	if ks.ordered != nil {
		return ks.firstInOrder().due
	}
	return ks.items.Earliest()
}

// arm sets the real timer for the next thing that is due.
func (core *Core) arm() {
	const longestWait = 1 << 40 // milliseconds that fit a Duration
	s := &core.sweeper
	due, timerDue := core.nextDue(), core.timers.next()
	s.soonest = min(due, timerDue)
	s.armedFor = s.soonest
	if s.redis != nil {
		s.redis.lastTick = min(s.redis.lastTick, core.now) // the clock may have gone back
		due = s.redis.nextTick(due)
	}
	if core.closed || s.running || s.soonest == Never || core.clock.Frozen() && min(due, timerDue) > core.now {
		s.stop()
		return
	}
	wake := min(max(due, min(s.restEnds, core.now+s.rest)), timerDue, core.now+longestWait)
	wait := time.Duration(int64(wake)*1000-core.micros) * time.Microsecond
	if s.timer == nil {
		s.timer = time.AfterFunc(wait, core.cycle)
	} else {
		s.timer.Reset(wait)
	}
}

// cycle is what the real timer runs.
func (core *Core) cycle() {
	core.Lock()
	defer core.Unlock()
	s := &core.sweeper
	if s.running {
		return
	}
	s.running = true
	core.fireTimers()
	began := core.now
	switch {
	case s.redis != nil:
		if !core.closed && s.redis.nextTick(core.nextDue()) <= began {
			core.tick()
		}
	case core.nextDue() <= began && (began >= s.restEnds || core.clock.Frozen() || s.restEnds > began+s.rest):
		s.restEnds = began + s.rest
		for !core.closed && !core.sweepSlice(began) {
			core.Unlock()
			yieldThread()
			runtime.Gosched() // lets the clients that waited go first
			core.Lock()
			core.fireTimers()
		}
	}
	s.running = false
	core.arm()
}

// sweepSlice works for at most the budget on what was due when the cycle began, and reports whether it finished.
func (core *Core) sweepSlice(began Deadline) (finished bool) {
	s, start := &core.sweeper, time.Now()
	var total tally
	defer func() { core.stats.recordSweep(total, time.Since(start)) }()
	for range core.spaces {
		ks := core.spaces[s.space]
		s.space = (s.space + 1) % len(core.spaces)
		if ks.items.Len() > 0 {
			ks.cursor = ks.items.RandomBlock(s.rng)
		}
		for s.active() && ks.nextDue() <= min(began, core.now) {
			t := ks.sweepSample()
			total.checked, total.stale = total.checked+t.checked, total.stale+t.stale
			if time.Since(start) > sliceBudget {
				core.stats.SweepsCutShort++
				return false
			}
		}
	}
	return true
}

// A tally counts the keys that a sweep checked, and those of them that were due.
type tally struct{ checked, stale int }

// sweepSample checks one sample of keys, and reclaims the part that is due.
func (ks *Space) sweepSample() (t tally) {
	now := ks.core.now
	// A hash can hold thousands of fields that are due, so fields are rationed too.
	fieldLimit := ks.core.stats.ExpiredFields + 16*table.Block
	check := func(it Item) {
		t.checked++
		if it.Due() <= now {
			t.stale++
			for ks.core.stats.ExpiredFields < fieldLimit && ks.reclaim(it, CauseSwept) && it.Due() <= now {
			}
		}
	}
	if ks.ordered != nil {
		for first := ks.firstInOrder(); first.due <= now && t.checked < table.Block; first = ks.firstInOrder() {
			check(ks.items.At(first.slot))
		}
		return t
	}
	ks.cursor = ks.items.Sample(ks.cursor, now, table.Block, check)
	t.checked = max(t.checked, min(table.Block, ks.volatile.count+ks.volatileHashes))
	return t
}
