package keyspace

import "github.com/sellby-dev/sellby/engine/internal/table"

// replay steps through each time up to target at which something is due.
func (core *Core) replay(target Deadline) {
	present := core.now
	for {
		core.origin = origin{}
		next := core.timers.next()
		if core.sweeper.exhaustive {
			next = min(next, core.nextDue())
		}
		if core.sweeper.redis != nil {
			core.replayTicks(min(max(present, core.now), target), min(next, target))
		}
		if next > target {
			return
		}
		// Stepping back to what is overdue keeps the order exact, but whatever
		// runs commands must see the present.
		core.setNow(int64(next) * 1000)
		for _, ks := range core.spaces {
			for core.sweeper.exhaustive && core.sweeper.active() && ks.nextDue() <= next {
				ks.cursor = 0
				ks.sweepSample()
			}
		}
		core.setNow(int64(max(next, min(present, target))) * 1000)
		core.fireTimers()
		core.settle()
	}
}

// reclaimBeforeGoingBack keeps what has expired from coming back, under any sweep.
func (core *Core) reclaimBeforeGoingBack() { core.reclaimAll(CauseExpired) }

func (core *Core) reclaimAll(cause Cause) {
	for _, ks := range core.spaces {
		for ks.items.Earliest() <= core.now {
			ks.items.Sample(0, core.now, table.Block, func(it Item) { ks.reclaim(it, cause) })
		}
	}
}
