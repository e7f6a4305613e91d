package lab

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const ms = time.Millisecond

func summary(t *testing.T, scenario string, lastDeadline time.Duration, deadlines []time.Duration, samples ...sample) Result {
	t.Helper()
	s, err := FindScenario(scenario)
	require.NoError(t, err)
	trial := newTrial(Plan{Items: 2000}, nil, s, 0)
	trial.deadlines = deadlines
	trial.lastDeadline.Store(&lastDeadline)
	return trial.summarize(&watch{before: sample{written: samples[0].written}, sweeping: samples, cpuMillis: 2})
}

func TestTimesAreThoseOfTheFirstPollThatSawTheShareGone(t *testing.T) {
	var samples []sample
	for i, reclaimed := range []int{0, 49, 50, 98, 99, 100} {
		samples = append(samples, sample{at: time.Duration(i) * ms, written: 2000, reclaimed: reclaimed})
	}
	r := summary(t, "Needle", 0, nil, samples...)
	assert.Equal(t, Complete, r.Status)
	assert.Equal(t, Spread{P50: 2, P90: 3, P99: 4, Max: 5}, r.Reclaim)
	assert.EqualValues(t, 20_000, r.CPUPerItem)
	assert.EqualValues(t, 5, r.PeakStale)
	assert.Equal(t, Point{At: 5, Reclaimed: 100}, r.Series[len(r.Series)-1])

	r = summary(t, "needle", 0, nil, samples[:4]...)
	assert.Equal(t, TimedOut, r.Status)
	assert.Equal(t, 98, r.Reclaimed)
	text, err := json.Marshal(r.Reclaim)
	require.NoError(t, err)
	assert.JSONEq(t, `{"p50": 2, "p90": 3, "p99": null, "max": null}`, string(text))
}

func TestUnderASteadyLoadOnlyWhatIsPastItsDeadlineIsStale(t *testing.T) {
	var deadlines []time.Duration
	for i := range 1000 {
		deadlines = append(deadlines, time.Duration(i+1)*ms)
	}
	r := summary(t, "churn", 1000*ms, deadlines,
		sample{at: 300 * ms, written: 1100, reclaimed: 100}, sample{at: 1007 * ms, written: 2000, reclaimed: 1000})
	assert.EqualValues(t, 20, r.PeakStale)
	assert.EqualValues(t, 7, r.Reclaim.Max)
}

func TestAStallCountsForEveryClientThatItHeldUp(t *testing.T) {
	samples := make([]sample, 75)
	samples = append(samples, sample{wait: 25 * ms})
	assert.Equal(t, Spread{P50: 0, P90: 15, P99: 24, Max: 25}, waits(samples))
}
