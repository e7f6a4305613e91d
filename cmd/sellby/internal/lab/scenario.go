package lab

import (
	"context"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

// The sizes of a load. A key is a prefix of 8 bytes and a number of 8 digits.
const (
	keyBytes = 16

	MinItems = 100
	MaxItems = 100_000_000
)

// A Scenario is a load that makes things expire.
type Scenario struct {
	Name, Load string
	// Steady is set if keys are written and fall due all through the run, rather than at one moment.
	Steady   bool
	dueEvery int // one item in so many is due, and the others live for hours
	fields   int // to a key, or 0 for strings
	// shape, unless nil, tells of the key so far through the load whether it is due, and how long after the first.
	shape func(share float64) (after time.Duration, due bool)
}

// Scenarios lists them all.
var Scenarios = []Scenario{
	{Name: "mass", Load: "every key has the same deadline", dueEvery: 1},
	{Name: "needle", Load: "5% of the keys are due, among keys that live for hours", dueEvery: 20},
	{Name: "fields", Load: "hashes of ten fields, half of which are due", dueEvery: 2, fields: 10},
	{Name: "churn", Load: "steady writes with mixed TTLs, under read traffic", dueEvery: 2, Steady: true},
}

// FindScenario looks a scenario up by its name.
func FindScenario(name string) (Scenario, error) {
	var names []string
	for _, s := range Scenarios {
		if strings.EqualFold(s.Name, name) {
			return s, nil
		}
		names = append(names, s.Name)
	}
	return Scenario{}, fmt.Errorf("unknown scenario %q: want one of %s, or with --from %s or %s", name, strings.Join(names, ", "), CliffScenario, AuditScenario)
}

func (s Scenario) String() string { return s.Name }

func (s Scenario) itemsPerKey() int { return max(s.fields, 1) }

// scatter spreads the numbers from 0 up evenly and repeatably over a span, in whole milliseconds.
func scatter(n int, span time.Duration) time.Duration {
	_, share := math.Modf(float64(n) * math.Phi)
	return time.Duration(share * float64(span)).Truncate(time.Millisecond)
}

// dueAfter tells whether the nth key has a part that is due, and how long after the scenario's deadline.
func (t *trial) dueAfter(n int) (after time.Duration, due bool) {
	due = t.fields > 0 || n%t.dueEvery == 0
	if t.shape != nil {
		after, due = t.shape(float64(n) / float64(t.keys))
	}
	return after + scatter(n, t.jitter), due
}

// write queues the nth key, whose due part gets the deadline. Everything gets
// some deadline, so that even a lab that is killed leaves nothing for good.
func (t *trial) write(ctx context.Context, pipe redis.Pipeliner, n int, deadline time.Time) {
	key, late := t.key(n), deadline.Add(2*time.Hour+scatter(n, 2*time.Hour))
	after, isDue := t.dueAfter(n)
	deadline = deadline.Add(after)
	if t.fields == 0 {
		if !isDue {
			deadline = late
		}
		pipe.Do(ctx, "SET", key, t.value, "PXAT", deadline.UnixMilli())
		return
	}
	var pairs, due, others []string
	for i := range t.fields {
		field := fmt.Sprint("field:", i)
		pairs = append(pairs, field, t.value)
		if i%t.dueEvery == 0 {
			due = append(due, field)
		} else {
			others = append(others, field)
		}
	}
	pipe.HSet(ctx, key, pairs)
	pipe.HPExpireAt(ctx, key, deadline, due...)
	pipe.HPExpireAt(ctx, key, late, others...)
}
