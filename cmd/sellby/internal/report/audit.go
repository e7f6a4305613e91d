package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/audit"
	"github.com/sellby-dev/sellby/cmd/sellby/internal/format"
)

// Audit returns the document of an audit.
func Audit(r *audit.Report) Document {
	d := Document{title: "Audit of " + r.Source, notes: auditNotes(r)}
	switch {
	case r.Partial:
		d.warning = "PARTIAL: the audit was cut short, and covers only the " + format.Counted(r.Keys, "key") + " that it had read."
	case r.Incomplete:
		d.warning = "INCOMPLETE: the server kept some keys or databases from the audit. The last lines say which."
	}
	for _, f := range r.Findings {
		d.lead = append(d.lead, f.Text)
	}
	switch {
	case r.Keys+r.DeadKeys == 0:
		d.lead = []string{"No keys were found."}
	case len(d.lead) == 0:
		d.lead = []string{"Nothing stands out: every key expires, with no cliff and no suspect TTL."}
	}
	for _, s := range []section{groups(r), suspects(r), cliffs(r), forecast(r)} {
		if len(s.table) > 1 {
			d.sections = append(d.sections, s)
		}
	}
	return d
}

func auditNotes(r *audit.Report) []string {
	source := r.Source
	if r.Software != "" {
		source += " (" + r.Software + ")"
	}
	notes := []string{fmt.Sprintf("%s, as of %s. Bytes are %s.", source, time.UnixMilli(r.At).Format(time.DateTime+" MST"), r.BytesBasis)}
	for _, gap := range r.Unseen {
		notes = append(notes, "Not seen: "+strings.ToLower(gap[:1])+gap[1:])
	}
	return notes
}

func size(bytes int64) string { return format.Size(float64(bytes)) }

// clipped leaves out the middle of a pattern that would push a table's figures out of sight.
func clipped(pattern string) string {
	const kept = 30 // at each end
	runes := []rune(pattern)
	if len(runes) <= 2*kept+1 {
		return pattern
	}
	return string(runes[:kept]) + "…" + string(runes[len(runes)-kept:])
}

func groups(r *audit.Report) section {
	s := section{
		heading:     "Groups",
		text:        []string{fmt.Sprintf("%s (%s), %s of them with no TTL.", format.Counted(r.Keys, "key"), size(r.Bytes), format.Count(r.NoExpiry))},
		table:       [][]string{{"pattern", "types", "keys", "bytes", "no TTL", "shortest TTL", "median", "longest", "field TTLs"}},
		textColumns: 2,
	}
	for _, g := range r.Groups {
		types := slices.SortedFunc(maps.Keys(g.Types), func(a, b string) int {
			return cmp.Or(cmp.Compare(g.Types[b], g.Types[a]), cmp.Compare(a, b))
		})
		shortest, median, longest := "-", "-", "-"
		if g.TTL != nil {
			shortest, longest = format.Span(g.TTL.Min), format.Span(g.TTL.Max)
		}
		if g.TTL != nil && g.TTL.Median != nil {
			median = format.Span(*g.TTL.Median)
		}
		s.table = append(s.table, []string{
			clipped(cmp.Or(g.Pattern, `""`)), strings.Join(types, ", "), format.Count(g.Keys), size(g.Bytes),
			format.Percent(100 * float64(g.NoExpiry) / float64(g.Keys)), shortest, median, longest, format.Count(g.ExpiringFields),
		})
	}
	return s
}

func suspects(r *audit.Report) section {
	s := section{heading: "Suspects", table: [][]string{{"pattern", "what they have", "keys"}}, textColumns: 2}
	for _, suspect := range r.Suspects {
		s.table = append(s.table, []string{clipped(suspect.Pattern), suspect.Reason(), format.Count(suspect.Keys)})
	}
	return s
}

func cliffs(r *audit.Report) section {
	const namedGroups = 3
	s := section{heading: "Cliffs", table: [][]string{{"at", "groups", "lasts", "keys", "fields", "usual a second", "jitter to flatten"}}, textColumns: 2}
	for _, c := range r.Cliffs {
		var patterns []string
		for _, g := range c.Groups[:min(len(c.Groups), namedGroups)] {
			patterns = append(patterns, clipped(g.Pattern))
		}
		if len(c.Groups) > namedGroups {
			patterns = append(patterns, fmt.Sprint(len(c.Groups)-namedGroups, " more"))
		}
		s.table = append(s.table, []string{
			format.Moment(c.At, r.At), strings.Join(patterns, ", "), format.Span(1000 * c.Seconds),
			format.Count(c.Keys), format.Count(c.Fields), format.Count(c.Usual), format.Span(c.Jitter),
		})
	}
	return s
}

// forecastMarks are a second, a minute, an hour, a day, ten and 120.
var forecastMarks = []float64{1e3, 60e3, 3600e3, 86400e3, 10 * 86400e3, 120 * 86400e3}

func forecast(r *audit.Report) section {
	s := section{
		heading: "Forecast",
		text: []string{fmt.Sprintf("If nothing is written or read. Dead keys have expired and are still held, by a model of Redis's sweep at hz %d and effort %d.",
			r.Hz, r.Effort)},
		table:       [][]string{{"at", "after", "live keys", "live bytes", "dead keys", "dead bytes"}},
		textColumns: 1,
	}
	if r.Keys+r.DeadKeys == r.NoExpiry {
		return s
	}
	if r.Sampled {
		s.text = append(s.text, "The figures are estimated from a sample of the keys.")
	}
	for _, m := range tellingMoments(r) {
		s.table = append(s.table, []string{
			format.Moment(m.At, r.At), format.Span(m.At - r.At), format.Count(m.LiveKeys), size(m.LiveBytes),
			format.Count(m.DeadKeys()), size(m.HeldBytes - m.LiveBytes),
		})
	}
	keys, bytes := []line{{name: "live"}, {name: "held"}}, []line{{name: "live"}, {name: "held"}}
	dead := line{name: "dead"}
	for _, m := range r.Forecast {
		after := float64(m.At - r.At)
		keys[0].add(after, float64(m.LiveKeys))
		keys[1].add(after, float64(m.HeldKeys))
		dead.add(after, float64(m.DeadKeys()))
		bytes[0].add(after, float64(m.LiveBytes))
		bytes[1].add(after, float64(m.HeldBytes))
	}
	end := float64(r.Forecast[len(r.Forecast)-1].At - r.At)
	axis := markedAxis("time after the audit", forecastMarks, end, func(millis float64) string { return format.Span(int64(millis)) })
	count := func(n float64) string { return format.Count(int64(n)) }
	s.charts = []plot{
		{"forecast-keys", "keys", lineChart(axis, count, keys)},
		{"forecast-dead", "keys that have expired and are still held", lineChart(axis, count, []line{dead})},
		{"forecast-bytes", "bytes", lineChart(axis, format.Size, bytes)},
	}
	return s
}

// tellingMoments returns the first and the last, and those at which the live or the dead keys have changed much.
func tellingMoments(r *audit.Report) (moments []audit.Moment) {
	step := max(1, (r.Keys+r.DeadKeys-r.NoExpiry)/8)
	var shown audit.Moment
	for i, m := range r.Forecast {
		change := max(shown.LiveKeys-m.LiveKeys, m.DeadKeys()-shown.DeadKeys(), shown.DeadKeys()-m.DeadKeys())
		if i == 0 || i == len(r.Forecast)-1 || change >= step {
			moments, shown = append(moments, m), m
		}
	}
	return moments
}
