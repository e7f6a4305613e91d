package sellbytest_test

import (
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/sellbytest"
)

func mustDo(t *testing.T, db sellbytest.DB, words ...string) sellbytest.Reply {
	t.Helper()
	reply, err := db.Do(words...)
	require.NoError(t, err)
	return reply
}

func TestDoRunsAnyCommandUnseen(t *testing.T) {
	t.Parallel()
	srv := sellbytest.Start(t, sellbytest.Frozen(), sellbytest.Password("secret"))
	srv.AddFault(sellbytest.Fault{Error: "down"})
	db := srv.DB(2)
	assert.Equal(t, "2", mustDo(t, db, "rpush", "l", "a", "b").Text)
	assert.Equal(t, "b", mustDo(t, db, "LRANGE", "l", "0", "-1").Items[1].Text)
	assert.Equal(t, "a", mustDo(t, db, "EVAL", "return redis.call('lpop', 'l')", "0").Text)
	assert.True(t, mustDo(t, db, "BRPOP", "missing", "0").IsNull())
	for _, words := range [][]string{{"MULTI"}, {"SUBSCRIBE", "c"}, {"CLIENT", "INFO"}, {"QUIT"}, {"SELLBY", "ADVANCE", "1s"}} {
		mustDo(t, db, words...)
	}
	assert.Equal(t, "0", mustDo(t, db, "PUBLISH", "c", "nobody is left").Text)
	assert.Contains(t, mustDo(t, db, "INFO", "stats").Text, "total_commands_processed:0\r")
	assert.Empty(t, srv.Commands())
	db.AssertExists(t, "l")
	srv.AssertMissing(t, "l")

	_, err := db.Do("GET", "l")
	assert.ErrorIs(t, err, engine.ErrWrongType)
	_, err = db.Do("NOPE")
	assert.ErrorContains(t, err, "unknown command")
	_, err = db.Do()
	assert.ErrorContains(t, err, "needs a name")
	srv.Stop()
	_, err = db.Do("PING")
	assert.ErrorIs(t, err, net.ErrClosed)
}

func TestLocalKeepsTheStateOfAConnection(t *testing.T) {
	t.Parallel()
	srv := sellbytest.Start(t)
	client := srv.Local(nil)
	defer client.Close()
	for _, words := range [][]string{{"MULTI"}, {"SET", "k", "v"}, {"EXEC"}, {"BLPOP", "missing", "0"}, {"PING"}} {
		_, err := client.Do(words...)
		require.NoError(t, err)
	}
	srv.AssertValue(t, "k", "v")
}

func (s *spy) Fatalf(format string, args ...any) { s.Errorf(format, args...) }

func TestAwaitBlocked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		srv := sellbytest.Start(t, sellbytest.Frozen())
		rdb := connect(t, &redis.Options{Dialer: srv.Dial})
		popped := make(chan error)
		for range 2 {
			go func() { popped <- rdb.BRPop(ctx, time.Hour, "q").Err() }()
		}
		srv.AwaitBlocked(t, 2)
		s := &spy{TB: t}
		srv.AwaitBlocked(s, 3)
		assert.Equal(t, "sellbytest: waited 10s for 3 blocked clients, but there are 2", s.failure)

		assert.Equal(t, "1", mustDo(t, srv.DB(0), "RPUSH", "q", "v").Text)
		assert.NoError(t, <-popped)
		srv.Advance(time.Hour)
		assert.ErrorIs(t, <-popped, redis.Nil)
	})
}

func TestOwnTLSOnAChosenAddress(t *testing.T) {
	t.Parallel()
	web := httptest.NewTLSServer(nil) // for its certificate
	defer web.Close()
	srv := sellbytest.Start(t, sellbytest.TLSWith(&tls.Config{Certificates: web.TLS.Certificates}))
	assert.Error(t, srv.Listen(web.Listener.Addr().String(), nil))
	require.NoError(t, srv.Listen("127.0.0.1:0", nil))
	assert.ErrorContains(t, srv.Listen("127.0.0.1:0", nil), "already listens")
	trust := web.Client().Transport.(*http.Transport).TLSClientConfig
	assert.NoError(t, connect(t, &redis.Options{Addr: net.JoinHostPort(srv.Host(), srv.Port()), TLSConfig: trust}).Ping(ctx).Err())
}

type failures struct {
	testing.TB
	all []string
}

func (f *failures) Errorf(format string, args ...any) {
	f.all = append(f.all, fmt.Sprintf(format, args...))
}

func TestAssertAllExpire(t *testing.T) {
	t.Parallel()
	srv := sellbytest.Start(t, sellbytest.Frozen())
	rdb := connect(t, &redis.Options{Dialer: srv.Dial})
	rdb.Set(ctx, "other", "v", 0)
	rdb.Set(ctx, "session:a", "v", time.Minute)
	rdb.HSet(ctx, "session:b", "f", "v")
	rdb.HExpire(ctx, "session:b", time.Minute, "f")
	assert.True(t, srv.AssertAllExpire(t, "session:*"))

	rdb.Set(ctx, "session:a", "w", 0)
	rdb.HSet(ctx, "session:b", "g", "v")
	srv.Advance(time.Second)
	failed := &failures{TB: t}
	assert.False(t, srv.AssertAllExpire(failed, "session:*"))
	assert.False(t, srv.AssertAllExpire(failed, "typo:*"))
	assert.Equal(t, []string{
		`key "session:a" should expire, but it holds a string with no TTL: TTL cleared 1s ago by SET from client 1; its TTL was set by SET from client 1`,
		`key "session:b" should expire, but it holds a hash with no TTL`,
		`the keys that match "typo:*" should expire, but there are none`,
	}, failed.all)
}

func TestALocalClientDoesNotTakeAnInvalidationForAReply(t *testing.T) {
	t.Parallel()
	srv := sellbytest.Start(t)
	local := srv.Local(nil)
	defer local.Close()
	for _, words := range [][]string{{"HELLO", "3"}, {"CLIENT", "TRACKING", "ON"}, {"GET", "k"}} {
		_, err := local.Do(words...)
		require.NoError(t, err)
	}
	_, err := srv.Do("SET", "k", "v")
	require.NoError(t, err)
	reply, err := local.Do("GET", "k")
	require.NoError(t, err)
	assert.Equal(t, "v", reply.Text)
}
