package lab

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

// The sizes of what is written. A key is a prefix of 8 bytes and a number of 8 digits.
const (
	keyBytes = 16
	value    = "0123456789abcdef0123456789abcdef"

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
	return Scenario{}, fmt.Errorf("unknown scenario %q: want one of %s", name, strings.Join(names, ", "))
}

func (s Scenario) String() string { return s.Name }

func (s Scenario) itemsPerKey() int { return max(s.fields, 1) }

// scatter spreads the numbers from 0 up evenly and repeatably over a span.
func scatter(n int, span time.Duration) time.Duration {
	return time.Duration(int64(n)*7919%span.Milliseconds()) * time.Millisecond
}

// write queues the nth key, whose due part gets the deadline. Everything gets
// some deadline, so that even a lab that is killed leaves nothing for good.
func (s Scenario) write(ctx context.Context, pipe redis.Pipeliner, key string, n int, deadline time.Time) {
	late := deadline.Add(2*time.Hour + scatter(n, 2*time.Hour))
	if s.fields == 0 {
		if n%s.dueEvery != 0 {
			deadline = late
		}
		pipe.Do(ctx, "SET", key, value, "PXAT", deadline.UnixMilli())
		return
	}
	var pairs, due, others []string
	for i := range s.fields {
		field := fmt.Sprint("field:", i)
		pairs = append(pairs, field, value)
		if i%s.dueEvery == 0 {
			due = append(due, field)
		} else {
			others = append(others, field)
		}
	}
	pipe.HSet(ctx, key, pairs)
	pipe.HPExpireAt(ctx, key, deadline, due...)
	pipe.HPExpireAt(ctx, key, late, others...)
}
