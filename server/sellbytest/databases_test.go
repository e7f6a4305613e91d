package sellbytest_test

import (
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/sellbytest"
)

func TestTheNumberOfDatabasesCanBeSet(t *testing.T) {
	for _, sweep := range []engine.Sweep{engine.SweepSampled, engine.SweepRedis} {
		srv := sellbytest.Start(t, sellbytest.Config("databases", "300"), sellbytest.Frozen(), sellbytest.Sweep(sweep))
		last := redis.NewClient(&redis.Options{Dialer: srv.Dial, DB: 299})
		defer last.Close()
		ctx := t.Context()
		require.NoError(t, last.Set(ctx, "k", "v", time.Minute).Err())
		assert.Equal(t, "300", last.ConfigGet(ctx, "databases").Val()["databases"])
		assert.ErrorContains(t, last.Do(ctx, "SELECT", 300).Err(), "out of range")
		assert.ErrorContains(t, last.Move(ctx, "k", 300).Err(), "out of range")
		require.NoError(t, last.Do(ctx, "SWAPDB", 298, 299).Err())

		srv.Rollback(srv.Snapshot())
		assert.Contains(t, last.Info(ctx, "keyspace").Val(), "db298:keys=1,")
		srv.Advance(time.Hour)
		assert.NotContains(t, last.Info(ctx, "keyspace").Val(), "db298")
		assert.True(t, srv.DB(298).AssertExpired(t, "k"))
	}
}

func TestSettingsThatTheFixtureCannotHonour(t *testing.T) {
	_, err := sellbytest.New(sellbytest.Config("databases", "0"))
	assert.ErrorContains(t, err, "between 1 and 1024")
	_, err = sellbytest.New(sellbytest.Config("port", "7000"))
	assert.ErrorContains(t, err, "only with sellby serve")
}
