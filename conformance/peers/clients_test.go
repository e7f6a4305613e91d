package peers

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"testing"
	"time"

	redigo "github.com/gomodule/redigo/redis"
	"github.com/redis/go-redis/v9"
	"github.com/redis/rueidis"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/server/sellbytest"
)

func (tg target) goRedis(t *testing.T) *redis.Client {
	rdb := redis.NewClient(&redis.Options{Addr: tg.addr, Dialer: tg.dial})
	t.Cleanup(func() { rdb.Close() })
	return rdb
}

func (tg target) rueidisOption() rueidis.ClientOption {
	option := rueidis.ClientOption{InitAddress: []string{tg.addr}}
	if tg.dial != nil {
		option.DialCtxFn = func(ctx context.Context, addr string, _ *net.Dialer, _ *tls.Config) (net.Conn, error) {
			return tg.dial(ctx, "tcp", addr)
		}
	}
	return option
}

func TestGoRedis(t *testing.T) {
	everywhere(t, func(t *testing.T, tg target) {
		ctx, rdb := t.Context(), tg.goRedis(t)
		require.NoError(t, rdb.ConfigSet(ctx, "notify-keyspace-events", "Ex").Err())
		expired := rdb.Subscribe(ctx, "__keyevent@0__:expired")
		defer expired.Close()
		_, err := expired.Receive(ctx)
		require.NoError(t, err)
		_, err = rdb.TxPipelined(ctx, func(p redis.Pipeliner) error {
			p.Set(ctx, "code", "1234", time.Minute)
			p.HSet(ctx, "session", "token", "t", "theme", "dark")
			p.HExpire(ctx, "session", time.Minute, "token", "theme")
			return nil
		})
		require.NoError(t, err)

		tg.advance(45 * time.Second)
		assert.Equal(t, 15*time.Second, rdb.PTTL(ctx, "code").Val())
		renew := &redis.HGetEXOptions{ExpirationType: redis.HGetEXExpirationEX, ExpirationVal: 60}
		assert.Equal(t, []string{"t"}, rdb.HGetEXWithArgs(ctx, "session", renew, "token").Val())

		tg.advance(16 * time.Second)
		message, err := expired.ReceiveTimeout(ctx, 10*time.Second)
		require.NoError(t, err)
		assert.Equal(t, &redis.Message{Channel: "__keyevent@0__:expired", Payload: "code"}, message)
		assert.Equal(t, map[string]string{"token": "t"}, rdb.HGetAll(ctx, "session").Val())
	})
}

func TestGoRedisCluster(t *testing.T) {
	inCluster(t, func(t *testing.T, tg target) {
		ctx, rdb := t.Context(), redis.NewClusterClient(&redis.ClusterOptions{Addrs: []string{tg.addr}, Dialer: tg.dial})
		defer rdb.Close()
		require.NoError(t, rdb.Set(ctx, "{user}:code", "1234", time.Minute).Err())
		require.NoError(t, rdb.Set(ctx, "{user}:name", "n", 0).Err())
		assert.Equal(t, int64(2), rdb.Exists(ctx, "{user}:code", "{user}:name").Val())
		assert.ErrorContains(t, rdb.Rename(ctx, "{user}:code", "elsewhere").Err(), "CROSSSLOT")
		tg.advance(61 * time.Second)
		assert.Equal(t, int64(1), rdb.Exists(ctx, "{user}:code", "{user}:name").Val())
	})
}

func inCluster(t *testing.T, test func(*testing.T, target)) {
	t.Run("Redis", func(t *testing.T) { test(t, redisCluster(t)) })
	onSellby(t, test, sellbytest.Cluster())
}

func TestGoRedisClientSideCache(t *testing.T) {
	everywhere(t, func(t *testing.T, tg target) {
		ctx := t.Context()
		rdb := redis.NewClient(&redis.Options{Addr: tg.addr, Dialer: tg.dial, ClientSideCacheConfig: &redis.ClientSideCacheConfig{}})
		defer rdb.Close()
		require.NoError(t, rdb.Set(ctx, "price", "7", time.Hour).Err())
		eventually(t, func() bool { return rdb.Get(ctx, "price").Val() == "7" && rdb.CSCStats().Hits > 0 })
		tg.advance(2 * time.Hour)
		eventually(t, func() bool { return errors.Is(rdb.Get(ctx, "price").Err(), redis.Nil) })
	})
}

// rueidisCache has an hour left on the client's clock when the server's expiry must end it.
func rueidisCache(t *testing.T, tg target, mode rueidis.ClientMode) {
	ctx := t.Context()
	c, err := rueidis.NewClient(tg.rueidisOption())
	require.NoError(t, err)
	defer c.Close()
	assert.Equal(t, mode, c.Mode())
	require.NoError(t, c.Do(ctx, c.B().Set().Key("price").Value("7").Ex(time.Hour).Build()).Error())
	get := func() rueidis.RedisResult { return c.DoCache(ctx, c.B().Get().Key("price").Cache(), 24*time.Hour) }
	require.NoError(t, get().Error())
	cached := get()
	assert.True(t, cached.IsCacheHit())
	assert.InDelta(t, 3600, cached.CacheTTL(), 60)
	tg.advance(2 * time.Hour)
	eventually(t, func() bool { return rueidis.IsRedisNil(get().Error()) })
}

func TestRueidis(t *testing.T) {
	everywhere(t, func(t *testing.T, tg target) { rueidisCache(t, tg, rueidis.ClientModeStandalone) })
}

func TestRueidisCluster(t *testing.T) {
	inCluster(t, func(t *testing.T, tg target) { rueidisCache(t, tg, rueidis.ClientModeCluster) })
}

func TestRedigo(t *testing.T) {
	everywhere(t, func(t *testing.T, tg target) {
		c, err := redigo.Dial("tcp", tg.addr, redigo.DialContextFunc(tg.dial))
		require.NoError(t, err)
		defer c.Close()
		hit := func() []int {
			require.NoError(t, errors.Join(c.Send("MULTI"), c.Send("INCR", "hits"), c.Send("PEXPIRE", "hits", 100, "NX"), c.Send("PTTL", "hits")))
			replies, err := redigo.Ints(c.Do("EXEC"))
			require.NoError(t, err)
			return replies
		}
		assert.Equal(t, []int{1, 1, 100}, hit())
		tg.advance(60 * time.Millisecond)
		assert.Equal(t, []int{2, 0, 40}, hit())
		tg.advance(41 * time.Millisecond)
		assert.Equal(t, []int{1, 1, 100}, hit())
	})
}
