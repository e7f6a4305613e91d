//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// sweepNames are the sweeps to measure, the default first.
var sweepNames = []string{"sampled", "ordered", "redis"}

// A measured is a figure of the sweep lab, or NaN where the lab has none.
type measured float64

func (m *measured) UnmarshalJSON(text []byte) error {
	*m = measured(math.NaN()) // which null leaves as it is
	return json.Unmarshal(text, (*float64)(m))
}

// A labResult is what the sweep lab found on one server.
type labResult struct {
	Server, Status string
	Due, Reclaimed measured

	Watched    measured                    `json:"watched_ms"`
	Reclaim    struct{ P99 measured }      `json:"reclaim_ms"`
	Lag        struct{ P50, P99 measured } `json:"lag_ms"`
	Wait       struct{ P99, Max measured } `json:"wait_ms"`
	PeakStale  measured                    `json:"peak_stale_percent"`
	CPUPerItem measured                    `json:"cpu_per_item_ns"`
}

// A labRow is a figure of which less is better.
type labRow struct {
	name string
	of   func(labResult) measured
}

var (
	reclaimTime = labRow{"Time to reclaim 99%, ms", func(r labResult) measured { return r.Reclaim.P99 }}
	cpuPerItem  = labRow{"CPU a reclaimed item, ns", func(r labResult) measured { return r.CPUPerItem }}
	medianLag   = labRow{"Expiry lag p50, ms", func(r labResult) measured { return r.Lag.P50 }}
	tailLag     = labRow{"Expiry lag p99, ms", func(r labResult) measured { return r.Lag.P99 }}
	peakStale   = labRow{"Peak stale share, %", func(r labResult) measured { return r.PeakStale }}
	tailWait    = labRow{"Client wait p99, ms", func(r labResult) measured { return r.Wait.P99 }}
	worstWait   = labRow{"Longest client wait, ms", func(r labResult) measured { return r.Wait.Max }}
)

// sweeps runs the sweep lab, and gives the median of its rounds.
func (b *bench) sweeps() {
	atOnce := []labRow{reclaimTime, cpuPerItem, tailWait, worstWait}
	for _, s := range []struct {
		scenario      string
		items, rounds int
		rows          []labRow
	}{
		{"mass", b.million(), pick(b, 3, 1), atOnce},
		{"fields", b.million(), pick(b, 3, 1), atOnce},
		{"needle", b.million(), 1, atOnce},
		{"churn", b.million() / 5, 1, []labRow{medianLag, tailLag, peakStale, tailWait, worstWait}},
	} {
		if !b.match.MatchString(s.scenario) {
			continue
		}
		byServer, err := b.runLab(s.scenario, s.items, s.rounds)
		if !b.note(s.scenario, err) {
			continue
		}
		header := []string{"Less is better"}
		for _, results := range byServer {
			header = append(header, results[0].Server)
		}
		var rows [][]string
		for _, r := range s.rows {
			rows = append(rows, r.cells(byServer))
		}
		printTable(fmt.Sprintf("Sweeps: %s, %s items", s.scenario, count(s.items)), append(header, "sampled's lead"), rows)
	}
}

// runLab returns the results by server and round. Every round has fresh servers, and draws the charts anew.
func (b *bench) runLab(scenario string, items, rounds int) (byServer [][]labResult, err error) {
	peers := b.programs[1:]
	byServer = make([][]labResult, len(sweepNames)+len(peers))
	round := func(servers []server) error {
		args := []string{"sweep", "--json", "--scenario", scenario, "--keys", strconv.Itoa(items),
			"--sweep", strings.Join(sweepNames, ","), "--charts", b.charts}
		for _, s := range servers {
			args = append(args, "--url", s.Addr)
		}
		out, err := b.output(b.programs[0].path, args...)
		if err != nil {
			return err
		}
		var report struct{ Results []labResult }
		err = json.Unmarshal(out, &report)
		for i, r := range report.Results {
			byServer[i] = append(byServer[i], r)
		}
		return err
	}
	for i := 0; i < rounds && err == nil; i++ {
		err = b.with(peers, round)
	}
	return byServer, err
}

// cells gives each server's median, and the default sweep's lead over the better of the peers.
func (r labRow) cells(byServer [][]labResult) []string {
	cells, medians := []string{r.name}, []float64{}
	for _, results := range byServer {
		var values []float64
		for _, result := range results {
			values = append(values, float64(r.of(result)))
		}
		if i := slices.IndexFunc(values, math.IsNaN); i >= 0 {
			cells, medians = append(cells, results[i].shortfall()), append(medians, math.Inf(1))
		} else {
			cells, medians = append(cells, figure(median(values))), append(medians, median(values))
		}
	}
	if math.IsInf(medians[0], 1) {
		return append(cells, "")
	}
	return append(cells, times(slices.Min(medians[len(sweepNames):])/medians[0]))
}

// shortfall stands in for a figure that a run did not give.
func (r labResult) shortfall() string {
	if r.Status != "timed_out" {
		return "n/a"
	}
	return fmt.Sprintf("n/a: %s%% gone after %s s", figure(float64(100*r.Reclaimed/r.Due)), figure(float64(r.Watched/1000)))
}
