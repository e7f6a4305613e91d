package keyspace

import (
	"math"
	"time"
)

// Every key notes the second in which it was last used. Under a policy that ranks keys
// by their use, it also has a rank, so that no other policy pays for that.
type rank uint32

// A rank is the number of the use, which tells apart keys that were used within one
// second, above a count of uses that grows logarithmically, as Redis's does.
const (
	frequencyBits    = 8
	initialFrequency = 5 // so that a new key is not the first to go
	turnMask         = 1<<(32-frequencyBits) - 1
)

func newRank(turn uint32, frequency uint8) rank {
	return rank(turn<<frequencyBits) | rank(frequency-initialFrequency)
}

func (r rank) turn() uint32     { return uint32(r) >> frequencyBits }
func (r rank) frequency() uint8 { return uint8(r) + initialFrequency }

// Use counts a use of a key that was looked up.
func (ks *Space) Use(it Item) {
	if !ks.core.quiet {
		ks.Touch(it)
	}
}

// Touch counts a use of a key, unless the client has asked to leave idle times alone.
func (ks *Space) Touch(it Item) {
	if !ks.core.noTouch {
		ks.MarkUsed(it)
	}
}

// MarkUsed counts a use of a key, whoever asks.
func (ks *Space) MarkUsed(it Item) {
	switch ks.core.evictor.ranking {
	case byChange:
	case byFrequency:
		ks.mark(it, ks.core.evictor.raise(ks.frequency(it)))
	default:
		ks.mark(it, initialFrequency)
	}
}

func (ks *Space) markNew(it Item) { ks.mark(it, initialFrequency) }

// markChanged follows each change to a key, which may have removed it.
func (ks *Space) markChanged(key string) {
	if ks.core.evictor.ranking != byChange {
		return
	}
	if it := ks.items.Find(key); it.Exists() {
		ks.markNew(it)
	}
}

func (ks *Space) mark(it Item, frequency uint8) {
	// A needless store would take the cache line from the other cores.
	if meta := it.Meta(); meta.Touched != ks.core.second() {
		meta.Touched = ks.core.second()
	}
	if e := &ks.core.evictor; e.ranking.followsUse() {
		e.turn++
		it.SetRank(uint32(newRank(e.turn, frequency)))
	}
}

func (core *Core) second() uint32 { return uint32(core.now / 1000) }

func (ks *Space) idleSeconds(it Item) uint32 {
	return uint32(max(0, int32(ks.core.second()-it.Meta().Touched)))
}

// frequency returns a key's count of uses, less one for each period of decay that it has been idle.
func (ks *Space) frequency(it Item) uint8 {
	count, period := rank(it.Rank()).frequency(), int64(ks.core.evictor.DecayMinutes)
	if period == 0 {
		return count
	}
	now := int64(ks.core.now / 1000)
	minutes := now/60 - (now-int64(ks.idleSeconds(it)))/60
	return uint8(max(0, int64(count)-minutes/period))
}

// raise counts one more use, with a chance that falls as the count grows.
func (e *evictor) raise(frequency uint8) uint8 {
	odds := uint64(max(int(frequency)-initialFrequency, 0))*uint64(e.LogFactor) + 1
	if frequency < math.MaxUint8 && e.rng.Uint64N(odds) == 0 {
		return frequency + 1
	}
	return frequency
}

// Usage is what eviction knows of a key: how long ago it was used, or under an LFU policy how often.
type Usage struct {
	Idle                  time.Duration // in whole seconds
	Frequency             uint8
	HasIdle, HasFrequency bool
}

// UsageOf returns what is known of a key's use.
func (ks *Space) UsageOf(it Item) Usage {
	usage := Usage{Idle: time.Duration(ks.idleSeconds(it)) * time.Second, HasIdle: true}
	if ks.core.evictor.ranking == byFrequency {
		usage.Frequency, usage.HasFrequency, usage.HasIdle = ks.frequency(it), true, false
	}
	return usage
}

// SetUsage gives a key the use that it had elsewhere. As in Redis, it takes only what the policy follows.
func (ks *Space) SetUsage(it Item, usage Usage) {
	const longestIdle = math.MaxInt32 / 2 // seconds, so that the key can stay idle as long again
	byCount := ks.core.evictor.ranking == byFrequency
	switch {
	case byCount && usage.HasFrequency:
		ks.mark(it, usage.Frequency)
	case !byCount && usage.HasIdle:
		it.Meta().Touched = ks.core.second() - uint32(min(usage.Idle/time.Second, longestIdle))
	}
}
