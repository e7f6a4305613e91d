package sellbytest_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/sellbytest"
)

// oneConnection returns a client that neither retries nor gives up.
func oneConnection(t *testing.T, srv *sellbytest.Server) *redis.Conn {
	return connect(t, &redis.Options{Dialer: srv.Dial, MaxRetries: -1, ReadTimeout: -1}).Conn()
}

func TestAUserOfTheOptionsIsHeldToItsRulesAndLogged(t *testing.T) {
	t.Parallel()
	srv := sellbytest.Start(t, sellbytest.ACL("app", "on >secret ~app:* +@all -@dangerous"))
	app := connect(t, &redis.Options{Dialer: srv.Dial, Username: "app", Password: "secret"})
	assert.NoError(t, app.Set(ctx, "app:1", "v", 0).Err())
	for range 2 {
		assert.ErrorContains(t, app.Get(ctx, "other").Err(), "NOPERM")
	}
	assert.ErrorContains(t, app.Eval(ctx, "return redis.call('KEYS', '*')", nil).Err(), "ACL failure in script")

	admin := connect(t, &redis.Options{Dialer: srv.Dial})
	var log []string
	for _, entry := range admin.Do(ctx, "ACL", "LOG").Val().([]any) {
		e := entry.(map[any]any)
		log = append(log, fmt.Sprint(e["count"], " ", e["reason"], " ", e["context"], " ", e["object"], " ", e["username"]))
	}
	assert.Equal(t, []string{"1 command lua keys app", "2 key toplevel other app"}, log)
	assert.Contains(t, admin.Info(ctx).Val(), "acl_access_denied_key:2\r\n")

	_, err := sellbytest.New(sellbytest.ACL("app", "on +gte"))
	assert.ErrorContains(t, err, "+gte")
}

func TestNoPasswordIsShownAnywhere(t *testing.T) {
	t.Parallel()
	srv := sellbytest.Start(t, sellbytest.Config("slowlog-log-slower-than", "0"))
	rdb := connect(t, &redis.Options{Dialer: srv.Dial, Protocol: 2})
	var shown []string
	for _, line := range []string{
		"ACL SETUSER u on >hunter2 +@all", "ACL SETUSER u <hunter22", "ACL SETUSER u (>hunter2)", "ACL DRYRUN u AUTH hunter2", "AUTH u hunter22",
		"HELLO 2 AUTH u hunter22", "ACL LIST", "ACL GETUSER u", "ACL LOG", "SLOWLOG GET -1", "CLIENT LIST", "INFO everything",
	} {
		var words []any
		for word := range strings.FieldsSeq(line) {
			words = append(words, word)
		}
		shown = append(shown, fmt.Sprint(rdb.Do(ctx, words...).Result()))
	}
	assert.Contains(t, shown[9], "SETUSER")
	assert.NotContains(t, fmt.Sprint(shown, srv.Commands()), "hunter")
}

func TestAClientIsDroppedWithItsUserOrItsChannel(t *testing.T) {
	t.Parallel()
	for _, change := range [][]string{{"ACL", "DELUSER", "u"}, {"ACL", "SETUSER", "u", "resetchannels"}} {
		srv := sellbytest.Start(t, sellbytest.ACL("u", "on >p &news +@all"))
		sub := connect(t, &redis.Options{Dialer: srv.Dial, Username: "u", Password: "p"}).Subscribe(ctx, "news")
		_, err := sub.Receive(ctx)
		require.NoError(t, err)
		_, err = srv.Do(change...)
		require.NoError(t, err)
		assert.Zero(t, connect(t, &redis.Options{Dialer: srv.Dial}).Publish(ctx, "news", "m").Val())
	}
}

func TestASleepHoldsEveryoneUpAndIsLogged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		srv := sellbytest.Start(t, sellbytest.Config("latency-monitor-threshold", "100"))
		sleeper, other := connect(t, &redis.Options{Dialer: srv.Dial}), oneConnection(t, srv)
		require.NoError(t, other.Set(ctx, "k", "v", time.Second).Err())
		began := time.Now()
		slept := make(chan error)
		go func() { slept <- sleeper.Do(ctx, "DEBUG", "SLEEP", "2").Err() }()
		synctest.Wait()
		slow := other.SlowLogGet(ctx, -1).Val()
		assert.InDelta(t, 2, time.Since(began).Seconds(), 0.01)
		require.NoError(t, <-slept)
		require.Len(t, slow, 1)
		assert.Equal(t, []string{"DEBUG", "SLEEP", "2"}, slow[0].Args)
		assert.InDelta(t, 2, slow[0].Duration.Seconds(), 0.01)
		assert.Regexp(t, `^\[\[command \d+ 2000 2000\]\]$`, fmt.Sprint(sleeper.Do(ctx, "LATENCY", "LATEST").Val()))
		assert.Contains(t, fmt.Sprint(sleeper.Do(ctx, "LATENCY", "HISTOGRAM", "debug").Val()), "histogram_usec:map[2147483:1]")
		assert.Contains(t, other.Info(ctx, "commandstats").Val(), "cmdstat_debug:calls=1,usec=2000")
	})
}

func TestCommandsAndErrorsAreCounted(t *testing.T) {
	t.Parallel()
	rdb := connect(t, &redis.Options{Dialer: sellbytest.Start(t).Dial})
	require.NoError(t, rdb.ConfigResetStat(ctx).Err())
	rdb.Set(ctx, "k", "v", 0)
	rdb.Incr(ctx, "k")
	rdb.Do(ctx, "INCR")
	rdb.LPop(ctx, "k")
	rdb.Eval(ctx, "return redis.error_reply('MINE text')", nil)
	info := rdb.Info(ctx, "all").Val()
	assert.Regexp(t, `cmdstat_incr:calls=1,usec=\d+,usec_per_call=[\d.]+,rejected_calls=1,failed_calls=1\r`, info)
	assert.Contains(t, info, "errorstat_ERR:count=2\r\nerrorstat_MINE:count=1\r\nerrorstat_WRONGTYPE:count=1\r\n")
	assert.Contains(t, info, "latency_percentiles_usec_set:p50=")
	assert.NotContains(t, rdb.Info(ctx).Val(), "cmdstat_")
}

func TestTimeoutClosesOnlyIdleClients(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		srv := sellbytest.Start(t, sellbytest.Frozen(), sellbytest.Config("timeout", "10"))
		idle, busy, blocked := oneConnection(t, srv), oneConnection(t, srv), oneConnection(t, srv)
		require.NoError(t, idle.Ping(ctx).Err())
		popped := make(chan error)
		go func() { popped <- blocked.BLPop(ctx, 0, "q").Err() }()
		for range 3 {
			time.Sleep(5 * time.Second)
			require.NoError(t, busy.Ping(ctx).Err())
		}
		assert.Error(t, idle.Ping(ctx).Err())
		require.NoError(t, busy.LPush(ctx, "q", 1).Err())
		assert.NoError(t, <-popped)
	})
}

func TestResetOverTheWireReleasesPausedClientsAndSeedsAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		srv := sellbytest.Start(t, sellbytest.Frozen(), sellbytest.Load("testdata/first.rdb"))
		seeded, start := srv.Dump(), srv.Now()
		admin, writer := connect(t, &redis.Options{Dialer: srv.Dial}), oneConnection(t, srv)
		srv.Advance(time.Hour)
		require.NoError(t, srv.Set("added", "v", engine.NoExpiry))
		require.NoError(t, admin.Do(ctx, "ACL", "SETUSER", "added").Err())
		require.NoError(t, admin.Do(ctx, "CLIENT", "PAUSE", 1e6, "WRITE").Err())
		deleted := make(chan int64)
		go func() { deleted <- writer.Del(ctx, "added").Val() }()
		synctest.Wait()
		assert.Contains(t, admin.Info(ctx).Val(), "blocked_clients:1\r\n")

		require.NoError(t, admin.Do(ctx, "SELLBY", "RESET").Err())
		assert.Zero(t, <-deleted)
		assert.Equal(t, seeded, srv.Dump())
		assert.Equal(t, start, srv.Now())
		assert.Equal(t, []any{"default"}, admin.Do(ctx, "ACL", "USERS").Val())
	})
}

func TestKeysAreFoundByTheirSlot(t *testing.T) {
	t.Parallel()
	rdb := connect(t, &redis.Options{Dialer: sellbytest.Start(t, sellbytest.Cluster()).Dial})
	for _, key := range []string{"{a}1", "{a}2", "b"} {
		require.NoError(t, rdb.Set(ctx, key, 1, 0).Err())
	}
	slot := int(rdb.ClusterKeySlot(ctx, "a").Val())
	assert.EqualValues(t, 2, rdb.ClusterCountKeysInSlot(ctx, slot).Val())
	assert.Equal(t, []string{"{a}1"}, rdb.ClusterGetKeysInSlot(ctx, slot, 1).Val())
	assert.ErrorContains(t, rdb.ClusterCountKeysInSlot(ctx, 16384).Err(), "Invalid slot")
}

func TestAnOldPersonaRefusesTheRulesThatCameLater(t *testing.T) {
	t.Parallel()
	old, latest := sellbytest.Start(t, sellbytest.RedisVersion("6.2")), sellbytest.Start(t)
	for _, rule := range []string{"+hexpire", "%R~k", "(+get)", "clearselectors", "-config|get"} {
		_, err := old.Do("ACL", "SETUSER", "u", rule)
		assert.ErrorContains(t, err, "modifier '"+rule+"'")
		_, err = latest.Do("ACL", "SETUSER", "u", rule)
		assert.NoError(t, err)
	}
}

func TestANewUserOfRedis6HasEveryChannelUnlessTheSettingSaysOtherwise(t *testing.T) {
	t.Parallel()
	srv := sellbytest.Start(t, sellbytest.RedisVersion("6.2"), sellbytest.ACL("first", "on nopass +@all"))
	admin := connect(t, &redis.Options{Dialer: srv.Dial})
	require.NoError(t, admin.ConfigSet(ctx, "acl-pubsub-default", "resetchannels").Err())
	require.NoError(t, admin.Do(ctx, "ACL", "SETUSER", "second", "on", "nopass", "+@all").Err())
	publishAs := func(user string) error {
		return connect(t, &redis.Options{Dialer: srv.Dial, Username: user, Password: "any"}).Publish(ctx, "news", "m").Err()
	}
	assert.NoError(t, publishAs("first"))
	assert.ErrorContains(t, publishAs("second"), "NOPERM")
}
