// Package stats keeps what INFO, SLOWLOG and LATENCY tell of past commands.
package stats

import (
	"iter"
	"math"
	"math/bits"
	"time"
)

// A Command counts the calls of one command, and their times. A call that was not timed counts as taking as long as the last that was.
type Command struct {
	Calls    int64
	Rejected int64 // before they ran, so they are not among the calls
	Failed   int64

	accounted int64 // the calls that are in what follows
	last      time.Duration
	total     time.Duration
	buckets   []int64
}

// Took gives the time of the call that was counted last.
func (c *Command) Took(d time.Duration) {
	c.accountUpTo(c.Calls - 1)
	c.last = d
	c.accountUpTo(c.Calls)
}

func (c *Command) accountUpTo(calls int64) {
	n, bucket := calls-c.accounted, bucketOf(c.last)
	if n <= 0 {
		return
	}
	if missing := bucket + 1 - len(c.buckets); missing > 0 {
		c.buckets = append(c.buckets, make([]int64, missing)...)
	}
	c.buckets[bucket] += n
	c.total += time.Duration(n) * c.last
	c.accounted = calls
}

// A bucket holds the times that have the same leading bits, and so are within an eighth of each other.
const (
	grain     = 128 * time.Nanosecond
	stepBits  = 3
	stepCount = 1 << stepBits
)

func bucketOf(d time.Duration) int {
	grains := uint64(d / grain)
	dropped := max(0, bits.Len64(grains)-stepBits-1)
	return dropped*stepCount + int(grains>>dropped)
}

// endOf returns the least time that is too long for a bucket.
func endOf(bucket int) time.Duration {
	dropped := max(0, bucket/stepCount-1)
	return time.Duration(bucket-dropped*stepCount+1) << dropped * grain
}

// Total returns the time of all calls together.
func (c *Command) Total() time.Duration {
	c.accountUpTo(c.Calls)
	return c.total
}

// cumulative yields rising times, each with the number of calls that took less.
func (c *Command) cumulative() iter.Seq2[time.Duration, int64] {
	c.accountUpTo(c.Calls)
	return func(yield func(time.Duration, int64) bool) {
		var calls int64
		for bucket, n := range c.buckets {
			calls += n
			if n > 0 && !yield(endOf(bucket), calls) {
				return
			}
		}
	}
}

// Percentile returns a time that so many percent of the calls stayed under.
func (c *Command) Percentile(percent float64) time.Duration {
	wanted := int64(math.Ceil(percent / 100 * float64(c.Calls)))
	for limit, calls := range c.cumulative() {
		if calls >= wanted {
			return limit
		}
	}
	return 0
}

// A Step of a histogram counts all the calls that took less than a time.
type Step struct {
	Under time.Duration
	Calls int64
}

// Histogram returns the steps at which calls are added, of those that start at about a microsecond and double.
func (c *Command) Histogram() (steps []Step) {
	under := stepCount * grain
	for limit, calls := range c.cumulative() {
		if limit <= under && len(steps) > 0 {
			steps = steps[:len(steps)-1]
		}
		for under < limit {
			under *= 2
		}
		steps = append(steps, Step{under, calls})
	}
	return steps
}
