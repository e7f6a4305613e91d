package report

import (
	"fmt"
	"math"
	"sort"

	"github.com/go-analyze/charts"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/lab"
)

// A Chart is an SVG document.
type Chart struct {
	Name string // such as "mass-reclaimed"
	SVG  []byte
}

var padding = charts.NewBox(16, 16, 24, 12)

// Charts draws every chart for which some server gave figures.
func Charts(r lab.Report) (all []Chart, err error) {
	for _, s := range sections(r) {
		drawn, err := s.charts()
		if err != nil {
			return nil, err
		}
		all = append(all, drawn...)
	}
	return all, nil
}

func (s section) charts() (drawn []Chart, err error) {
	for _, c := range []struct {
		name, title string
		draw        drawing
	}{
		{"reclaimed", "share of what is due that is reclaimed", s.lines(percent, func(p lab.Point) lab.Figure { return p.Reclaimed })},
		{"stale", "share of what is held that has expired", s.lines(percent, func(p lab.Point) lab.Figure { return p.Stale })},
		{"memory", "resident memory", s.lines(size, func(p lab.Point) lab.Figure { return p.Resident })},
		{"lag", "expiry lag, p99", s.bars(func(r lab.Result) lab.Figure { return r.Lag.P99 })},
		{"cpu", "CPU per reclaimed item", s.bars(func(r lab.Result) lab.Figure { return r.CPUPerItem / 1e6 })},
		{"wait", "longest client wait", s.bars(func(r lab.Result) lab.Figure { return r.Wait.Max })},
	} {
		if c.draw == nil {
			continue
		}
		painter := charts.NewPainter(charts.PainterOptions{OutputFormat: charts.ChartOutputSVG, Width: 640, Height: 360})
		chart := Chart{Name: s.Name + "-" + c.name}
		if err = c.draw(painter, charts.TitleOption{Text: s.Name + ": " + c.title}); err == nil {
			chart.SVG, err = painter.Bytes()
		}
		if err != nil {
			return nil, fmt.Errorf("drawing %s: %w", chart.Name, err)
		}
		drawn = append(drawn, chart)
	}
	return drawn, nil
}

// A drawing is nil if there is nothing to draw.
type drawing func(*charts.Painter, charts.TitleOption) error

func formatter(show func(lab.Figure) string) charts.ValueFormatter {
	return func(f float64) string { return show(lab.Figure(f)) }
}

// lines draws a measure over time.
func (s section) lines(show func(lab.Figure) string, measure func(lab.Point) lab.Figure) drawing {
	times, axis := s.timeAxis()
	var series charts.LineSeriesList
	highest := -1.0
	for _, r := range s.Results { // even one without figures, so that a server keeps its colour
		line := charts.LineSeries{Name: r.Server}
		for i, at := range times {
			y := charts.GetNullValue()
			if n := sort.Search(len(r.Series), func(i int) bool { return r.Series[i].At > at }); n > 0 {
				p, ended := r.Series[n-1], i > 0 && times[i-1] >= r.Series[len(r.Series)-1].At
				if measure(p).Known() && !ended {
					y = float64(measure(p))
					highest = max(highest, y)
				}
			}
			line.Values = append(line.Values, y)
		}
		series = append(series, line)
	}
	if highest < 0 {
		return nil
	}
	y := charts.YAxisOption{Min: charts.Ptr(0.0), ValueFormatter: formatter(show)}
	if highest > 90 && highest <= 100 { // or the axis of a share would run past 100%
		y.Max, y.LabelCount = charts.Ptr(100.0), 5
	}
	return func(p *charts.Painter, title charts.TitleOption) error {
		return p.LineChart(charts.LineChartOption{
			Title: title, SeriesList: series, XAxis: axis, YAxis: []charts.YAxisOption{y},
			Padding: padding, Symbol: charts.Symbol{Shape: charts.SymbolNone}, LineStrokeWidth: 2,
			Legend: charts.LegendOption{Offset: charts.OffsetStr{Top: charts.PositionBottom}, Symbol: charts.SymbolSquare},
		})
	}
}

// timeAxis is logarithmic after a deadline, where servers differ a thousandfold, and linear under a steady load.
func (s section) timeAxis() (times []lab.Figure, axis charts.XAxisOption) {
	const stepsPerLabel = 60
	end := 10.0
	for _, r := range s.Results {
		if n := len(r.Series); n > 0 {
			end = max(end, float64(r.Series[n-1].At))
		}
	}
	spans, title := math.Ceil(math.Log10(end)), "time after the deadline"
	at := func(x float64) float64 { return math.Pow(10, x) }
	if s.Steady {
		unit := 500 * math.Ceil(end/6/500)
		spans, title, at = math.Ceil(end/unit), "time after the first write", func(x float64) float64 { return x * unit }
	}
	axis = charts.XAxisOption{Title: title, LabelCount: int(spans) + 1, BoundaryGap: charts.Ptr(false)}
	for i := range int(spans)*stepsPerLabel + 1 {
		times = append(times, lab.Figure(at(float64(i)/stepsPerLabel)))
		axis.Labels = append(axis.Labels, duration(lab.Figure(at(math.Round(float64(i)/stepsPerLabel)))))
	}
	return times, axis
}

// bars draws a time in milliseconds for each server, in the colour of its lines.
func (s section) bars(measure func(lab.Result) lab.Figure) drawing {
	var (
		series  charts.BarSeriesList
		longest float64
	)
	for _, r := range s.Results {
		length, text := float64(measure(r)), r.Server+": "+duration(measure(r))
		if !measure(r).Known() {
			length = 0
			if r.Status == lab.TimedOut {
				text += ", reclaimed " + progress(r)
			}
		}
		longest = max(longest, length)
		series = append(series, charts.BarSeries{Values: []float64{length}, Label: charts.SeriesLabel{
			Show: charts.Ptr(true), FontStyle: charts.FontStyle{FontSize: 12}, ValueFormatter: func(float64) string { return text },
		}})
	}
	if longest == 0 {
		return nil
	}
	return func(p *charts.Painter, title charts.TitleOption) error {
		return p.BarChart(charts.BarChartOption{
			Title: title, SeriesList: series, Horizontal: true, Padding: padding,
			CategoryAxis: charts.CategoryAxisOption{Show: charts.Ptr(false)},
			ValueAxis:    []charts.ValueAxisOption{{Show: charts.Ptr(false), Min: charts.Ptr(0.0), Max: charts.Ptr(1.6 * longest)}},
		})
	}
}
