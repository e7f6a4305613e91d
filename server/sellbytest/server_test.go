package sellbytest_test

import (
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/sellbytest"
)

func connect(t *testing.T, options *redis.Options) *redis.Client {
	rdb := redis.NewClient(options)
	t.Cleanup(func() { rdb.Close() })
	return rdb
}

func TestDialAndAddrReachTheSameData(t *testing.T) {
	t.Parallel()
	srv := sellbytest.Start(t)
	require.NoError(t, connect(t, &redis.Options{Dialer: srv.Dial}).Set(ctx, "k", "v", time.Hour).Err())
	overTCP := connect(t, &redis.Options{Addr: srv.Addr()})
	assert.Equal(t, "v", overTCP.Get(ctx, "k").Val())
	srv.AssertTTLBetween(t, "k", time.Minute, time.Hour)
	srv.Advance(time.Hour)
	assert.ErrorIs(t, overTCP.Get(ctx, "k").Err(), redis.Nil)
}

func TestOptions(t *testing.T) {
	t.Parallel()
	do := func(option sellbytest.Option, command ...any) *redis.Cmd {
		srv := sellbytest.Start(t, sellbytest.Frozen(), option)
		require.NoError(t, srv.Set("k", "v", engine.In(1400*time.Millisecond)))
		return connect(t, &redis.Options{Dialer: srv.Dial, MaxRetries: -1}).Do(ctx, command...)
	}
	assert.EqualValues(t, 2, do(sellbytest.Frozen(), "TTL", "k").Val())
	assert.EqualValues(t, 1, do(sellbytest.NearestTTL(), "TTL", "k").Val())
	assert.EqualValues(t, 6400, do(sellbytest.FrozenAt(time.Unix(5, 0)), "PEXPIRETIME", "k").Val())
	assert.ErrorContains(t, do(sellbytest.RedisVersion("7.4"), "HGETEX", "h", "FIELDS", 1, "f").Err(), "unknown command")
	assert.ErrorContains(t, do(sellbytest.Replica(), "DEL", "k").Err(), "READONLY")
	assert.ErrorContains(t, do(sellbytest.Cluster(), "MGET", "a", "b").Err(), "CROSSSLOT")
	assert.Equal(t, engine.Config{Sweep: engine.SweepOff, Seed: 7, Databases: engine.Databases},
		sellbytest.Start(t, sellbytest.Sweep(engine.SweepOff), sellbytest.Seed(7)).Engine().Config())
}

func TestBadOptionsAndCallsNameTheCause(t *testing.T) {
	t.Parallel()
	_, err := sellbytest.New(sellbytest.RedisVersion("5"))
	assert.ErrorContains(t, err, "6.2")
	_, err = sellbytest.New(sellbytest.Sweep(9))
	assert.ErrorContains(t, err, "unknown sweep")
	for _, early := range []time.Time{time.Unix(-1, 0), {}} {
		_, err = sellbytest.New(sellbytest.FrozenAt(early))
		assert.ErrorIs(t, err, engine.ErrTimeOutOfRange)
	}

	srv, err := sellbytest.New()
	require.NoError(t, err)
	assert.PanicsWithError(t, "sellbytest: "+string(engine.ErrNegativeAdvance), func() { srv.Advance(-1) })
	assert.PanicsWithError(t, `sellbytest: a fault cannot be set on the command "gte"`, func() {
		srv.AddFault(sellbytest.Fault{Command: "gte", Error: "no"})
	})
	srv.Close()
	assert.Panics(t, srv.Restart)
}

// A locator finds where a failure would be reported, as package testing does, and panics with that function's name.
type locator struct {
	testing.TB
	helpers map[string]bool
}

func caller(skip int) string {
	pc, _, _, _ := runtime.Caller(skip + 1)
	return runtime.FuncForPC(pc).Name()
}

func (l locator) Helper() { l.helpers[caller(1)] = true }

func (l locator) Fatal(...any) {
	skip := 1
	for l.helpers[caller(skip)] {
		skip++
	}
	panic(caller(skip))
}

func TestABadCallIsReportedInTheTest(t *testing.T) {
	t.Parallel()
	srv := sellbytest.Start(locator{t, map[string]bool{}})
	srv.Close()
	for _, call := range []func(){
		func() { srv.Advance(-1) },
		func() { srv.SetTime(time.Time{}) },
		func() { srv.AddFault(sellbytest.Fault{}) },
		func() { srv.Restart() },
	} {
		func() {
			defer func() { assert.Contains(t, recover(), t.Name()) }()
			call()
		}()
	}
}

func TestLogin(t *testing.T) {
	t.Parallel()
	srv := sellbytest.Start(t, sellbytest.Password("open"), sellbytest.User("app", "sesame"))
	ping := func(user, password string) error {
		return connect(t, &redis.Options{Dialer: srv.Dial, Username: user, Password: password}).Ping(ctx).Err()
	}
	assert.NoError(t, ping("", "open"))
	assert.NoError(t, ping("app", "sesame"))
	assert.ErrorContains(t, ping("app", "open"), "WRONGPASS")
	assert.ErrorContains(t, ping("", ""), "NOAUTH")
	for _, command := range srv.Commands() {
		assert.NotRegexp(t, "open|sesame", command.String())
	}
}

func TestTLS(t *testing.T) {
	t.Parallel()
	srv, other := sellbytest.Start(t, sellbytest.TLS()), sellbytest.Start(t, sellbytest.TLS())
	assert.NoError(t, connect(t, &redis.Options{Addr: srv.Addr(), TLSConfig: srv.TLSConfig()}).Ping(ctx).Err())
	_, err := redis.NewDialer(&redis.Options{TLSConfig: other.TLSConfig()})(ctx, "tcp", srv.Addr())
	assert.ErrorContains(t, err, "unknown authority")
	assert.Nil(t, sellbytest.Start(t).TLSConfig())
}

func TestRestartKeepsTheAddressAndTheData(t *testing.T) {
	t.Parallel()
	srv := sellbytest.Start(t, sellbytest.Frozen())
	rdb := connect(t, &redis.Options{Addr: srv.Addr()})
	require.NoError(t, rdb.Set(ctx, "k", "v", time.Minute).Err())
	srv.SetReplica(true)

	srv.Stop()
	_, err := srv.Dial(ctx, "", "")
	assert.ErrorIs(t, err, syscall.ECONNREFUSED)
	srv.Advance(time.Second)
	srv.Restart()
	assert.Equal(t, 59*time.Second, rdb.PTTL(ctx, "k").Val())
	assert.Equal(t, "slave", rdb.Do(ctx, "ROLE").Val().([]any)[0])

	var log []string
	for _, command := range srv.Commands() {
		log = append(log, command.String())
	}
	assert.Subset(t, log, []string{"set k v ex 60", "pttl k"})
}

func TestRestartTurnsActiveExpiryOnAgain(t *testing.T) {
	t.Parallel()
	srv := sellbytest.Start(t, sellbytest.Frozen())
	rdb := connect(t, &redis.Options{Dialer: srv.Dial})
	require.NoError(t, rdb.Do(ctx, "DEBUG", "SET-ACTIVE-EXPIRE", 0).Err())
	require.NoError(t, rdb.Set(ctx, "k", "v", time.Minute).Err())
	srv.Restart()
	srv.Advance(time.Minute)
	assert.Zero(t, rdb.DBSize(ctx).Val())
}

func TestGoWritesFireEvents(t *testing.T) {
	t.Parallel()
	srv := sellbytest.Start(t)
	rdb := connect(t, &redis.Options{Dialer: srv.Dial})
	require.NoError(t, rdb.ConfigSet(ctx, "notify-keyspace-events", "KA").Err())
	listener := rdb.Subscribe(ctx, "__keyspace@3__:k")
	defer listener.Close()
	_, err := listener.Receive(ctx)
	require.NoError(t, err)

	require.NoError(t, srv.DB(3).Set("k", "v", engine.In(time.Hour)))
	srv.Advance(time.Hour)
	for _, event := range []string{"set", "expire", "expired"} {
		message, err := listener.ReceiveMessage(ctx)
		require.NoError(t, err)
		assert.Equal(t, event, message.Payload)
	}
}

func TestStopLetsAShortScriptFinish(t *testing.T) {
	t.Parallel()
	const transfer = "redis.call('DECR', 'a') for i = 1, 1000 do redis.call('HSET', 'h', i, i) end return redis.call('INCR', 'b')"
	srv := sellbytest.Start(t)
	for range 20 {
		rdb := connect(t, &redis.Options{Dialer: srv.Dial, MaxRetries: -1})
		require.NoError(t, rdb.Eval(ctx, transfer, nil).Err())
		pipe := rdb.Pipeline()
		for range 20 {
			pipe.Eval(ctx, transfer, nil)
		}
		before, _ := srv.Get("b")
		go func() { _, _ = pipe.Exec(ctx) }() // which the outage may cut
		for now := before; now == before; runtime.Gosched() {
			now, _ = srv.Get("b")
		}
		srv.Restart()
		b, _ := srv.Get("b")
		srv.AssertValue(t, "a", "-"+b)
	}
}

func TestTheCommandLogDoesNotGrowWithRestarts(t *testing.T) {
	t.Parallel()
	srv := sellbytest.Start(t)
	for range 10 {
		require.NoError(t, connect(t, &redis.Options{Dialer: srv.Dial}).Set(ctx, "k", strings.Repeat("v", 1<<20), 0).Err())
		srv.Restart()
	}
	sets := 0
	for _, command := range srv.Commands() {
		if command.Words[0] == "set" {
			sets++
		}
	}
	assert.Equal(t, 3, sets)
}
