package engine_test

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
)

func TestASubscriptionThatLagsUnderChurnEnds(t *testing.T) {
	e := engine.NewChecked(t, engine.Config{Frozen: true})
	subscription, key := e.Expirations(), strings.Repeat("k", 1<<20)
	for range 40 {
		require.NoError(t, e.DB(0).Set(key, "v", engine.In(time.Second)))
		require.NoError(t, e.Advance(time.Second))
	}
	for range 32 { // 32 MB, and the one key that the engine has held at once
		_, err := subscription.Next(t.Context())
		require.NoError(t, err)
	}
	_, err := subscription.Next(t.Context())
	assert.ErrorIs(t, err, engine.ErrOverrun)
}

func TestTheHistoryIsBounded(t *testing.T) {
	db := engine.NewChecked(t, engine.Config{}).DB(0)
	remove := func(key string, times int) {
		for range times {
			require.NoError(t, db.Set(key, "v", engine.NoExpiry))
			db.Del(key)
		}
	}
	for size, kept := range map[int]int{1: 16_384, 16 << 10: 63} {
		first, other := strconv.Itoa(size), strings.Repeat("k", size)
		remove(first, 1)
		remove(other, kept-1)
		assert.Equal(t, engine.CauseDeleted, db.Why(first).Cause)
		remove(other, kept+4)
		assert.Equal(t, engine.CauseUnknown, db.Why(first).Cause)
	}
	tooLong := strings.Repeat("k", 16<<10+1)
	remove(tooLong, 1)
	assert.Equal(t, engine.CauseUnknown, db.Why(tooLong).Cause)
}

func TestAnOverflowedHistorySaysHowFarBackItReaches(t *testing.T) {
	e := engine.NewChecked(t, engine.Config{Frozen: true, Start: time.Unix(1000, 0)})
	db := e.DB(0)
	for i := range 40_000 {
		require.NoError(t, db.Set(strconv.Itoa(i), "v", engine.InMillis(int64(1+i))))
	}
	assert.Equal(t, "unknown", db.Why("0").String())
	require.NoError(t, e.Advance(time.Minute))
	assert.Equal(t, time.UnixMilli(1_000_000+16_384), db.Why("0").Since)
	assert.Equal(t, "unknown, and the history reaches back only 43.616s", db.Why("0").String())
}
