package keyspace

import (
	"math/rand/v2"
	"time"

	"github.com/sellby-dev/sellby/engine/clock"
)

// Reseed starts the random choices again, as in a core that was made with the seed.
func (core *Core) Reseed(seed uint64) { core.rng = rand.New(rand.NewPCG(seed, 0)) }

// Reset gives a core whose databases are empty the clock, the history, the counts and the random choices of a new one.
func (core *Core) Reset() {
	core.history = history{}
	core.ResetStats()
	core.Reseed(core.config.Seed)
	core.timers.wall.Store(nil)
	core.clock.CopyFrom(new(clock.Clock))
	if core.config.Frozen {
		core.clock.Freeze()
		core.clock.Set(core.clock.Now().Truncate(time.Millisecond))
	}
	if !core.config.Start.IsZero() {
		core.clock.Set(core.config.Start)
	}
	core.Tick()
	core.arm()
}
