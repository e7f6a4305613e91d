package keyspace

import (
	"math/rand/v2"
	"runtime"

	"github.com/sellby-dev/sellby/engine/internal/table"
)

// An Eviction is a policy for choosing the keys that go when memory is full.
type Eviction uint8

// The policies, which package engine describes.
const (
	NoEviction Eviction = iota
	VolatileLRU
	VolatileLFU
	VolatileLRM
	VolatileRandom
	VolatileTTL
	AllKeysLRU
	AllKeysLFU
	AllKeysLRM
	AllKeysRandom
)

// A ranking is the order in which a policy takes keys.
type ranking uint8

const (
	byNothing ranking = iota // no key is taken
	byChance
	byDeadline
	byUse
	byChange
	byFrequency
)

func (r ranking) followsUse() bool { return r >= byUse }

var rankings = [...]ranking{
	NoEviction: byNothing, VolatileTTL: byDeadline,
	VolatileLRU: byUse, VolatileLFU: byFrequency, VolatileLRM: byChange, VolatileRandom: byChance,
	AllKeysLRU: byUse, AllKeysLFU: byFrequency, AllKeysLRM: byChange, AllKeysRandom: byChance,
}

func (e Eviction) sparesPersistent() bool { return e < AllKeysLRU }

// A Limit is the settings of eviction.
type Limit struct {
	MaxMemory    int // 0 for none
	Eviction     Eviction
	Samples      int // maxmemory-samples
	LogFactor    int // lfu-log-factor
	DecayMinutes int // lfu-decay-time
}

// LimitOf returns a Limit whose other settings are Redis's defaults.
func LimitOf(maxMemory int, eviction Eviction) Limit {
	return Limit{MaxMemory: maxMemory, Eviction: eviction, Samples: 5, LogFactor: 10, DecayMinutes: 1}
}

// An evictor holds memory to a limit.
type evictor struct {
	Limit
	ranking ranking
	rng     *rand.Rand // apart from the engine's, so that a policy changes no other random result
	turn    uint32     // counts the uses of keys
	victims []victim   // the next to go is the last
	// ceiling is how much may be in use when a command goes ahead and leaves the rest to the background.
	ceiling int64
	running bool // in the background
}

// evictionsPerSlice take about a third of a millisecond.
const evictionsPerSlice = 512

// SetLimit changes the settings of eviction. Nothing is evicted until [Core.MakeRoom].
func (core *Core) SetLimit(limit Limit) {
	e := &core.evictor
	if limit == e.Limit {
		return
	}
	e.Limit, e.ranking = limit, rankings[limit.Eviction]
	e.victims, e.ceiling = nil, core.used()
}

// Limited reports whether there is a limit.
func (core *Core) Limited() bool { return core.evictor.MaxMemory > 0 }

func (core *Core) overLimit() bool {
	return core.Limited() && core.used() > int64(core.evictor.MaxMemory)
}

// MakeRoom reclaims and evicts until memory is within the limit, and reports false if it cannot. So
// that nobody waits, much work is left to the background, unless the clock stands still as in a test.
func (core *Core) MakeRoom() bool {
	e := &core.evictor
	if !core.overLimit() {
		e.ceiling = 0
		return true
	}
	budget := evictionsPerSlice
	if e.running {
		budget = 0
	}
	ceiling := max(e.ceiling, int64(e.MaxMemory)+int64(e.MaxMemory)/8)
	for possible := core.free(budget); core.overLimit(); possible = core.free(1) {
		if !possible {
			return false
		}
		if core.used() <= ceiling && !core.clock.Frozen() && !core.closed {
			core.freeInBackground()
			break
		}
	}
	return true
}

func (core *Core) freeInBackground() {
	e := &core.evictor
	e.ceiling = min(e.ceiling, core.used())
	if e.running {
		return
	}
	e.running = true
	go func() {
		core.Lock()
		defer core.Unlock()
		for !core.closed && core.overLimit() && core.free(evictionsPerSlice) {
			core.Unlock()
			yieldThread()
			runtime.Gosched() // lets the clients that waited go first
			core.Lock()
		}
		e.running = false
	}()
}

// free removes up to about so many keys while memory is over the limit: first what has
// expired, and then what the policy chooses. It reports false if nothing more can go.
func (core *Core) free(budget int) bool {
	caller := core.origin
	core.origin = origin{}
	defer func() { core.origin = caller }()
	// A sweep that lags on purpose is to show its effects, as long as nothing live is lost by that.
	reclaims := core.evictor.ranking != byNothing || core.sweeper.exhaustive
	for budget > 0 && core.overLimit() {
		if reclaims && core.reclaimBlock() {
			budget -= table.Block
			continue
		}
		ks, it := core.nextVictim()
		if !it.Exists() {
			return false
		}
		ks.Evict(it)
		budget--
	}
	return true
}

// reclaimBlock reclaims what has expired in one page, and reports false if nothing anywhere can have.
func (core *Core) reclaimBlock() bool {
	for _, ks := range core.spaces {
		if ks.items.Earliest() <= core.now {
			ks.items.Sample(0, core.now, table.Block, func(it Item) { ks.reclaim(it, CauseSwept) })
			return true
		}
	}
	return false
}

// Evict removes a live key as a policy would.
func (ks *Space) Evict(it Item) {
	key := it.Key()
	ks.remove(it, CauseEvicted)
	ks.core.stats.EvictedKeys++
	ks.core.reclaimed++
	ks.Notify(ClassEvicted, "evicted", key)
}
