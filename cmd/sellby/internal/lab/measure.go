package lab

import (
	"cmp"
	"slices"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/format"
)

// A Measure is a figure by which runs are compared.
type Measure struct {
	Name  string // in a result's ranges
	Title string
	Show  func(float64) string

	of func(Result) Figure
	// resolution is the least difference that the lab can tell. A measure without one has no part in the verdict.
	resolution Figure
	// perPoll is the most that answering one of the lab's polls is taken to add.
	perPoll Figure
	// ofShortfall is set for the measure that tells runs apart which gave up. Of it more is better, and of the others less.
	ofShortfall bool
	// awaited is set for a time that a run may give up on.
	awaited bool
	// manyDeadlines is set for a measure that says nothing new where all is due at once.
	manyDeadlines bool
	// ofJitter is set for a measure of what jitter does to one server. Between servers it would count speed as a fault.
	ofJitter bool
}

// Measures lists those that a report shows.
var Measures = []Measure{
	{Name: "reclaimed_percent", Title: "share reclaimed", Show: format.Percent, of: Result.percentReclaimed, ofShortfall: true, resolution: 1},
	{Name: "burst_items", Title: "most reclaimed in 100 ms", Show: showCount, of: func(r Result) Figure { return r.Burst }, ofJitter: true, resolution: 100},
	{Name: "wait_max_ms", Title: "longest client wait", Show: format.Millis, of: func(r Result) Figure { return r.Wait.Max }, resolution: 2},
	{Name: "wait_p99_ms", Title: "client wait p99", Show: format.Millis, of: func(r Result) Figure { return r.Wait.P99 }},
	{Name: "reclaim_p50_ms", Title: "time to reclaim 50%", Show: format.Millis, of: func(r Result) Figure { return r.Reclaim.P50 }, awaited: true},
	{Name: "reclaim_p99_ms", Title: "time to reclaim 99%", Show: format.Millis, of: func(r Result) Figure { return r.Reclaim.P99 }, awaited: true, resolution: 2},
	{Name: "lag_p50_ms", Title: "expiry lag p50", Show: format.Millis, of: func(r Result) Figure { return r.Lag.P50 }, manyDeadlines: true},
	{Name: "lag_p99_ms", Title: "expiry lag p99", Show: format.Millis, of: func(r Result) Figure { return r.Lag.P99 }, manyDeadlines: true},
	{Name: "peak_stale_percent", Title: "peak stale share", Show: format.Percent, of: func(r Result) Figure { return r.PeakStale }, manyDeadlines: true, resolution: 1},
	{Name: "cpu_ms", Title: "CPU", Show: format.Millis, of: func(r Result) Figure { return r.CPU }, resolution: 5, perPoll: 0.05},
	{Name: "cpu_per_item_ms", Title: "CPU per reclaimed item", Show: format.Millis, of: func(r Result) Figure { return r.CPUPerItem / 1e6 }},
}

func showCount(n float64) string {
	if !Figure(n).Known() {
		return format.NotAvailable
	}
	return format.Count(int64(n))
}

// Matters reports whether the measure tells anything of a scenario's results.
func (m Measure) Matters(results []Result) bool {
	return slices.ContainsFunc(results, func(r Result) bool {
		switch {
		case m.ofShortfall:
			return r.Status == TimedOut
		case m.ofJitter:
			return r.Jitter != results[0].Jitter
		}
		return (r.HasManyDeadlines() || !m.manyDeadlines) && (m.of(r).Known() || m.gaveUp(r))
	})
}

func (m Measure) gaveUp(r Result) bool { return m.awaited && r.Status == TimedOut && !m.of(r).Known() }

// Describe writes a result's figure.
func (m Measure) Describe(r Result) string {
	if m.gaveUp(r) {
		return "> " + m.Show(float64(r.Watched))
	}
	return m.Show(float64(m.of(r)))
}

// A Range is the least and the greatest that the rounds gave. Max is not available if a round gave none.
type Range struct {
	Min Figure `json:"min"`
	Max Figure `json:"max"`
}

// inOrder sorts figures. One that a run did not reach counts as the greatest.
func inOrder(figures []Figure) []Figure {
	known := slices.DeleteFunc(slices.Clone(figures), func(f Figure) bool { return !f.Known() })
	slices.Sort(known)
	return append(known, slices.Repeat([]Figure{NotAvailable}, len(figures)-len(known))...)
}

func median(figures []Figure) Figure {
	sorted := inOrder(figures)
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func (r *Result) figures() []*Figure {
	all := []*Figure{&r.Watched, &r.PeakStale, &r.Burst, &r.CPU, &r.CPULate, &r.CPUPerItem, &r.ResidentPerItem}
	for _, s := range []*Spread{&r.Reclaim, &r.Lag, &r.Wait} {
		all = append(all, &s.P50, &s.P90, &s.P99, &s.Max)
	}
	for _, m := range []*Memory{&r.Empty, &r.Loaded, &r.After} {
		all = append(all, &m.Resident, &m.Used)
	}
	return all
}

// combine returns the median of each figure, with the counts and the series of the round that came in the middle.
func combine(rounds []Result) Result {
	across := func(of func(Result) Figure) (figures []Figure) {
		for _, r := range rounds {
			figures = append(figures, of(r))
		}
		return figures
	}
	byOutcome := slices.SortedStableFunc(slices.Values(rounds), func(a, b Result) int {
		if a.Reclaimed != b.Reclaimed {
			return b.Reclaimed - a.Reclaimed
		}
		return cmp.Compare(a.Watched, b.Watched)
	})
	combined := byOutcome[len(rounds)/2]
	combined.Rounds = len(rounds)
	if len(rounds) == 1 {
		return combined
	}
	for i, f := range combined.figures() {
		*f = median(across(func(r Result) Figure { return *r.figures()[i] }))
	}
	combined.Ranges = map[string]Range{}
	for _, m := range Measures {
		sorted := inOrder(across(m.of))
		combined.Ranges[m.Name] = Range{sorted[0], sorted[len(sorted)-1]}
	}
	return combined
}
