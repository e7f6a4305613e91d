package engine

import "github.com/sellby-dev/sellby/engine/internal/keyspace"

// A Sweep is a way to reclaim expired data that no command touches.
type Sweep uint8

// The sweeps.
const (
	// SweepSampled wakes when something may be due, and samples blocks of keys
	// from a random start, passing over those in which nothing is.
	SweepSampled = Sweep(keyspace.SweepSampled)
	// SweepOrdered keeps an exact index of deadlines, which every TTL write pays for.
	SweepOrdered = Sweep(keyspace.SweepOrdered)
	// SweepRedis follows package sweepmodel, to show Redis's lag. A jump of the clock
	// runs the cycles that Redis would have run meanwhile.
	SweepRedis = Sweep(keyspace.SweepRedis)
	// SweepOff leaves only lazy expiry.
	SweepOff = Sweep(keyspace.SweepOff)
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
