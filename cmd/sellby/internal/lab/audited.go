package lab

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"
	"time"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/audit"
	"github.com/sellby-dev/sellby/cmd/sellby/internal/format"
)

// The scenarios that take their load from an audit.
const (
	CliffScenario = "cliff"
	AuditScenario = "audit"
)

const (
	// compressedSpan is the longest that all the deadlines of an audit take to pass in the lab.
	compressedSpan = 10 * time.Second
	// keyOverhead is about how much of an audit's bytes for a key is not its value.
	keyOverhead = 64
)

// An AuditedLoad is a scenario with the size that it has in an audit. It leaves out
// the keys that never expire, since no sweep looks at them.
type AuditedLoad struct {
	Scenario
	Keys, ValueBytes int
}

func meanValueBytes(bytes, keys int64) int {
	return int(min(max(bytes/max(1, keys)-keyOverhead, 1), MaxValueBytes))
}

// LargestCliff skips the time until an audit's largest cliff of keys. That keeps its own
// pace, among as many other keys as will then have a TTL, since their share decides what Redis does.
func LargestCliff(r audit.Report) (AuditedLoad, error) {
	i := slices.IndexFunc(r.Cliffs, func(c audit.Cliff) bool { return c.Keys > max(0, c.Fields) })
	if i < 0 {
		return AuditedLoad{}, errors.New("the audit has no cliff of keys")
	}
	cliff, live := r.Cliffs[i], r.Keys
	for _, m := range r.Forecast {
		if m.At < cliff.At {
			live = m.LiveKeys
		}
	}
	expiring := max(cliff.Keys, live-r.NoExpiry)
	dueShare := float64(cliff.Keys) / float64(expiring)
	span := min(max(0, time.Duration(cliff.Seconds)*time.Second), MaxSpread)
	scenario := Scenario{
		Name: CliffScenario, dueEvery: 1,
		Load: fmt.Sprintf("the audit's largest cliff, %s long, among the other keys that will have a TTL", format.Span(span.Milliseconds())),
		shape: func(share float64) (time.Duration, bool) {
			return time.Duration(share / dueShare * float64(span)).Truncate(time.Millisecond), share < dueShare
		},
	}
	var group audit.Group
	for _, g := range r.Groups {
		if g.Pattern == cliff.Pattern {
			group = g
		}
	}
	return AuditedLoad{scenario, int(expiring), meanValueBytes(cmp.Or(group.Bytes, r.Bytes), cmp.Or(group.Keys, r.Keys))}, nil
}

// AllDeadlines has the keys fall due as an audit forecasts, in compressed time.
func AllDeadlines(r audit.Report) (AuditedLoad, error) {
	moments := r.Forecast
	if len(moments) < 2 || moments[0].LiveKeys <= moments[len(moments)-1].LiveKeys {
		return AuditedLoad{}, errors.New("it is no audit in which keys fall due")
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
	scenario := Scenario{
		Name: AuditScenario, dueEvery: 1,
		Load: fmt.Sprintf("the deadlines of an audit, %s of them in %s", format.Span(int64(span)), format.Span(int64(span/speed))),
		shape: func(share float64) (time.Duration, bool) {
			n := int64(share * float64(expiring))
			return time.Duration((deadlineOf(n)-start)/speed) * time.Millisecond, n < due
		},
	}
	return AuditedLoad{scenario, int(expiring), meanValueBytes(first.LiveBytes-last.LiveBytes, due)}, nil
}
