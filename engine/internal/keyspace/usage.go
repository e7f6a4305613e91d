package keyspace

import (
	"math"
	"time"
)

// Use resets the idle time of a key that was looked up.
func (ks *Space) Use(it Item) {
	if !ks.core.quiet {
		ks.Touch(it)
	}
}

// Touch resets the idle time of a key, unless the client has asked to leave idle times alone.
func (ks *Space) Touch(it Item) {
	if !ks.core.noTouch {
		ks.MarkUsed(it)
	}
}

// MarkUsed resets the idle time of a key, whoever asks.
func (ks *Space) MarkUsed(it Item) {
	// A needless store would take the cache line from the other cores.
	if meta, second := it.Meta(), uint32(ks.core.now/1000); meta.Touched != second {
		meta.Touched = second
	}
}

// Idle returns how long ago a key was last used, in whole seconds.
func (ks *Space) Idle(it Item) time.Duration {
	return time.Duration(max(0, int32(uint32(ks.core.now/1000)-it.Meta().Touched))) * time.Second
}

// Usage is what eviction knows of a key: how long ago it was used, or how often.
type Usage struct {
	Idle                  time.Duration
	Frequency             uint8
	HasIdle, HasFrequency bool
}

// UsageOf returns what is known of a key's use.
func (ks *Space) UsageOf(it Item) Usage { return Usage{Idle: ks.Idle(it), HasIdle: true} }

// SetUsage gives a key the use that it had elsewhere.
func (ks *Space) SetUsage(it Item, usage Usage) {
	if usage.HasIdle {
		it.Meta().Touched = uint32(ks.core.now/1000) - uint32(min(usage.Idle/time.Second, math.MaxInt32/2))
	}
}
