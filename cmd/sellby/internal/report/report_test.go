package report

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/lab"
)

func example() Document {
	unknown := lab.Memory{Resident: lab.NotAvailable, Used: lab.NotAvailable}
	return Sweep(lab.Report{Verdict: []string{"<script> is slow."}, Results: []lab.Result{{
		Scenario: "mass", Server: "quick", Target: lab.BuiltIn, Status: lab.Complete, Items: 1e6, Due: 1e6, Reclaimed: 1e6,
		Reclaim: lab.Spread{P99: 61.27}, CPUPerItem: 64, Wait: lab.Spread{Max: 0.5}, Loaded: lab.Memory{Resident: 97_400_000, Used: 8e7},
		Ranges: map[string]lab.Range{"wait_max_ms": {Min: 0.4, Max: 2}},
		Series: []lab.Point{{Stale: 100, Memory: unknown}, {At: 62, Reclaimed: 100, Memory: unknown}},
	}, {
		Scenario: "mass", Server: "<script>", Target: "redis://cache:1", Software: "Redis 8.8.0", Hz: 100, Effort: lab.NotAvailable,
		Status: lab.TimedOut, Due: 1e6, Reclaimed: 999_999, Watched: 8000,
		Reclaim: lab.Spread{P50: 1700, P99: lab.NotAvailable}, CPUPerItem: lab.NotAvailable, Wait: lab.Spread{Max: 27}, Loaded: unknown,
	}}})
}

func TestText(t *testing.T) {
	var out strings.Builder
	require.NoError(t, example().WriteText(&out))
	for _, row := range []string{
		`^<script> is slow.`, `reclaimed +100% +99.9%`, `time to reclaim 50% +0 ms +1.7 s`, `time to reclaim 99% +61.3 ms +> 8 s`,
		`CPU per reclaimed item +64 ns +n/a`, `longest client wait +500 µs \(400 µs to 2 ms\) +27 ms`,
		`used, resident: loaded +80 MB, 97.4 MB +n/a, n/a`, `<script>: Redis 8.8.0, hz 100, effort n/a, redis://cache:1`,
	} {
		assert.Regexp(t, row+"\n", out.String())
	}
	assert.NotContains(t, out.String(), "expiry lag", "which with one deadline is the time to reclaim")
}

func TestCharts(t *testing.T) {
	charts, err := example().Charts()
	require.NoError(t, err)
	var names []string
	for _, c := range charts {
		names = append(names, c.Name)
	}
	require.Equal(t, []string{"mass-reclaimed", "mass-wait"}, names)
	assert.Regexp(t, `quick: 500 µs.*&lt;script&gt;: 27 ms`, string(charts[1].SVG))
}

func TestPageStandsAloneAndKeepsTextAsText(t *testing.T) {
	page, err := example().Page()
	require.NoError(t, err)
	assert.Equal(t, 1, strings.Count(string(page), "<svg"))
	assert.Contains(t, string(page), "<td>&lt;script&gt;</td>")
	assert.NotRegexp(t, `<script|<link|src=|href=|url\(`, string(page))
}

func TestAChartKeepsAPeakBetweenTwoSteps(t *testing.T) {
	l := line{times: []float64{10, 11, 12, 40}, values: []float64{1, 900, 2, 3}}
	assert.Equal(t, []float64{900, 2, 3}, []float64{l.highestBetween(5, 20), l.highestBetween(20, 30), l.highestBetween(30, 45)})
	assert.True(t, math.IsNaN(l.highestBetween(0, 5)))
	assert.True(t, math.IsNaN(l.highestBetween(45, 50)))
}
