package keyspace

import (
	"math/rand/v2"
	"time"

	"github.com/sellby-dev/sellby/engine/clock"
)

// Reseed starts the random choices again, as in a core that was made with the seed.
func (core *Core) Reseed(seed uint64) {
	core.rng = rand.New(rand.NewPCG(seed, 0))
	core.evictor.rng = rand.New(rand.NewPCG(seed, 2))
}

// Reset gives a core whose databases are empty the clock, the history, the counts and the random choices of a new one.
func (core *Core) Reset() {
	core.history, core.memory.peak = history{}, 0
	core.evictor.turn, core.evictor.victims = 0, nil
	core.ResetStats()
	core.Reseed(core.config.Seed)
	core.wall.Store(nil)
	core.clock.CopyFrom(new(clock.Clock))
	core.startClock()
	core.Tick()
	core.arm()
}

// startClock sets a clock that shows the real time as the config says.
func (core *Core) startClock() {
	if core.config.Frozen {
		core.clock.Freeze()
		core.clock.Set(core.clock.Now().Truncate(time.Millisecond))
	}
	if !core.config.Start.IsZero() {
		core.clock.Set(core.config.Start)
	}
	if core.config.FrozenTTLs {
		core.FreezeTTLs()
	}
}
