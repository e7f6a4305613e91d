package sellbytest_test

import (
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"

	"github.com/sellby-dev/sellby/server/sellbytest"
)

func TestSynctestMovesTheClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const month = 30 * 24 * time.Hour
		srv := sellbytest.Start(t)
		rdb := connect(t, &redis.Options{Dialer: srv.Dial})

		rdb.Set(ctx, "trial", "on", month)
		time.Sleep(month - time.Second) // instant in a bubble
		srv.AssertTTL(t, "trial", time.Second)
		assert.ErrorIs(t, rdb.BLPop(ctx, time.Second, "jobs").Err(), redis.Nil)
		srv.AssertExpired(t, "trial")
	})
}

func TestSynctestTakesLongPipelinesAndIdleSubscribers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rdb := connect(t, &redis.Options{Dialer: sellbytest.Start(t).Dial})
		idle := rdb.Subscribe(ctx, "news")
		defer idle.Close()
		synctest.Wait()

		pipeline := rdb.Pipeline()
		for i := range 10_000 {
			pipeline.Publish(ctx, "news", fmt.Sprintf("%100d", i))
		}
		replies, err := pipeline.Exec(ctx)
		assert.NoError(t, err)
		assert.EqualValues(t, 1, replies[9_999].(*redis.IntCmd).Val())
	})
}

func TestFaultDelaysOnlyItsCommand(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		srv := sellbytest.Start(t)
		rdb := connect(t, &redis.Options{Dialer: srv.Dial})
		srv.AddFault(sellbytest.Fault{Key: "slow", Delay: time.Second})

		began := time.Now()
		var slow sync.WaitGroup
		slow.Go(func() { rdb.Incr(ctx, "slow") })
		synctest.Wait()
		assert.NoError(t, rdb.Incr(ctx, "fast").Err())
		assert.Zero(t, time.Since(began))
		srv.AssertMissing(t, "slow")
		slow.Wait()
		assert.Equal(t, time.Second, time.Since(began))
		srv.AssertValue(t, "slow", "1")
	})
}
