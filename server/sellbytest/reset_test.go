package sellbytest_test

import (
	"fmt"
	"io"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/sellbytest"
)

func TestResetKeepsClientsAndNothingElse(t *testing.T) {
	t.Parallel()
	srv := sellbytest.Start(t, sellbytest.Password("first"))
	rdb := connect(t, &redis.Options{Dialer: srv.Dial, Password: "first", MaxRetries: -1})
	blocked, popped := connect(t, &redis.Options{Dialer: srv.Dial, Password: "first"}), make(chan error)
	id := rdb.ClientID(ctx).Val()
	go func() { popped <- blocked.Do(ctx, "XREAD", "BLOCK", 0, "STREAMS", "s", "$").Err() }()
	srv.AwaitBlocked(t, 1)
	require.NoError(t, srv.DB(3).Set("k", "v", engine.NoExpiry))
	sha := rdb.ScriptLoad(ctx, "return 1").Val()
	require.NoError(t, rdb.FunctionLoad(ctx, "#!lua name=l\nredis.register_function('f', function() end)").Err())
	require.NoError(t, rdb.ConfigSet(ctx, "maxclients", "7").Err())
	srv.SetPassword("", "second")
	srv.SetPassword("ann", "hers")
	srv.SetReplica(true)
	srv.AddFault(sellbytest.Fault{Error: "down"})

	srv.Reset()
	assert.ErrorIs(t, <-popped, redis.Nil)
	assert.Empty(t, srv.Commands())
	assert.Equal(t, id, rdb.ClientID(ctx).Val())
	srv.DB(3).AssertMissing(t, "k")
	assert.Equal(t, engine.CauseUnknown, srv.DB(3).Why("k").Cause)
	assert.Equal(t, []bool{false}, rdb.ScriptExists(ctx, sha).Val())
	assert.ErrorContains(t, rdb.FCall(ctx, "f", nil).Err(), "not found")
	assert.Equal(t, "10000", rdb.ConfigGet(ctx, "maxclients").Val()["maxclients"])
	assert.NoError(t, rdb.Set(ctx, "k", "v", 0).Err())
	assert.ErrorContains(t, rdb.Do(ctx, "AUTH", "ann", "hers").Err(), "WRONGPASS")
	assert.NoError(t, rdb.Do(ctx, "AUTH", "first").Err())

	addr := srv.Addr()
	srv.Stop()
	srv.Reset()
	assert.NoError(t, connect(t, &redis.Options{Addr: addr, Password: "first"}).Ping(ctx).Err())
}

func TestResetBringsBackTheClock(t *testing.T) {
	t.Parallel()
	start := time.Unix(1e9, 0)
	running, frozen := sellbytest.Start(t), sellbytest.Start(t, sellbytest.FrozenAt(start))
	split := sellbytest.Start(t, sellbytest.FrozenTTLs())
	for _, srv := range []*sellbytest.Server{running, frozen, split} {
		srv.Advance(time.Hour)
		srv.SetTime(time.Unix(4e9, 0))
		srv.Freeze()
		srv.Reset()
	}
	assert.Equal(t, start, frozen.Now())
	for _, srv := range []*sellbytest.Server{running, split} {
		assert.WithinDuration(t, time.Now(), srv.Now(), time.Minute)
		assert.False(t, srv.Engine().Frozen())
		assert.Equal(t, srv == split, srv.Engine().TTLsFrozen())
	}
}

func TestResetInvalidatesCachesAndWatches(t *testing.T) {
	t.Parallel()
	srv := sellbytest.Start(t)
	conn, err := srv.Dial(ctx, "", "")
	require.NoError(t, err)
	defer conn.Close()
	fmt.Fprint(conn, "HELLO 3\r\nSET k v\r\nCLIENT TRACKING on\r\nGET k\r\nWATCH k\r\nBLPOP q 0\r\nMULTI\r\nSET k stale\r\nEXEC\r\nQUIT\r\n")
	srv.AwaitBlocked(t, 1)
	srv.Reset()
	replies, err := io.ReadAll(conn)
	require.NoError(t, err)
	assert.Contains(t, string(replies), "invalidate\r\n_\r\n")
	srv.AssertMissing(t, "k")
}
