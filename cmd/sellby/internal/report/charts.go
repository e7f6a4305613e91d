package report

import (
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/go-analyze/charts"
)

// A Chart is an SVG document.
type Chart struct {
	Name string // such as "mass-reclaimed"
	SVG  []byte
}

// A plot is a chart that is yet to be drawn.
type plot struct {
	name, title string
	draw        drawing
}

// A drawing is nil if there is nothing to draw.
type drawing func(*charts.Painter, charts.TitleOption) error

var padding = charts.NewBox(16, 16, 24, 12)

// Charts draws every chart for which there are figures.
func (d Document) Charts() ([]Chart, error) {
	var plots []plot
	for _, s := range d.sections {
		plots = slices.Concat(plots, s.charts, s.looseCharts)
	}
	return draw(plots)
}

func draw(plots []plot) (drawn []Chart, err error) {
	for _, p := range plots {
		if p.draw == nil {
			continue
		}
		painter := charts.NewPainter(charts.PainterOptions{OutputFormat: charts.ChartOutputSVG, Width: 640, Height: 360})
		chart := Chart{Name: p.name}
		if err = p.draw(painter, charts.TitleOption{Text: p.title}); err == nil {
			chart.SVG, err = painter.Bytes()
		}
		if err != nil {
			return nil, fmt.Errorf("drawing %s: %w", chart.Name, err)
		}
		drawn = append(drawn, chart)
	}
	return drawn, nil
}

// A line is a measure over time, in milliseconds. A value that is NaN is not known.
type line struct {
	name          string
	times, values []float64
}

func (l *line) add(at, value float64) {
	l.times, l.values = append(l.times, at), append(l.values, value)
}

// highestBetween returns the value to draw for one step of a chart, so that a brief peak is not lost.
// It is the latest value if the step has none, and NaN before the line begins or after it has ended.
func (l line) highestBetween(from, to float64) float64 {
	passedAt := func(at float64) int { return sort.Search(len(l.times), func(i int) bool { return l.times[i] > at }) }
	first, end := passedAt(from), passedAt(to)
	if end == 0 || first == len(l.times) && from < to {
		return math.NaN()
	}
	return slices.Max(l.values[min(first, end-1):end])
}

// A timeAxis is divided into so many spans, between labels. at gives the time that lies so many spans along.
type timeAxis struct {
	title string
	spans int
	at    func(float64) float64
	show  func(float64) string
}

// markedAxis has a span between each two marks, up to the first that reaches the end. Within a span it is logarithmic.
func markedAxis(title string, marks []float64, end float64, show func(float64) string) timeAxis {
	spans := min(max(1, sort.SearchFloat64s(marks, end)), len(marks)-1)
	return timeAxis{title, spans, func(x float64) float64 {
		i := min(int(x), spans-1)
		return marks[i] * math.Pow(marks[i+1]/marks[i], x-float64(i))
	}, show}
}

func (a timeAxis) steps() (times []float64, option charts.XAxisOption) {
	const stepsPerSpan = 60
	option = charts.XAxisOption{Title: a.title, LabelCount: a.spans + 1, BoundaryGap: charts.Ptr(false)}
	for i := range a.spans*stepsPerSpan + 1 {
		x := float64(i) / stepsPerSpan
		times = append(times, a.at(x))
		option.Labels = append(option.Labels, a.show(math.Round(a.at(math.Round(x)))))
	}
	return times, option
}

func lineChart(axis timeAxis, show func(float64) string, lines []line) drawing {
	times, x := axis.steps()
	var series charts.LineSeriesList
	highest := -1.0
	for _, l := range lines { // even one without figures, so that each keeps its colour
		drawn := charts.LineSeries{Name: l.name}
		for i, at := range times {
			y := l.highestBetween(times[max(0, i-1)], at)
			if math.IsNaN(y) {
				y = charts.GetNullValue()
			} else {
				highest = max(highest, y)
			}
			drawn.Values = append(drawn.Values, y)
		}
		series = append(series, drawn)
	}
	if highest < 0 {
		return nil
	}
	y := charts.YAxisOption{Min: charts.Ptr(0.0), ValueFormatter: show}
	if highest > 90 && highest <= 100 { // or the axis of a share would run past 100%
		y.Max, y.LabelCount = charts.Ptr(100.0), 5
	}
	return func(p *charts.Painter, title charts.TitleOption) error {
		return p.LineChart(charts.LineChartOption{
			Title: title, SeriesList: series, XAxis: x, YAxis: []charts.YAxisOption{y},
			Padding: padding, Symbol: charts.Symbol{Shape: charts.SymbolNone}, LineStrokeWidth: 2,
			Legend: charts.LegendOption{Offset: charts.OffsetStr{Top: charts.PositionBottom}, Symbol: charts.SymbolSquare},
		})
	}
}

// A bar has the colour of the line at the same place in a list. A length that is NaN is not known.
type bar struct {
	label  string
	length float64
}

func barChart(bars []bar) drawing {
	var (
		series  charts.BarSeriesList
		longest float64
	)
	for _, b := range bars {
		if math.IsNaN(b.length) {
			b.length = 0
		}
		longest = max(longest, b.length)
		series = append(series, charts.BarSeries{Values: []float64{b.length}, Label: charts.SeriesLabel{
			Show: charts.Ptr(true), FontStyle: charts.FontStyle{FontSize: 12}, ValueFormatter: func(float64) string { return b.label },
		}})
	}
	if longest == 0 {
		return nil
	}
	return func(p *charts.Painter, title charts.TitleOption) error {
		return p.BarChart(charts.BarChartOption{
			Title: title, SeriesList: series, Horizontal: true, Padding: padding,
			CategoryAxis: charts.CategoryAxisOption{Show: charts.Ptr(false)},
			ValueAxis:    []charts.ValueAxisOption{{Show: charts.Ptr(false), Min: charts.Ptr(0.0), Max: charts.Ptr(2 * longest)}},
		})
	}
}
