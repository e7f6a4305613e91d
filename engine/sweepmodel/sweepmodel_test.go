package sweepmodel

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// An endless database has the same share of stale keys in every sample.
type endless struct{ stalePercent int }

func (e endless) Check(count int) (Tally, bool) {
	return Tally{count, count * e.stalePercent / 100}, false
}

func TestHowMuchATickChecks(t *testing.T) {
	for _, c := range []struct {
		settings              Settings
		stalePercent, checked int
		cutShort              bool
	}{
		{Defaults, 10, 20, false},
		{Settings{Hz: 10, Effort: 10}, 0, 65, false},
		{Defaults, 100, 31_000, true},
		{Settings{Hz: 100, Effort: 1}, 100, 4100, true},
		{Settings{Hz: 10, Effort: 10}, 50, 98_000, true},
		{Defaults, 30, 20 * (shortRun + 31), false}, // one sample in 31 has at most 2 stale keys
	} {
		sweep := Sweep{Settings: c.settings}
		total, cutShort := sweep.Tick([]Database{endless{c.stalePercent}})
		assert.InEpsilon(t, c.checked, total.Checked, 0.02, "%+v", c)
		assert.Equal(t, c.cutShort, cutShort, "%+v", c)
	}
}
