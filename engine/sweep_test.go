package engine

import (
	"fmt"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// underSweeps runs a test on a clock that runs only while all wait.
func underSweeps(t *testing.T, test func(t *testing.T, e *Engine), sweeps ...Sweep) {
	for _, sweep := range sweeps {
		t.Run(sweep.String(), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				test(t, NewChecked(t, Config{Sweep: sweep}))
			})
		})
	}
}

// Rule 19.
func TestWhatIsNeverTouchedIsReclaimedWithinASecond(t *testing.T) {
	underSweeps(t, func(t *testing.T, e *Engine) {
		const count = 5000
		keys, hashes := e.DB(0), e.DB(Databases-1)
		for i := range count {
			name, expiry := strconv.Itoa(i), In(time.Hour)
			if i%100 == 0 { // too few for a sample of 20 to be likely to meet one
				expiry = In(time.Minute)
			}
			require.NoError(t, keys.Set(name, "v", expiry))
			for _, key := range []string{"large", fmt.Sprint("small", i/10)} {
				_, err := hashes.HSetEx(key, expiry, Guard{}, Pair{name, "v"})
				require.NoError(t, err)
			}
		}
		expired := func() []int64 { return []int64{e.Stats().ExpiredKeys, e.Stats().ExpiredFields} }

		time.Sleep(time.Minute - time.Millisecond)
		assert.Equal(t, []int64{0, 0}, expired())
		time.Sleep(time.Second)
		assert.Equal(t, []int64{count / 100, 2 * count / 100}, expired())
		time.Sleep(time.Hour - time.Minute)
		assert.Zero(t, keys.Len()+hashes.Len())
	}, SweepSampled, SweepOrdered)
}

// Rule 20.
func TestWithoutASweepOnlyCountsShowWhatExpired(t *testing.T) {
	underSweeps(t, func(t *testing.T, e *Engine) {
		db := e.DB(0)
		require.NoError(t, db.Set("k", "v", In(time.Second)))
		time.Sleep(time.Hour)
		assert.Equal(t, 1, db.Len())
		assert.Empty(t, db.Keys("*"))
		assert.Zero(t, db.Len())
	}, SweepOff)
}
