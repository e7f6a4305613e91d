package lab

import (
	"math"
	"slices"
	"sort"
	"strconv"
	"time"
)

// A Figure is a measurement, or [NotAvailable], which is null in JSON. Arithmetic keeps that mark.
type Figure float64

// NotAvailable stands for what the server does not expose, or the run did not reach.
var NotAvailable = Figure(math.NaN())

// Known reports whether the figure was measured.
func (f Figure) Known() bool { return !math.IsNaN(float64(f)) && !math.IsInf(float64(f), 0) }

// MarshalJSON keeps three decimals.
func (f Figure) MarshalJSON() ([]byte, error) {
	if !f.Known() {
		return []byte("null"), nil
	}
	return strconv.AppendFloat(nil, math.Round(float64(f)*1000)/1000, 'f', -1, 64), nil
}

func millis(d time.Duration) Figure { return Figure(d) / Figure(time.Millisecond) }

// A Status is how a run ended.
type Status string

// The statuses.
const (
	Complete    Status = "complete"
	TimedOut    Status = "timed_out"
	Unsupported Status = "unsupported"
)

// A Result is what one scenario showed of one server.
type Result struct {
	Scenario string `json:"scenario"`
	Server   string `json:"server"`
	Target   string `json:"target"`
	Status   Status `json:"status"`
	Reason   string `json:"reason,omitempty"` // why it is unsupported

	Items     int    `json:"items"`
	Due       int    `json:"due"`
	Reclaimed int    `json:"reclaimed"`
	Watched   Figure `json:"watched_ms"` // after the last deadline
	Polls     int    `json:"polls"`
	Loads     int    `json:"loads"` // over 1 if loading missed its deadline, which can leave more memory in use

	Reclaim Spread `json:"reclaim_ms"` // from the last deadline until that share of what is due was gone
	Lag     Spread `json:"lag_ms"`     // from each item's own deadline until it was gone
	Wait    Spread `json:"wait_ms"`

	PeakStale  Figure `json:"peak_stale_percent"`
	CPU        Figure `json:"cpu_ms"`
	CPULate    Figure `json:"cpu_lingering_ms"`
	CPUPerItem Figure `json:"cpu_per_item_ns"`

	Empty           Memory `json:"memory_empty"`
	Loaded          Memory `json:"memory_loaded"`
	After           Memory `json:"memory_after"`
	ResidentPerItem Figure `json:"resident_bytes_per_item"`

	Series []Point `json:"series"`
}

// A Spread holds percentiles.
type Spread struct {
	P50 Figure `json:"p50"`
	P90 Figure `json:"p90"`
	P99 Figure `json:"p99"`
	Max Figure `json:"max"`
}

func spreadOf(at func(share float64) Figure) Spread { return Spread{at(.5), at(.9), at(.99), at(1)} }

// Memory is a server's size in bytes.
type Memory struct {
	Resident Figure `json:"resident_bytes"`
	Used     Figure `json:"used_bytes"`
}

// A Point is the state of a server at some time after the deadline, or after the start of a steady load.
type Point struct {
	At        Figure `json:"ms"`
	Reclaimed Figure `json:"reclaimed_percent"` // of all that falls due in the run
	Stale     Figure `json:"stale_percent"`     // of what the server holds
	Memory
}

// rank is how many of a population make up a share of it.
func rank(population int, share float64) int {
	return max(1, int(math.Ceil(float64(population)*share)))
}

// percentile takes the members of the population that sorted lacks to be later than all that it has.
func percentile(sorted []time.Duration, population int, share float64) Figure {
	if n := rank(population, share); n <= len(sorted) {
		return millis(sorted[n-1])
	}
	return NotAvailable
}

func (t *trial) unsupported(reason error) Result {
	none, unknown := spreadOf(func(float64) Figure { return NotAvailable }), info{}.memory()
	return Result{
		Status: Unsupported, Reason: reason.Error(), Reclaim: none, Lag: none, Wait: none, Loaded: unknown, After: unknown,
		Watched: NotAvailable, PeakStale: NotAvailable, CPU: NotAvailable, CPULate: NotAvailable, CPUPerItem: NotAvailable,
		Series: []Point{},
	}
}

func (t *trial) summarize(w *watch) Result {
	end, lastDeadline := w.sweeping[len(w.sweeping)-1], *t.lastDeadline.Load()
	r := Result{
		Status: Complete, Items: end.written, Due: t.due, Reclaimed: min(end.reclaimed, t.due),
		Watched: millis(max(0, end.at-lastDeadline)), Polls: len(w.sweeping), Loads: t.loads, Wait: waits(w.sweeping),
		CPU: w.cpuMillis, CPULate: w.cpuLate, CPUPerItem: NotAvailable,
		Loaded: w.before.memory, After: w.latest.memory,
	}
	if r.Reclaimed < r.Due {
		r.Status = TimedOut
	}
	// With less, the figure would be mostly the cost of answering polls.
	if 2*r.Reclaimed >= r.Due {
		r.CPUPerItem = r.CPU * 1e6 / Figure(r.Reclaimed)
	}
	r.Reclaim = spreadOf(func(share float64) Figure {
		if i := slices.IndexFunc(w.sweeping, func(s sample) bool { return s.reclaimed >= rank(t.due, share) }); i >= 0 {
			return millis(max(0, w.sweeping[i].at-lastDeadline))
		}
		return NotAvailable
	})
	r.Lag = r.Reclaim
	if t.Steady { // the load is complete with its last write
		r.Loaded = w.sweeping[slices.IndexFunc(w.sweeping, func(s sample) bool { return s.written == end.written })].memory
	}
	start := w.before
	start.at = 0
	r.Series, r.PeakStale = t.series(slices.Concat([]sample{start}, w.sweeping, w.after))
	return r
}

// waits also counts the polls that a stall kept from being sent, as clients
// that came meanwhile would have waited for the rest of it.
func waits(samples []sample) Spread {
	var all []time.Duration
	for _, s := range samples {
		all = append(all, s.wait)
		for wait := s.wait - pollEvery; wait >= pollEvery; wait -= pollEvery {
			all = append(all, wait)
		}
	}
	slices.Sort(all)
	return spreadOf(func(share float64) Figure { return percentile(all, len(all), share) })
}

// series keeps every early sample, and fewer as time goes on.
func (t *trial) series(samples []sample) (points []Point, peakStale Figure) {
	var next time.Duration
	for i, s := range samples {
		if s.at < 0 {
			continue
		}
		due := t.due
		if t.Steady {
			due = sort.Search(len(t.deadlines), func(i int) bool { return t.deadlines[i] > s.at })
		}
		stale := 100 * Figure(max(0, due-s.reclaimed)) / Figure(max(1, s.written-s.reclaimed))
		peakStale = max(peakStale, stale)
		if s.at >= next || i == len(samples)-1 {
			points = append(points, Point{millis(s.at), 100 * Figure(s.reclaimed) / Figure(t.due), stale, s.memory})
			next = s.at + min(s.at/30, memoryEvery)
		}
	}
	return points, peakStale
}
