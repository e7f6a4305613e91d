package report

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/lab"
)

func example() lab.Report {
	unknown := lab.Memory{Resident: lab.NotAvailable, Used: lab.NotAvailable}
	return lab.Report{Results: []lab.Result{{
		Scenario: "mass", Server: "quick", Target: lab.BuiltIn, Status: lab.Complete, Items: 1e6, Due: 1e6, Reclaimed: 1e6,
		Reclaim: lab.Spread{P99: 61.27}, CPUPerItem: 64, Wait: lab.Spread{Max: 0.5}, Loaded: lab.Memory{Resident: 97_400_000},
		Series: []lab.Point{{Stale: 100, Memory: unknown}, {At: 62, Reclaimed: 100, Memory: unknown}},
	}, {
		Scenario: "mass", Server: "<script>", Target: "redis://cache:1", Status: lab.TimedOut, Due: 1e6, Reclaimed: 999_999, Watched: 8000,
		Reclaim: lab.Spread{P99: 1700, Max: lab.NotAvailable}, CPUPerItem: lab.NotAvailable, Wait: lab.Spread{Max: 27}, Loaded: unknown,
	}}}
}

func TestTable(t *testing.T) {
	var out strings.Builder
	require.NoError(t, Table(&out, example()))
	for _, row := range []string{
		`reclaimed +all +99.9% after 8 s`, `time to reclaim 99% +61.3 ms +1.7 s`, `time to reclaim all +0 ms +> 8 s`,
		`CPU per reclaimed item +64 ns +n/a`, `client wait max +500 µs +27 ms`, `resident when loaded +97.4 MB +n/a`,
		`<script>: redis://cache:1`,
	} {
		assert.Regexp(t, row+"\n", out.String())
	}
}

func TestChartsAreDrawnOnlyOfWhatIsKnown(t *testing.T) {
	charts, err := Charts(example())
	require.NoError(t, err)
	var names []string
	for _, c := range charts {
		names = append(names, c.Name)
	}
	require.Equal(t, []string{"mass-reclaimed", "mass-stale", "mass-cpu", "mass-wait"}, names)
	assert.Regexp(t, `quick: 500 µs.*&lt;script&gt;: 27 ms`, string(charts[3].SVG))
}

func TestPageStandsAloneAndKeepsTextAsText(t *testing.T) {
	page, err := Page(example())
	require.NoError(t, err)
	assert.Equal(t, 4, strings.Count(string(page), "<svg"))
	assert.Contains(t, string(page), "<th>&lt;script&gt;</th>")
	assert.NotRegexp(t, `<script|<link|src=|href=|url\(`, string(page))
}
