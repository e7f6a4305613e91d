package lab

import "time"

// The defaults and limits of a workload.
const (
	DefaultValueBytes = 32
	MaxValueBytes     = 1 << 20
	DefaultRate       = 50_000
	// MaxSpread bounds a TTL and a jitter, so that what is not due stays so throughout a run.
	MaxSpread = 30 * time.Minute
)

// A Workload shapes the scenarios.
type Workload struct {
	ValueBytes int
	// TTL and Rate are those of a steady load. A TTL of 0 stands for a mix of short ones.
	TTL  time.Duration
	Rate int // writes a second
	// Jitters lists the most that is added to a deadline. Each gets runs of its own.
	Jitters []time.Duration
}
