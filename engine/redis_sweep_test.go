package engine

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A wave is keys whose deadlines are spread evenly over a span.
type wave struct {
	keys       int
	from, span time.Duration
}

// passingTime runs a test under SweepRedis with a running clock, and again with jumps.
func passingTime(t *testing.T, test func(t *testing.T, e *Engine, pass func(time.Duration))) {
	synctest.Test(t, func(t *testing.T) {
		test(t, NewChecked(t, Config{Sweep: SweepRedis}), func(d time.Duration) {
			time.Sleep(d)
			synctest.Wait()
		})
	})
	e := NewChecked(t, Config{Sweep: SweepRedis, Frozen: true, Start: time.Unix(1_800_000_000, 0)})
	test(t, e, func(d time.Duration) { require.NoError(t, e.Advance(d)) })
}

func writeWaves(t *testing.T, db *DB, waves ...wave) (keys int) {
	for _, w := range waves {
		for i := range w.keys {
			keys++
			require.NoError(t, db.Set(fmt.Sprint("key:", keys), "v", In(w.from+w.span/time.Duration(w.keys)*time.Duration(i))))
		}
	}
	return keys
}

// The counts are those of Redis 8.8.
func TestSweepRedisHoldsWhatRedisHolds(t *testing.T) {
	for _, c := range []struct {
		waves []wave
		after time.Duration
		held  int
	}{
		{[]wave{{40_000, time.Hour, 0}, {30_000, time.Second, 0}}, 7 * time.Second, 40_000},
		{[]wave{{8000, time.Second, 0}, {86_000, time.Hour, 0}}, 7 * time.Second, 93_840},
		{[]wave{{20_000, time.Hour, 0}, {60_000, time.Second, 20 * time.Second}}, 19 * time.Second, 31_300},
	} {
		passingTime(t, func(t *testing.T, e *Engine, pass func(time.Duration)) {
			keys := writeWaves(t, e.DB(0), c.waves...)
			pass(c.after)
			assert.InDelta(t, c.held, e.DB(0).Len(), 0.03*float64(keys))
		})
	}
}

// Redis checks 200 keys a second here, so a key waits up to 50 s, and half of the last 50 that fell due are left.
func TestSweepRedisStillLagsAfterAJumpOfYears(t *testing.T) {
	const years = 20 * 365 * 24 * time.Hour
	e := NewChecked(t, Config{Sweep: SweepRedis, Frozen: true})
	writeWaves(t, e.DB(0), wave{10_000, 2 * years, 0}, wave{10_000, time.Hour, years / 2}, wave{300, years - 300*time.Second, 300 * time.Second})
	require.NoError(t, e.Advance(years))
	assert.InDelta(t, 10_025, e.DB(0).Len(), 10)
}

func TestSweepRedisReclaimsFieldsInACycleOfTheirOwn(t *testing.T) {
	passingTime(t, func(t *testing.T, e *Engine, pass func(time.Duration)) {
		writeWaves(t, e.DB(0), wave{5000, time.Hour, 0})
		for i := range 20_000 {
			_, err := e.DB(0).HSetEx(fmt.Sprint("hash:", i/10), In(time.Second), Guard{}, Pair{fmt.Sprint(i), "v"})
			require.NoError(t, err)
		}
		pass(time.Second)
		assert.EqualValues(t, 16_000, e.Stats().ExpiredFields)
		pass(100 * time.Millisecond)
		assert.Equal(t, 5000, e.DB(0).Len())
	})
}

func TestSweepRedisGoesOnAfterTheClockGoesBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := NewChecked(t, Config{Sweep: SweepRedis})
		require.NoError(t, e.Advance(time.Hour))
		e.Reset()
		writeWaves(t, e.DB(0), wave{10, time.Second, 0})
		time.Sleep(2 * time.Second)
		assert.Zero(t, e.DB(0).Len())
	})
}
