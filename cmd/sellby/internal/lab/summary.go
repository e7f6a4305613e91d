package lab

import (
	"math"
	"slices"
	"sort"
	"time"
)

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
		Watched: NotAvailable, PeakStale: NotAvailable, Burst: NotAvailable, CPU: NotAvailable, CPULate: NotAvailable, CPUPerItem: NotAvailable,
		Series: []Point{},
	}
}

func (t *trial) summarize(w *watch) Result {
	end, lastDeadline := w.sweeping[len(w.sweeping)-1], *t.lastDeadline.Load()
	r := Result{
		Status: Complete, Items: end.written, Due: t.due, Reclaimed: min(end.reclaimed, t.due),
		Watched: millis(max(0, end.at-lastDeadline)), Polls: len(w.sweeping), Loads: t.loads, Wait: waits(w.sweeping),
		CPU: w.cpuMillis, CPULate: w.cpuLate, CPUPerItem: NotAvailable,
		Burst: largestBurst(slices.Concat([]sample{w.before}, w.sweeping)), Loaded: w.before.memory, After: w.latest.memory,
	}
	if r.Reclaimed < r.Due {
		r.Status = TimedOut
	}
	// With less, or over the length of a jitter, the figure would be mostly the cost of answering polls.
	if 2*r.Reclaimed >= r.Due && t.jitter == 0 {
		r.CPUPerItem = r.CPU * 1e6 / Figure(r.Reclaimed)
	}
	r.Reclaim = spreadOf(func(share float64) Figure {
		if i := slices.IndexFunc(w.sweeping, func(s sample) bool { return s.reclaimed >= rank(t.due, share) }); i >= 0 {
			return millis(max(0, w.sweeping[i].at-lastDeadline))
		}
		return NotAvailable
	})
	r.Lag = r.Reclaim
	if len(t.deadlines) > 0 { // counts cannot tell which deadline a reclaimed item had
		r.Lag = spreadOf(func(float64) Figure { return NotAvailable })
	}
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

// burstWindow is one tick of Redis at its default hz.
const burstWindow = 100 * time.Millisecond

// largestBurst shows how flat the work is. Unlike a wait, it owes little to what else the machine is doing.
func largestBurst(samples []sample) Figure {
	var most, from int // from is the last sample before the window
	for _, s := range samples {
		for from+1 < len(samples) && samples[from+1].at <= s.at-burstWindow {
			from++
		}
		most = max(most, s.reclaimed-samples[from].reclaimed)
	}
	return Figure(most)
}

// series keeps every early sample, and fewer as time goes on.
func (t *trial) series(samples []sample) (points []Point, peakStale Figure) {
	var next time.Duration
	for i, s := range samples {
		if s.at < 0 {
			continue
		}
		due := t.due
		if len(t.deadlines) > 0 {
			due = sort.Search(len(t.deadlines), func(i int) bool { return t.deadlines[i] > s.at })
		}
		whole := s.written // or the last few of a load that is all due would count as 100%
		if t.Steady {
			whole -= s.reclaimed
		}
		stale := 100 * Figure(max(0, due-s.reclaimed)) / Figure(max(1, whole))
		peakStale = max(peakStale, stale)
		if s.at >= next || i == len(samples)-1 {
			points = append(points, Point{millis(s.at), 100 * Figure(s.reclaimed) / Figure(t.due), stale, s.memory})
			next = s.at + min(s.at/30, max(memoryEvery, s.at/300))
		}
	}
	return points, peakStale
}
