// Package report shows the results of the sweep lab: as a table, as charts and as a page.
package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/lab"
)

// A section is the results of one scenario.
type section struct {
	lab.Scenario
	Results []lab.Result
}

func sections(r lab.Report) (all []section) {
	for _, scenario := range lab.Scenarios {
		others := func(r lab.Result) bool { return r.Scenario != scenario.Name }
		if results := slices.DeleteFunc(slices.Clone(r.Results), others); len(results) > 0 {
			all = append(all, section{scenario, results})
		}
	}
	return all
}

var measures = []struct {
	title string
	show  func(lab.Result) string
}{
	{"", func(r lab.Result) string { return r.Server }},
	{"reclaimed", progress},
	{"time to reclaim 50%", func(r lab.Result) string { return untilReclaimed(r, r.Reclaim.P50) }},
	{"time to reclaim 99%", func(r lab.Result) string { return untilReclaimed(r, r.Reclaim.P99) }},
	{"time to reclaim all", func(r lab.Result) string { return untilReclaimed(r, r.Reclaim.Max) }},
	{"expiry lag p50", func(r lab.Result) string { return duration(r.Lag.P50) }},
	{"expiry lag p90", func(r lab.Result) string { return duration(r.Lag.P90) }},
	{"expiry lag p99", func(r lab.Result) string { return duration(r.Lag.P99) }},
	{"peak stale share", func(r lab.Result) string { return percent(r.PeakStale) }},
	{"CPU per reclaimed item", func(r lab.Result) string { return duration(r.CPUPerItem / 1e6) }},
	{"client wait p50", func(r lab.Result) string { return duration(r.Wait.P50) }},
	{"client wait p99", func(r lab.Result) string { return duration(r.Wait.P99) }},
	{"client wait max", func(r lab.Result) string { return duration(r.Wait.Max) }},
	{"resident when empty", func(r lab.Result) string { return size(r.Empty.Resident) }},
	{"resident when loaded", func(r lab.Result) string { return size(r.Loaded.Resident) }},
	{"resident afterwards", func(r lab.Result) string { return size(r.After.Resident) }},
}

// rows returns a row for each measure, with a column for each server. The first row names them.
func (s section) rows() (rows [][]string) {
	for _, m := range measures {
		row := []string{m.title}
		for _, r := range s.Results {
			row = append(row, m.show(r))
		}
		rows = append(rows, row)
	}
	return rows
}

// heading says what was loaded.
func (s section) heading() string {
	for _, r := range s.Results {
		if r.Status != lab.Unsupported {
			return fmt.Sprintf("%s (%d items, %d due)", s.Load, r.Items, r.Due)
		}
	}
	return s.Load
}

// notes says why runs could not be made.
func (s section) notes() (notes []string) {
	for _, r := range s.Results {
		if r.Reason != "" {
			notes = append(notes, r.Server+": "+r.Reason)
		}
	}
	return notes
}

// legend explains the tables, and says where the servers were.
func legend(r lab.Report) []string {
	lines := []string{notAvailable + ": not available. The server does not expose it, or too little was reclaimed to tell."}
	for _, result := range r.Results {
		if line := result.Server + ": " + result.Target; result.Target != lab.BuiltIn && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines
}

// Table writes a table for each scenario.
func Table(out io.Writer, r lab.Report) error {
	w := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	for _, s := range sections(r) {
		fmt.Fprintf(w, "%s: %s\n", s.Name, s.heading())
		for _, row := range s.rows() {
			fmt.Fprintln(w, "  "+strings.Join(row, "\t"))
		}
		for _, note := range s.notes() {
			fmt.Fprintln(w, "  "+note)
		}
		fmt.Fprintln(w)
	}
	fmt.Fprintln(w, strings.Join(legend(r), "\n"))
	return w.Flush()
}

func progress(r lab.Result) string {
	switch r.Status {
	case lab.Complete:
		return "all"
	case lab.TimedOut: // rounded down, so that it never reads as all
		return percent(lab.Figure(1000*int64(r.Reclaimed)/int64(r.Due))/10) + " after " + duration(r.Watched)
	default:
		return notAvailable
	}
}

func untilReclaimed(r lab.Result, millis lab.Figure) string {
	if r.Status == lab.TimedOut && !millis.Known() {
		return "> " + duration(r.Watched)
	}
	return duration(millis)
}
