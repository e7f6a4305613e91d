package sellbytest_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/sellbytest"
)

// A spy keeps the last failure in place of failing.
type spy struct {
	testing.TB
	failure string
}

func (s *spy) Errorf(format string, args ...any) { s.failure = fmt.Sprintf(format, args...) }

func TestAssertionsSayWhatHappened(t *testing.T) {
	srv := sellbytest.Start(t, sellbytest.Frozen())
	rdb := connect(t, &redis.Options{Dialer: srv.Dial})
	rdb.Set(ctx, "brief", "v", time.Second)
	rdb.Set(ctx, "long", "v", time.Minute)
	rdb.Set(ctx, "cleared", "v", time.Minute)
	rdb.Set(ctx, "cleared", "w", 0)
	rdb.Set(ctx, "deleted", "v", 0)
	rdb.Del(ctx, "deleted")
	rdb.HSet(ctx, "h", "brief", "v", "long", "v")
	rdb.HExpire(ctx, "h", time.Second, "brief")
	rdb.HExpire(ctx, "h", time.Minute, "long")
	srv.Advance(4 * time.Second)

	s := &spy{TB: t}
	expect := func(held bool, failure string) {
		t.Helper()
		assert.Equal(t, failure, s.failure)
		assert.Equal(t, failure == "", held)
		s.failure = ""
	}
	expect(srv.AssertExists(s, "long"), "")
	expect(srv.AssertExists(s, "brief"), `key "brief" should exist, but it is missing: expired 3s ago; its TTL was set by SET from client 1`)
	expect(srv.AssertMissing(s, "deleted"), "")
	expect(srv.AssertMissing(s, "h"), `key "h" should be missing, but it holds a hash with no TTL`)
	expect(srv.AssertExpired(s, "brief"), "")
	expect(srv.AssertExpired(s, "deleted"), `key "deleted" should have expired, but it is missing: deleted 4s ago by DEL from client 1`)
	expect(srv.AssertExpired(s, "typo"), `key "typo" should have expired, but it is missing, and no removal of it is on record`)
	expect(srv.AssertValue(s, "long", "v"), "")
	expect(srv.AssertValue(s, "long", "w"), `key "long" should hold "w", but it holds "v" and expires in 56s`)
	expect(srv.AssertTTL(s, "long", 56*time.Second), "")
	expect(srv.AssertTTL(s, "cleared", 0), `key "cleared" should expire in 0s, but it holds a string with no TTL: `+
		`TTL cleared 4s ago by SET from client 1; its TTL was set by SET from client 1`)
	expect(srv.AssertTTLBetween(s, "long", time.Minute, time.Hour), `key "long" should expire in 1m0s to 1h0m0s, but it holds a string and expires in 56s`)
	expect(srv.AssertNoTTL(s, "cleared"), "")
	expect(srv.AssertNoTTL(s, "long"), `key "long" should have no TTL, but it holds a string and expires in 56s`)
	expect(srv.AssertFieldExpired(s, "h", "brief"), "")
	expect(srv.AssertFieldExpired(s, "h", "long"), `field "long" of "h" should have expired, but it holds a value and expires in 56s`)
	expect(srv.AssertFieldTTL(s, "h", "long", 56*time.Second), "")
	expect(srv.AssertFieldTTL(s, "h", "brief", time.Second), `field "brief" of "h" should expire in 1s, but it is missing: expired 3s ago`)
	expect(srv.AssertFieldTTL(s, "long", "f", time.Second), `field "f" of "long" should expire in 1s, but the key holds a string`)

	start := strings.Repeat("x", 200)
	rdb.Set(ctx, "large", start+"a", 0)
	expect(srv.AssertValue(s, "large", start),
		`key "large" should hold "`+start+`", but it holds "`+start+`"... (201 bytes) with no TTL`)
}

func TestDumpShowsEveryType(t *testing.T) {
	srv := sellbytest.Start(t, sellbytest.FrozenAt(time.UnixMilli(5)))
	rdb := connect(t, &redis.Options{Dialer: srv.Dial})
	rdb.Set(ctx, "\x1b", "a\nb", time.Second)
	rdb.RPush(ctx, "list", "b", "a")
	rdb.SAdd(ctx, "set", "b", "a")
	rdb.ZAdd(ctx, "zset", redis.Z{Member: "m", Score: 1.5})
	rdb.XAdd(ctx, &redis.XAddArgs{Stream: "stream", Values: []string{"f", "v"}})
	assert.Equal(t, `"\x1b" string (expires in 1s)
  "a\nb"
"list" list
  "b"
  "a"
"set" set
  "a"
  "b"
"stream" stream
  5-0 [{"f" "v"}]
"zset" zset
  "m" 1.5
`, srv.Dump())
	assert.Empty(t, srv.DB(1).Dump())
}

func TestAssertionsAndDumpLeaveNoTrace(t *testing.T) {
	t.Parallel()
	srv := sellbytest.Start(t, sellbytest.Frozen())
	require.NoError(t, srv.Set("k", "v", engine.NoExpiry))
	srv.Advance(time.Minute)
	srv.AssertValue(t, "k", "v")
	srv.AssertMissing(t, "other")
	assert.Contains(t, srv.Dump(), `"v"`)

	assert.Zero(t, srv.Engine().Stats())
	object, _ := srv.Object("k")
	assert.Equal(t, time.Minute, object.Idle)
}

func TestWhatExpiredBeforeAFlushHasNotExpiredSince(t *testing.T) {
	for _, sweep := range []engine.Sweep{engine.SweepSampled, engine.SweepOff} {
		srv := sellbytest.Start(t, sellbytest.Frozen(), sellbytest.Sweep(sweep))
		require.NoError(t, srv.Set("k", "v", engine.In(time.Second)))
		require.NoError(t, srv.DB(1).Set("k", "v", engine.In(time.Second)))
		srv.Advance(time.Second)
		srv.FlushDB()
		assert.False(t, srv.AssertExpired(&spy{TB: t}, "k"))
		assert.False(t, srv.AssertFieldExpired(&spy{TB: t}, "k", "f"))
		srv.DB(1).AssertExpired(t, "k")
	}
}

func TestAnExactTTLNeedsAClockThatStandsStill(t *testing.T) {
	srv, s := sellbytest.Start(t), &spy{TB: t}
	require.NoError(t, srv.Set("k", "v", engine.In(time.Minute)))
	assert.False(t, srv.AssertTTL(s, "k", time.Minute))
	assert.Contains(t, s.failure, "freeze it")
}
