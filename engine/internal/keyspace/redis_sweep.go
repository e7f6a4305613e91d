package keyspace

import (
	"time"

	"github.com/sellby-dev/sellby/engine/sweepmodel"
)

// A redisSweep runs the model of Redis's sweep, for [SweepRedis].
type redisSweep struct {
	sweepmodel.Sweep
	rounds    []round
	databases []sweepmodel.Database // the rounds
	lastTick  Deadline
}

func newRedisSweep(databases int) *redisSweep {
	r := &redisSweep{Sweep: sweepmodel.Sweep{Settings: sweepmodel.Defaults}, rounds: make([]round, databases)}
	for i := range r.rounds {
		r.databases = append(r.databases, &r.rounds[i])
	}
	return r
}

// SetSweepSettings changes hz and active-expire-effort, which only [SweepRedis] has.
func (core *Core) SetSweepSettings(settings sweepmodel.Settings) {
	if r := core.sweeper.redis; r != nil && r.Settings != settings.Clamped() {
		r.Settings = settings.Clamped()
		core.arm()
	}
}

func (r *redisSweep) period() Deadline { return Deadline(r.Period().Milliseconds()) }

// nextTick returns the first tick that has not run and can find what is due. Ticks fall on multiples of the period.
func (r *redisSweep) nextTick(due Deadline) Deadline {
	if due == Never {
		return Never
	}
	period := r.period()
	return (max(due, r.lastTick+1) + period - 1) / period * period
}

// tick runs one tick's cycles, for keys and for fields.
func (core *Core) tick() {
	s, start := &core.sweeper, time.Now()
	r, writes := s.redis, s.writes
	r.lastTick = core.now
	for i, ks := range core.spaces {
		r.rounds[i].follow(ks, writes)
	}
	total, cutShort := r.Tick(r.databases)
	fieldLimit := core.stats.ExpiredFields + int64(r.FieldsPerTick())
	for i := range r.rounds {
		r.rounds[i].reclaimFields(fieldLimit)
	}
	s.writes = writes // its own changes outdate no list
	if cutShort {
		core.stats.SweepsCutShort++
	}
	core.stats.recordSweep(tally{total.Checked, total.Stale}, time.Since(start))
}

// replayTicks runs the ticks from the present up to end. However far off that is, the
// work is bounded by the data: until the last ticks that matter, all goes as it falls due.
func (core *Core) replayTicks(present, end Deadline) {
	r := core.sweeper.redis
	r.lastTick = present
	var keys, fields int
	for _, ks := range core.spaces {
		keys, fields = max(keys, ks.volatile.count+ks.volatileHashes), fields+ks.volatileFields
	}
	span := r.period() * Deadline(r.TicksThatMatter(keys)+int64(fields/r.FieldsPerTick()))
	if end > present+span && core.sweeper.active() {
		r.lastTick = end - span
		core.setNow(int64(r.lastTick) * 1000)
		core.reclaimAll(CauseSwept)
	}
	for next := r.nextTick(core.nextDue()); next <= end; next = r.nextTick(core.nextDue()) {
		core.setNow(int64(next) * 1000)
		core.tick()
		core.settle()
	}
}
