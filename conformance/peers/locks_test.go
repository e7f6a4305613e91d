package peers

import (
	"testing"
	"time"

	"github.com/bsm/redislock"
	"github.com/go-redis/redis_rate/v10"
	"github.com/go-redsync/redsync/v4"
	"github.com/go-redsync/redsync/v4/redis/goredis/v9"
	"github.com/redis/rueidis/rueidislock"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRedsync(t *testing.T) {
	everywhere(t, func(t *testing.T, tg target) {
		locks := redsync.New(goredis.NewPool(tg.goRedis(t)))
		holder, rival := locks.NewMutex("job"), locks.NewMutex("job") // each for 8 s
		require.NoError(t, holder.Lock())
		tg.advance(7 * time.Second)
		_, err := holder.Extend()
		require.NoError(t, err)

		tg.advance(7 * time.Second)
		var taken *redsync.ErrTaken
		assert.ErrorAs(t, rival.TryLock(), &taken)
		tg.advance(2 * time.Second)
		require.NoError(t, rival.Lock())
		released, _ := holder.Unlock()
		assert.False(t, released)
		released, _ = rival.Unlock()
		assert.True(t, released)
	})
}

func TestRedislock(t *testing.T) {
	everywhere(t, func(t *testing.T, tg target) {
		ctx, locks := t.Context(), redislock.New(tg.goRedis(t))
		lock, err := locks.Obtain(ctx, "job", time.Minute, nil)
		require.NoError(t, err)
		_, err = locks.Obtain(ctx, "job", time.Minute, nil)
		assert.ErrorIs(t, err, redislock.ErrNotObtained)

		require.NoError(t, lock.Refresh(ctx, time.Hour, nil))
		tg.advance(40 * time.Minute)
		left, err := lock.TTL(ctx)
		require.NoError(t, err)
		assert.Equal(t, 20*time.Minute, left)

		tg.advance(21 * time.Minute)
		assert.ErrorIs(t, lock.Release(ctx), redislock.ErrLockNotHeld)
		_, err = locks.Obtain(ctx, "job", time.Minute, nil)
		assert.NoError(t, err)
	})
}

func TestRueidislock(t *testing.T) {
	everywhere(t, func(t *testing.T, tg target) {
		locks, err := rueidislock.NewLocker(rueidislock.LockerOption{ClientOption: tg.rueidisOption()})
		require.NoError(t, err)
		defer locks.Close()
		held, release, err := locks.WithContext(t.Context(), "job")
		require.NoError(t, err)
		defer release()
		_, _, err = locks.TryWithContext(t.Context(), "job")
		assert.ErrorIs(t, err, rueidislock.ErrNotLocked)
		require.NoError(t, held.Err())

		tg.advance(time.Hour)
		eventually(t, func() bool { return held.Err() != nil })
	})
}

func TestRedisRate(t *testing.T) {
	everywhere(t, func(t *testing.T, tg target) {
		rdb := tg.goRedis(t)
		allow := func() *redis_rate.Result {
			result, err := redis_rate.NewLimiter(rdb).Allow(t.Context(), "api", redis_rate.PerMinute(2))
			require.NoError(t, err)
			return result
		}
		assert.Equal(t, 1, allow().Allowed)
		tg.advance(time.Second)
		assert.Equal(t, 1, allow().Allowed)
		refused := allow()
		assert.Zero(t, refused.Allowed)
		assert.InDelta(t, 29, refused.RetryAfter.Seconds(), 0.01)

		tg.advance(30 * time.Second)
		assert.Equal(t, 1, allow().Allowed)
		tg.advance(2 * time.Minute)
		assert.Empty(t, rdb.Keys(t.Context(), "*").Val())
	})
}
