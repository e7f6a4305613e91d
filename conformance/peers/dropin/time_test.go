package dropin

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var past = time.Unix(1_600_000_000, 0)

func TestFastForwardMovesOnlyTTLs(t *testing.T) {
	m, rdb := start(t)
	require.NoError(t, rdb.Set(ctx, "k", "v", 2*time.Hour).Err())
	m.FastForward(time.Hour)
	assert.Equal(t, time.Hour, m.TTL("k"))
	assert.WithinDuration(t, time.Now(), rdb.Time(ctx).Val(), time.Minute)
	m.FastForward(-time.Minute)
	assert.Equal(t, 61*time.Minute, rdb.TTL(ctx, "k").Val())

	assert.True(t, rdb.ExpireAt(ctx, "k", time.Now().Add(10*time.Minute)).Val())
	assert.InDelta(t, 10*time.Minute, m.TTL("k"), float64(time.Minute))
	m.FastForward(m.TTL("k"))
	assert.False(t, m.Exists("k"))
}

func TestSetTimeHoldsTimeAndChangesNoTTL(t *testing.T) {
	m, rdb := start(t)
	m.SetTime(past)
	assert.Equal(t, past, rdb.Time(ctx).Val())
	assert.Equal(t, "1600000000000-0", rdb.XAdd(ctx, &redis.XAddArgs{Stream: "s", Values: []string{"f", "v"}}).Val())
	assert.True(t, rdb.ExpireAt(ctx, "s", past.Add(time.Minute)).Val())
	require.NoError(t, rdb.Do(ctx, "SET", "k", "v", "EXAT", past.Unix()+60).Err())
	m.SetTime(past.Add(time.Hour))
	assert.Equal(t, time.Minute, m.TTL("s"))
	assert.Equal(t, time.Minute, m.TTL("k"))
	assert.EqualValues(t, past.Unix()+3660, rdb.Do(ctx, "EXPIRETIME", "s").Val())
	assert.ErrorIs(t, rdb.Do(ctx, "BRPOP", "q", 0.01).Err(), redis.Nil)
	m.SetTime(time.Time{})
	assert.WithinDuration(t, time.Now(), rdb.Time(ctx).Val(), time.Minute)
}

func TestPendingEntriesAgeBySetTime(t *testing.T) {
	m, rdb := start(t)
	m.SetTime(past)
	got(m.XAdd("s", "1-1", []string{"f", "v"})).is(t, "1-1")
	require.NoError(t, rdb.XGroupCreate(ctx, "s", "g", "0").Err())
	require.NoError(t, rdb.XReadGroup(ctx, &redis.XReadGroupArgs{Group: "g", Consumer: "c", Streams: []string{"s", ">"}}).Err())
	m.FastForward(time.Hour)
	m.SetTime(past.Add(time.Minute))
	got(rdb.XPendingExt(ctx, &redis.XPendingExtArgs{Stream: "s", Group: "g", Start: "-", End: "+", Count: 1}).Result()).
		is(t, []redis.XPendingExt{{ID: "1-1", Consumer: "c", Idle: time.Minute, RetryCount: 1}})
}

func TestClockTTLFollowsSetTimeForward(t *testing.T) {
	m := miniredis.RunT(t)
	m.SetTime(past)
	m.ClockTTL(true)
	require.NoError(t, m.Set("k", "v"))
	m.SetTTL("k", time.Minute)
	m.SetTime(past.Add(10 * time.Second))
	assert.Equal(t, 50*time.Second, m.TTL("k"))
	m.SetTime(past)
	assert.Equal(t, 50*time.Second, m.TTL("k"))
	m.ClockTTL(false)
	m.SetTime(past.Add(time.Hour))
	assert.Equal(t, 50*time.Second, m.TTL("k"))
}

func TestTTLsStandStillInRealTimeUntilClockTTL(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := miniredis.NewMiniRedis()
		defer m.Close()
		require.NoError(t, m.Set("k", "v"))
		m.SetTTL("k", time.Minute)
		time.Sleep(time.Hour)
		assert.Equal(t, time.Minute, m.TTL("k"))
		m.ClockTTL(true)
		time.Sleep(time.Second)
		assert.Equal(t, 59*time.Second, m.TTL("k"))
		time.Sleep(time.Minute)
		assert.False(t, m.Exists("k"))
	})
}
