package lab

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func rounds(name string, wait Figure, reclaimTimes ...Figure) Result {
	var all []Result
	for _, reclaim := range reclaimTimes {
		all = append(all, Result{Scenario: "mass", Server: name, Status: Complete, Wait: Spread{Max: wait}, Reclaim: Spread{P99: reclaim, Max: reclaim}})
	}
	return combine(all)
}

func TestTheVerdictTellsADifferenceFromNoise(t *testing.T) {
	r := Report{Rounds: 3, Results: []Result{rounds("a", 25, 921, 621, 700), rounds("b", 3, 900, 1100, 1000), rounds("c", 26, 2000, 1900, 1950)}}
	assert.Equal(t, Range{621, 921}, r.Results[0].Ranges["reclaim_p99_ms"])
	assert.Equal(t, []string{
		"mass: a had reclaimed everything by 700 ms after the last deadline, and kept a client waiting for up to 25 ms.",
		"mass: b is better on longest client wait (3 ms against 25 ms); within the noise on time to reclaim 99%, CPU.",
		"mass: c is worse on time to reclaim 99% (1.95 s against 700 ms); within the noise on longest client wait, CPU.",
	}, r.verdict())
}

func TestRunsThatGaveUpAreComparedByHowFarTheyGot(t *testing.T) {
	slow, fast := Result{Status: TimedOut, Due: 1000, Reclaimed: 6}, Result{Status: TimedOut, Due: 1000, Reclaimed: 85}
	assert.Contains(t, compare(fast, slow), "better on share reclaimed (8.5% against 0.6%)")
	assert.Contains(t, compare(slow, fast), "worse on share reclaimed")
}

func TestARoundThatGaveUpCountsAsTheSlowest(t *testing.T) {
	assert.EqualValues(t, 9, median([]Figure{NotAvailable, 9, 1}))
	assert.False(t, median([]Figure{NotAvailable, NotAvailable, 1}).Known())
}

func TestJitterSpreadsTheDeadlinesEvenly(t *testing.T) {
	trial := newTrial(Plan{Items: 1000}, nil, Scenarios[0], time.Second)
	assert.Len(t, trial.deadlines, 1000)
	for i, deadline := range trial.deadlines {
		assert.InDelta(t, i, deadline.Milliseconds(), 3)
	}
}

func TestTheCostOfALongerWatchIsNoDifference(t *testing.T) {
	brief, long := Result{CPU: 100, Polls: 500}, Result{CPU: 270, Polls: 5000}
	assert.NotContains(t, compare(long, brief), "worse")
	long.Polls = brief.Polls
	assert.Contains(t, compare(long, brief), "worse on CPU")
}

func TestAJitterIsSetAgainstTheSameServerWithout(t *testing.T) {
	result := func(server string, jitter, burst Figure) Result {
		return Result{Scenario: "cliff", Server: server, Status: Complete, Jitter: jitter, Burst: burst}
	}
	verdict := Report{Results: []Result{result("a", 0, 30_000), result("a", 1000, 900), result("b", 0, 90_000), result("b", 1000, 800)}}.verdict()
	assert.Contains(t, verdict[1], "better on most reclaimed in 100 ms (900 against 30,000)")
	assert.NotContains(t, verdict[2], "most reclaimed")
	assert.Contains(t, verdict[3], "better on most reclaimed in 100 ms (800 against 90,000)")
}

func TestLargestBurst(t *testing.T) {
	var samples []sample
	for i, reclaimed := range []int{0, 10, 10, 10, 300, 700, 710, 720} {
		samples = append(samples, sample{at: time.Duration(i) * burstWindow / 2, reclaimed: reclaimed})
	}
	assert.EqualValues(t, 690, largestBurst(samples))
}
