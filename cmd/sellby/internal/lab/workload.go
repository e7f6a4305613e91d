package lab

import (
	"errors"
	"fmt"
	"sort"
	"time"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/audit"
	"github.com/sellby-dev/sellby/cmd/sellby/internal/format"
)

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

const (
	// compressedSpan is the longest that the deadlines of an audit take to pass in the lab.
	compressedSpan = 10 * time.Second
	// keyOverhead is about how much of an audit's bytes for a key is not its value.
	keyOverhead = 64
)

// FromAudit returns a scenario whose keys fall due as an audit forecasts, with the number of
// keys that expire and the mean size of their values. No sweep looks at the others, so they are left out.
func FromAudit(r audit.Report) (s Scenario, keys, valueBytes int, err error) {
	moments := r.Forecast
	if len(moments) < 2 || moments[0].LiveKeys <= moments[len(moments)-1].LiveKeys {
		return s, 0, 0, errors.New("it is no audit in which keys fall due")
	}
	first, last := moments[0], moments[len(moments)-1]
	due := first.LiveKeys - last.LiveKeys
	expiring := max(due, r.Keys-r.NoExpiry)
	// deadlineOf returns about when the nth key to go does so.
	deadlineOf := func(n int64) float64 {
		i := 1 + sort.Search(len(moments)-2, func(i int) bool { return first.LiveKeys-moments[i+1].LiveKeys > n })
		before, after := moments[i-1], moments[i]
		passed := float64(n-(first.LiveKeys-before.LiveKeys)) / float64(max(1, before.LiveKeys-after.LiveKeys))
		return float64(before.At) + passed*float64(after.At-before.At)
	}
	start, span := deadlineOf(0), deadlineOf(due-1)-deadlineOf(0)
	speed := max(1, span/float64(compressedSpan.Milliseconds()))
	s = Scenario{
		Name: "audit", dueEvery: 1,
		Load: fmt.Sprintf("the deadlines of an audit, %s of them in %s", format.Span(int64(span)), format.Span(int64(span/speed))),
		shape: func(share float64) (time.Duration, bool) {
			n := int64(share * float64(expiring))
			return time.Duration((deadlineOf(n)-start)/speed) * time.Millisecond, n < due
		},
	}
	meanBytes := (first.LiveBytes - last.LiveBytes) / due
	return s, int(expiring), int(min(max(meanBytes-keyOverhead, 1), MaxValueBytes)), nil
}
