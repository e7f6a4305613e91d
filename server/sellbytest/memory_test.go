package sellbytest_test

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/server/sellbytest"
)

func TestALockIsEvictedUnderPressure(t *testing.T) {
	srv := sellbytest.Start(t, sellbytest.Frozen(), sellbytest.Config("maxmemory", "1mb"), sellbytest.Config("MaxMemory-Policy", "volatile-LRU"))
	client := redis.NewClient(&redis.Options{Dialer: srv.Dial})
	t.Cleanup(func() { _ = client.Close() })
	require.NoError(t, client.Set(t.Context(), "lock", "mine", time.Minute).Err())
	for i := range 20 {
		require.NoError(t, client.Set(t.Context(), strconv.Itoa(i), strings.Repeat("x", 100_000), time.Hour).Err())
	}
	srv.AssertEvicted(t, "lock")
	assert.Contains(t, srv.Why("lock").String(), "under volatile-lru, with 1m0s of its TTL left")
	assert.Contains(t, client.Info(t.Context(), "memory").Val(), "maxmemory_human:1.00M\r\n")
}

func TestAChosenKeyIsEvictedWithNoFiller(t *testing.T) {
	srv := sellbytest.Start(t)
	for _, key := range []string{"evicted", "deleted"} {
		_, err := srv.IncrBy(key, 1)
		require.NoError(t, err)
	}
	assert.Equal(t, 1, srv.Evict("evicted", "missing"))
	srv.Del("deleted")
	srv.AssertEvicted(t, "evicted")
	assert.False(t, srv.AssertEvicted(new(testing.T), "deleted"))
}

func TestABadSettingIsRefusedByName(t *testing.T) {
	_, err := sellbytest.New(sellbytest.Config("maxmemory", "plenty"))
	assert.ErrorContains(t, err, "maxmemory")
}
