package sellbytest_test

import (
	"bytes"
	"fmt"
	"io"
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

// The first version of sellby that could save wrote first.rdb, and every later one must load it whole. Never write it again.
func TestTheFirstFileLoadsWhole(t *testing.T) {
	t.Parallel()
	srv := sellbytest.Start(t, sellbytest.Load("testdata/first.rdb"), sellbytest.Frozen())
	assert.Equal(t, time.UnixMilli(1_800_000_090_123), srv.Now())
	rdb := connect(t, &redis.Options{Dialer: srv.Dial, Protocol: 2})
	for _, c := range []struct {
		command []any
		want    string
	}{
		{[]any{"DBSIZE"}, "8"},
		{[]any{"OBJECT", "IDLETIME", "number"}, "90"},
		{[]any{"MGET", "text", "number"}, "[caf\xc3\xa9\x00\xff -70000]"},
		{[]any{"PTTL", "text"}, "3510000"},
		{[]any{"LRANGE", "list", 0, -1}, "[a 7 ]"},
		{[]any{"SMEMBERS", "set"}, "[a b]"},
		{[]any{"ZRANGE", "zset", 0, -1, "WITHSCORES"}, "[b -inf a 1.5]"},
		{[]any{"HGETALL", "hash"}, "[name ada]"},
		{[]any{"HGETALL", "login"}, "[otp 7731 name ada]"},
		{[]any{"HPTTL", "login", "FIELDS", 2, "otp", "name"}, "[510000 -1]"},
		{[]any{"XRANGE", "stream", "-", "+"}, "[[1-1 [a b]] [3-0 [x 1 y 2]] [1800000000123-0 [a c]]]"},
		{[]any{"XINFO", "GROUPS", "stream"}, "[[name g consumers 1 pending 2 last-delivered-id 3-0 entries-read 3 lag 1]]"},
		{[]any{"XPENDING", "stream", "g", "-", "+", 9}, "[[1-1 c 90000 1] [3-0  -1 1]]"},
		{[]any{"XADD", "stream", "IDMP", "producer", "message", "*", "a", "c"}, "1800000000123-0"},
		{[]any{"FCALL", "answer", 0}, "42"},
	} {
		reply, err := rdb.Do(ctx, c.command...).Result()
		require.NoError(t, err, c.command)
		assert.Equal(t, c.want, fmt.Sprint(reply), c.command)
	}
	assert.Equal(t, []string{"other"}, srv.DB(15).Keys("*"))
}

func TestLoadKeepsATimeThatIsGiven(t *testing.T) {
	t.Parallel()
	later := time.UnixMilli(1_900_000_000_000)
	srv := sellbytest.Start(t, sellbytest.Load("testdata/first.rdb"), sellbytest.FrozenAt(later))
	assert.Equal(t, later, srv.Now())
	assert.Equal(t, 1, srv.Exists("text", "number"))

	_, err := sellbytest.New(sellbytest.Load("snapshot.go"))
	assert.ErrorContains(t, err, "cannot load snapshot.go: at byte 0: not an RDB file")
}

func TestRollbackBringsBackTheDataAndTheTime(t *testing.T) {
	t.Parallel()
	srv := sellbytest.Start(t, sellbytest.Load("testdata/first.rdb"), sellbytest.Frozen())
	rdb := connect(t, &redis.Options{Dialer: srv.Dial, MaxRetries: -1})
	id, data, now := rdb.ClientID(ctx).Val(), srv.Dump(), srv.Now()
	snapshot := srv.Snapshot()
	for _, jump := range []time.Duration{time.Hour, -time.Hour, 0} {
		srv.SetTime(now.Add(jump))
		require.NoError(t, rdb.Set(ctx, "extra", "v", 0).Err())
		require.NoError(t, rdb.LPop(ctx, "list").Err())
		require.NoError(t, rdb.FunctionFlush(ctx).Err())
		srv.Rollback(snapshot)
		assert.Equal(t, data, srv.Dump())
		assert.Equal(t, now, srv.Now())
		assert.EqualValues(t, 42, rdb.FCall(ctx, "answer", nil).Val())
		assert.Equal(t, id, rdb.ClientID(ctx).Val())
	}
}

func TestRollbackReachesWatchesCachesAndWaiters(t *testing.T) {
	t.Parallel()
	srv := sellbytest.Start(t, sellbytest.Load("testdata/first.rdb"))
	rdb := connect(t, &redis.Options{Dialer: srv.Dial, Protocol: 2})
	snapshot := srv.Snapshot()

	srv.FlushAll()
	err := rdb.Watch(ctx, func(tx *redis.Tx) error {
		srv.Rollback(snapshot)
		_, err := tx.TxPipelined(ctx, func(p redis.Pipeliner) error { return p.Ping(ctx).Err() })
		return err
	}, "text")
	assert.ErrorIs(t, err, redis.TxFailedErr)

	srv.FlushAll()
	conn, err := srv.Dial(ctx, "", "")
	require.NoError(t, err)
	defer conn.Close()
	fmt.Fprint(conn, "HELLO 3\r\nCLIENT TRACKING on\r\nGET text\r\nBLPOP list 0\r\nQUIT\r\n")
	require.Eventually(t, func() bool { return strings.Contains(rdb.Info(ctx).Val(), "blocked_clients:1") }, time.Minute, time.Millisecond)
	srv.Rollback(snapshot)
	replies, err := io.ReadAll(conn)
	require.NoError(t, err)
	assert.Contains(t, string(replies), "invalidate\r\n_\r\n")
	assert.Contains(t, string(replies), "list\r\n$1\r\na\r\n")
}

// send writes commands on a new connection, and returns a function that gives all their replies so far.
func send(t *testing.T, srv *sellbytest.Server, commands string) (replies func() string) {
	conn, err := srv.Dial(ctx, "", "")
	require.NoError(t, err)
	t.Cleanup(func() { conn.Close() })
	fmt.Fprint(conn, commands)
	var received bytes.Buffer
	return func() string {
		require.NoError(t, conn.SetReadDeadline(time.Now().Add(time.Millisecond))) // on the bubble's clock
		_, _ = received.ReadFrom(conn)                                             // which ends with the deadline
		return received.String()
	}
}

func TestTimeoutsAndPausesKeepWhatIsLeftOfThemThroughARollback(t *testing.T) {
	for _, jump := range []time.Duration{6 * time.Hour, -6 * time.Hour} {
		synctest.Test(t, func(t *testing.T) {
			srv := sellbytest.Start(t, sellbytest.Frozen())
			require.NoError(t, srv.Set("k", "old", engine.NoExpiry))
			snapshot := srv.Snapshot()
			srv.SetTime(srv.Now().Add(jump))
			require.NoError(t, srv.Set("k", "new", engine.NoExpiry))
			blocked := send(t, srv, "BLPOP jobs 2\r\n")
			paused := send(t, srv, "HELLO 3\r\nCLIENT TRACKING on\r\nGET k\r\nCLIENT PAUSE 3000 WRITE\r\nGETDEL k\r\n")
			require.Contains(t, paused(), "new")
			srv.Advance(time.Second)

			srv.Rollback(snapshot)
			assert.Equal(t, "+OK\r\n", send(t, srv, "CLIENT PAUSE 1 WRITE\r\n")())
			assert.NotRegexp(t, "(age|idle)=-", send(t, srv, "CLIENT LIST\r\n")())
			assert.Contains(t, paused(), "invalidate")
			srv.Advance(999 * time.Millisecond)
			assert.Empty(t, blocked())
			srv.Advance(time.Millisecond)
			assert.Equal(t, "*-1\r\n", blocked())
			srv.Advance(999 * time.Millisecond)
			assert.NotContains(t, paused(), "old")
			srv.Advance(time.Millisecond)
			assert.Contains(t, paused(), "old")
		})
	}
}

func TestFrozenTTLsStayAsTheyAreThroughFilesAndPayloads(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		srv := sellbytest.Start(t, sellbytest.Load("testdata/first.rdb"), sellbytest.FrozenTTLs())
		rdb := connect(t, &redis.Options{Dialer: srv.Dial})
		var snapshot sellbytest.Snapshot
		for i, step := range []func(){
			func() { snapshot = srv.Snapshot() },
			func() { require.NoError(t, rdb.Do(ctx, "DEBUG", "RELOAD").Err()) },
			func() { srv.Advance(time.Hour); srv.Rollback(snapshot) },
			func() { require.NoError(t, rdb.RestoreReplace(ctx, "login", 0, rdb.Dump(ctx, "login").Val()).Err()) },
			srv.Reset,
		} {
			time.Sleep(2 * time.Hour) // on the bubble's clock
			step()
			assert.Equal(t, 3510*time.Second, rdb.PTTL(ctx, "text").Val(), i)
			assert.Equal(t, []int64{510_000}, rdb.HPTTL(ctx, "login", "otp").Val(), i)
		}
	})
}

func TestAPersonaRestoresThePayloadsOfItsOwnFormatAndOlderOnes(t *testing.T) {
	t.Parallel()
	formats := map[string]byte{"6.2": 9, "7.0": 10, "7.2": 11, "7.4": 12, "8.0": 12, "8.8": 14}
	start := func(version string) *redis.Client {
		srv := sellbytest.Start(t, sellbytest.Load("testdata/first.rdb"), sellbytest.Frozen(), sellbytest.RedisVersion(version))
		return connect(t, &redis.Options{Dialer: srv.Dial})
	}
	for from, format := range formats {
		source := start(from)
		for to, newest := range formats {
			target := start(to)
			// The last two hold what came with the versions 12 and 14, and are dumped in 14 where they do not fit.
			for key, needs := range map[string]byte{"text": 9, "list": 9, "set": 9, "zset": 9, "hash": 9, "login": 12, "stream": 14} {
				payload, written := source.Dump(ctx, key).Val(), format
				if needs > format {
					written = 14
				}
				require.Equal(t, written, payload[len(payload)-10], "%s in %s", key, from)
				err := target.Restore(ctx, "copy of "+key, 0, payload).Err()
				if written > newest {
					assert.EqualError(t, err, "ERR DUMP payload version or checksum are wrong")
				} else {
					assert.Equal(t, target.Dump(ctx, key).Val(), target.Dump(ctx, "copy of "+key).Val(), "%s from %s to %s: %v", key, from, to, err)
				}
			}
		}
	}
}

func BenchmarkRollback(b *testing.B) {
	srv := sellbytest.Start(b, sellbytest.Frozen())
	for i := range 1000 {
		require.NoError(b, srv.Set(fmt.Sprintf("key:%012d", i), fmt.Sprintf("value:%026d", i), engine.In(time.Hour)))
	}
	snapshot := srv.Snapshot()
	b.ReportAllocs()
	for b.Loop() {
		srv.Rollback(snapshot)
	}
}
