package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/format"
	"github.com/sellby-dev/sellby/cmd/sellby/internal/lab"
)

// Sweep returns the document of the lab's results.
func Sweep(r lab.Report) Document {
	d := Document{title: "How late things expire, and what it costs", lead: r.Verdict, notes: sweepNotes(r)}
	for _, results := range r.ByScenario() {
		d.sections = append(d.sections, comparison(results).section())
	}
	return d
}

// sweepNotes explain the tables, and say what each server was.
func sweepNotes(r lab.Report) []string {
	notes := []string{
		fmt.Sprintf("Measured on %s, from %s, with keys of %d bytes and values of %d.",
			r.Started.Format("2 January 2006 at 15:04 MST"), r.Machine, r.KeyBytes, r.ValueBytes),
		format.NotAvailable + ": not available. The server does not expose it, or the run cannot tell.",
	}
	if r.Rounds > 1 {
		notes = append(notes, fmt.Sprintf("Figures are medians of %d rounds, with their range in brackets.", r.Rounds))
	}
	for _, result := range r.Results {
		note := fmt.Sprintf("%s: %s, hz %s, effort %s, %s", result.Server, result.Software, whole(result.Hz), whole(result.Effort), result.Target)
		if result.Target != lab.BuiltIn && !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	return notes
}

func whole(f lab.Figure) string {
	if !f.Known() {
		return format.NotAvailable
	}
	return format.Count(int64(f))
}

func millis(f lab.Figure) string { return format.Millis(float64(f)) }

func memory(m lab.Memory) string {
	return format.Size(float64(m.Used)) + ", " + format.Size(float64(m.Resident))
}

// A comparison is the results of one scenario.
type comparison []lab.Result

func (c comparison) section() section {
	s := section{heading: c[0].Scenario, text: []string{c.load()}, textColumns: 1, charts: []plot{c.course()}, looseCharts: []plot{c.waits()}}
	addRow := func(title string, show func(lab.Result) string) {
		row := []string{title}
		for _, r := range c {
			row = append(row, show(r))
		}
		s.table = append(s.table, row)
	}
	addRow("", lab.Result.Name)
	for _, m := range lab.Measures {
		if m.Matters(c) {
			addRow(m.Title, func(r lab.Result) string { return figureWithRange(m, r) })
		}
	}
	addRow("used, resident: loaded", func(r lab.Result) string { return memory(r.Loaded) })
	addRow("used, resident: afterwards", func(r lab.Result) string { return memory(r.After) })
	if slices.ContainsFunc(c, lab.Result.HasManyDeadlines) {
		s.text = append(s.text, "Times to reclaim count from the last deadline. CPU includes answering the lab's polls until then.")
	}
	for _, r := range c {
		if r.Reason != "" {
			s.text = append(s.text, r.Name()+": "+r.Reason)
		}
	}
	return s
}

func (c comparison) load() string {
	for _, r := range c {
		if r.Status != lab.Unsupported {
			return fmt.Sprintf("%s (%s items, %s due)", r.Load, format.Count(int64(r.Items)), format.Count(int64(r.Due)))
		}
	}
	return c[0].Load
}

func figureWithRange(m lab.Measure, r lab.Result) string {
	text := m.Describe(r)
	if span, ranged := r.Ranges[m.Name]; ranged && span.Min.Known() && span.Min != span.Max {
		text += " (" + m.Show(float64(span.Min)) + " to " + m.Show(float64(span.Max)) + ")"
	}
	return text
}

// course shows what the table cannot: how the sweep went over time.
func (c comparison) course() plot {
	name := c[0].Scenario
	if slices.ContainsFunc(c, lab.Result.HasManyDeadlines) {
		return plot{name + "-stale", name + ": share that has expired and is still held", c.lines(func(p lab.Point) lab.Figure { return p.Stale })}
	}
	return plot{name + "-reclaimed", name + ": share of what is due that is reclaimed", c.lines(func(p lab.Point) lab.Figure { return p.Reclaimed })}
}

func (c comparison) waits() plot {
	var bars []bar
	for _, r := range c {
		bars = append(bars, bar{r.Name() + ": " + millis(r.Wait.Max), float64(r.Wait.Max)})
	}
	return plot{c[0].Scenario + "-wait", c[0].Scenario + ": longest client wait", barChart(bars)}
}

func (c comparison) lines(percent func(lab.Point) lab.Figure) drawing {
	lines, end := make([]line, len(c)), 10.0
	for i, r := range c {
		lines[i].name = r.Name()
		for _, p := range r.Series {
			lines[i].add(float64(p.At), float64(percent(p)))
			end = max(end, float64(p.At))
		}
	}
	// After one deadline servers differ a thousandfold, which needs a logarithmic axis.
	axis := markedAxis("time after the deadline", []float64{1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7}, end, format.Millis)
	if slices.ContainsFunc(c, lab.Result.HasManyDeadlines) {
		unit := 500 * math.Ceil(end/6/500)
		axis = timeAxis{"time", int(math.Ceil(end / unit)), func(x float64) float64 { return x * unit }, format.Millis}
	}
	return lineChart(axis, format.Percent, lines)
}
