package lab

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/audit"
)

func TestACliffKeepsItsPaceAndItsShare(t *testing.T) {
	const hour = 3_600_000
	r := audit.Report{
		Keys: 10_000, NoExpiry: 1000,
		Groups:   []audit.Group{{Pattern: "page:*", Keys: 2000, Bytes: 2000 * (keyOverhead + 100)}},
		Cliffs:   []audit.Cliff{{At: hour / 2, Seconds: 1, Fields: 5000}, {At: hour, Seconds: 2, Keys: 2000, Pattern: "page:*"}},
		Forecast: []audit.Moment{{LiveKeys: 10_000}, {At: hour - 1, LiveKeys: 9000}, {At: 24 * hour, LiveKeys: 1000}},
	}
	load, err := LargestCliff(r)
	require.NoError(t, err)
	assert.Equal(t, []int{8000, 100}, []int{load.Keys, load.ValueBytes})
	for jitter, span := range map[time.Duration]time.Duration{0: 2 * time.Second, time.Minute: 62 * time.Second} {
		run := newTrial(Plan{Items: load.Keys}, nil, load.Scenario, jitter)
		require.Equal(t, 2000, run.due)
		assert.InEpsilon(t, span, run.deadlines[run.due-1], 0.02)
	}

	r.Cliffs = r.Cliffs[:1]
	_, err = LargestCliff(r)
	assert.ErrorContains(t, err, "no cliff of keys")
}
