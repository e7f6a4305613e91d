package sellbytest_test

import (
	"math"
	"testing"
	"testing/synctest"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/sellbytest"
)

func TestFrozenTTLsLetsAllElseRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		srv := sellbytest.Start(t, sellbytest.FrozenTTLs())
		rdb := connect(t, &redis.Options{Dialer: srv.Dial})
		require.NoError(t, rdb.Set(ctx, "k", "v", time.Hour).Err())
		time.Sleep(2 * time.Hour)
		srv.Advance(time.Minute)
		srv.AssertTTL(t, "k", 59*time.Minute)
		assert.Equal(t, time.Now().UnixMicro(), rdb.Time(ctx).Val().UnixMicro())
		id, err := srv.XAdd("s", engine.XAddOptions{}, engine.Pair{Name: "f"})
		require.NoError(t, err)
		assert.EqualValues(t, time.Now().UnixMilli(), id.Millis)

		began, popped := time.Now(), make(chan error)
		go func() { popped <- rdb.BRPop(ctx, time.Second, "q").Err() }()
		srv.AwaitBlocked(t, 1)
		srv.Advance(time.Minute)
		srv.SetTime(began.Add(24 * time.Hour))
		srv.Freeze()
		assert.ErrorIs(t, <-popped, redis.Nil)
		assert.Equal(t, time.Second, time.Since(began))
		srv.AssertTTL(t, "k", 58*time.Minute)

		go func() { popped <- rdb.BRPop(ctx, time.Second, "q").Err() }()
		srv.AwaitBlocked(t, 1)
		require.NoError(t, rdb.RPush(ctx, "q", "v").Err())
		assert.NoError(t, <-popped)
		time.Sleep(2 * time.Second) // in which a timer that was not cancelled would reply again
		assert.Equal(t, "PONG", rdb.Ping(ctx).Val())
	})
}

func TestFrozenTTLsMeasuresAbsoluteTimesFromTime(t *testing.T) {
	t.Parallel()
	for _, now := range []time.Time{time.Unix(1000, 0), time.Unix(4e9, 0)} {
		srv := sellbytest.Start(t, sellbytest.FrozenTTLs(), sellbytest.Frozen())
		rdb := connect(t, &redis.Options{Dialer: srv.Dial})
		srv.SetTime(now)
		srv.Advance(time.Hour)
		at := now.Unix() + 600
		for _, command := range [][]any{
			{"EXPIREAT", "k", at},
			{"PEXPIREAT", "k", at * 1000},
			{"SET", "k", "v", "EXAT", at},
			{"GETEX", "k", "EXAT", at},
			{"MSETEX", 1, "k", "v", "EXAT", at},
			{"INCREX", "k", "EXAT", at},
		} {
			require.NoError(t, srv.Set("k", "1", engine.NoExpiry))
			require.NoError(t, rdb.Do(ctx, command...).Err())
			srv.AssertTTL(t, "k", 10*time.Minute)
			assert.Equal(t, at, rdb.Do(ctx, "EXPIRETIME", "k").Val(), command)
		}
		for _, command := range [][]any{
			{"HEXPIREAT", "h", at, "FIELDS", 1, "f"},
			{"HGETEX", "h", "EXAT", at, "FIELDS", 1, "f"},
			{"HSETEX", "h", "EXAT", at, "FIELDS", 1, "f", "v"},
		} {
			require.NoError(t, rdb.HSet(ctx, "h", "f", "v").Err())
			require.NoError(t, rdb.Do(ctx, command...).Err())
			srv.AssertFieldTTL(t, "h", "f", 10*time.Minute)
			assert.Equal(t, []int64{at}, rdb.HExpireTime(ctx, "h", "f").Val(), command)
		}
		require.NoError(t, rdb.Do(ctx, "PEXPIREAT", "k", math.MaxInt64-1).Err())
		srv.AssertExists(t, "k")
		require.NoError(t, rdb.Do(ctx, "EXPIREAT", "k", 1).Err())
		srv.AssertMissing(t, "k")
	}
}
