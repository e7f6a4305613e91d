package dropin

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"testing"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var ctx = context.Background()

func connect(t *testing.T, options redis.Options) *redis.Client {
	options.MaxRetries, options.DialerRetries = -1, 1
	rdb := redis.NewClient(&options)
	t.Cleanup(func() { rdb.Close() })
	return rdb
}

func start(t *testing.T) (*miniredis.Miniredis, *redis.Client) {
	m := miniredis.RunT(t)
	return m, connect(t, redis.Options{Addr: m.Addr()})
}

// A tester has only what RunT may ask for.
type tester struct{ cleanup func() }

var _ miniredis.Tester = new(tester)

func (*tester) Fatalf(format string, _ ...any) { panic(format) }
func (*tester) Logf(string, ...any)            {}
func (t *tester) Cleanup(f func())             { t.cleanup = f }

func TestRunTClosesAtTheEnd(t *testing.T) {
	var inner tester
	addr := miniredis.RunT(&inner).Addr()
	assert.NoError(t, connect(t, redis.Options{Addr: addr}).Ping(ctx).Err())
	inner.cleanup()
	assert.Error(t, connect(t, redis.Options{Addr: addr}).Ping(ctx).Err())
}

func TestCloseAndRestart(t *testing.T) {
	m, err := miniredis.Run()
	require.NoError(t, err)
	defer m.Close()
	addr := m.Addr()
	assert.Equal(t, addr, net.JoinHostPort(m.Host(), m.Port()))
	assert.Error(t, m.Restart(), "while it runs")
	assert.Error(t, miniredis.NewMiniRedis().StartAddr(addr), "on a port that is taken")

	for _, again := range []func() error{m.Restart, m.Start, func() error { return m.StartAddr(addr) }} {
		m.Close()
		assert.Error(t, connect(t, redis.Options{Addr: addr}).Ping(ctx).Err())
		n, err := m.Incr("n", 1)
		require.NoError(t, err)
		require.NoError(t, again())
		assert.Equal(t, addr, m.Addr())
		got(connect(t, redis.Options{Addr: addr}).Get(ctx, "n").Int()).is(t, n)
	}
}

func TestDialNeedsNoStart(t *testing.T) {
	m := miniredis.NewMiniRedis()
	defer m.Close()
	rdb := connect(t, redis.Options{Dialer: func(context.Context, string, string) (net.Conn, error) { return m.Dial() }})
	require.NoError(t, rdb.Set(ctx, "k", "v", 0).Err())
	m.CheckGet(t, "k", "v")
}

func TestTLS(t *testing.T) {
	web := httptest.NewTLSServer(nil) // for its certificate
	defer web.Close()
	forServer := &tls.Config{Certificates: web.TLS.Certificates}
	forClient := web.Client().Transport.(*http.Transport).TLSClientConfig

	run, err := miniredis.RunTLS(forServer)
	require.NoError(t, err)
	started, placed := miniredis.NewMiniRedis(), miniredis.NewMiniRedis()
	require.NoError(t, started.StartTLS(forServer))
	require.NoError(t, placed.StartAddrTLS("127.0.0.1:0", forServer))
	for _, m := range []*miniredis.Miniredis{run, started, placed} {
		assert.NoError(t, connect(t, redis.Options{Addr: m.Addr(), TLSConfig: forClient}).Ping(ctx).Err())
		m.Close()
	}
}

func TestPasswordsOnARunningServer(t *testing.T) {
	m, early := start(t)
	ping := func(user, password string) error {
		return connect(t, redis.Options{Addr: m.Addr(), Username: user, Password: password}).Ping(ctx).Err()
	}
	require.NoError(t, early.Ping(ctx).Err())
	m.RequireAuth("secret")
	assert.ErrorContains(t, early.Ping(ctx).Err(), "NOAUTH")
	assert.ErrorContains(t, ping("", "wrong"), "WRONGPASS")
	assert.NoError(t, ping("", "secret"))
	m.RequireUserAuth("ann", "hers")
	m.Close()
	require.NoError(t, m.Restart())
	assert.NoError(t, ping("ann", "hers"))
	assert.ErrorContains(t, ping("ann", "secret"), "WRONGPASS")
	m.RequireUserAuth("ann", "")
	assert.ErrorContains(t, ping("ann", "hers"), "WRONGPASS")
	m.RequireUserAuth("default", "other")
	assert.NoError(t, ping("", "other"))
	m.RequireAuth("")
	assert.NoError(t, ping("", ""))
}

func TestSetError(t *testing.T) {
	m, rdb := start(t)
	require.NoError(t, rdb.Ping(ctx).Err())
	for _, text := range []string{"mock error", "ERR mock", "LOADING not yet"} {
		m.SetError(text)
		assert.EqualError(t, rdb.Get(ctx, "k").Err(), text)
		assert.NoError(t, m.Set("k", "v"))
	}
	m.SetError("")
	got(rdb.Get(ctx, "k").Result()).is(t, "v")
}

func TestCounts(t *testing.T) {
	m, rdb := start(t)
	assert.Zero(t, m.CommandCount())
	require.NoError(t, rdb.Ping(ctx).Err())
	before := m.CommandCount()
	require.NoError(t, rdb.Eval(ctx, "return redis.call('incr', 'n')", nil).Err())
	m.Publish("news", "direct calls do not count")
	assert.Equal(t, before+2, m.CommandCount())
	assert.Equal(t, 1, m.CurrentConnectionCount())
	assert.Equal(t, 1, m.TotalConnectionCount())
}

func TestPlainAndClusterClientsShareAServer(t *testing.T) {
	m, plain := start(t)
	for range 2 {
		cluster := redis.NewClusterClient(&redis.ClusterOptions{Addrs: []string{m.Addr()}})
		require.NoError(t, cluster.MSet(ctx, "a", "1", "b", "2").Err())
		got(cluster.Eval(ctx, "return redis.call('get', KEYS[2])", []string{"a", "b"}).Text()).is(t, "2")
		require.NoError(t, cluster.Close())
		got(plain.Del(ctx, "a", "b").Result()).is(t, 2)
		assert.NoError(t, connect(t, redis.Options{Addr: m.Addr(), DB: 2}).Ping(ctx).Err())
		m.Close()
		require.NoError(t, m.Restart())
		plain = connect(t, redis.Options{Addr: m.Addr()})
	}
}

func TestSeedRepeatsChoices(t *testing.T) {
	m, rdb := start(t)
	for i := range 100 {
		got(m.SetAdd("s", strconv.Itoa(i))).is(t, 1)
	}
	draw := func(seed int) []string {
		m.Seed(seed)
		return rdb.SRandMemberN(ctx, "s", 10).Val()
	}
	first := draw(1)
	assert.Equal(t, first, draw(1))
	assert.NotEqual(t, first, draw(2))
}

func TestIsReadOnlyCommand(t *testing.T) {
	m := miniredis.RunT(t)
	for name, want := range map[string]bool{"get": true, "GET": true, "set": false, "ping": false, "unknown": false} {
		assert.Equal(t, want, m.IsReadOnlyCommand(name), name)
	}
}

func TestPublish(t *testing.T) {
	m, rdb := start(t)
	assert.Nil(t, m.PubSubChannels(""))
	listener := rdb.Subscribe(ctx, "news", "art")
	defer listener.Close()
	require.NoError(t, listener.PSubscribe(ctx, "x*"))
	for range 3 {
		require.NoError(t, errorOf(listener.Receive(ctx)))
	}
	assert.Equal(t, []string{"art", "news"}, m.PubSubChannels(""))
	assert.Equal(t, []string{"news"}, m.PubSubChannels("n*"))
	assert.Equal(t, map[string]int{"news": 1, "none": 0}, m.PubSubNumSub("news", "none"))
	assert.Equal(t, 1, m.PubSubNumPat())
	assert.Equal(t, 1, m.Publish("news", "hello"))
	got(listener.ReceiveMessage(ctx)).is(t, &redis.Message{Channel: "news", Payload: "hello"})
}

func TestSubscriber(t *testing.T) {
	m, rdb := start(t)
	s := m.NewSubscriber()
	assert.IsType(t, &miniredis.Subscriber{}, s)
	assert.Equal(t, 1, s.Subscribe("news"))
	assert.Equal(t, 2, s.Subscribe("art"))
	assert.Equal(t, 3, s.Psubscribe("n*"))
	assert.Equal(t, []string{"art", "news"}, s.Channels())
	assert.Equal(t, []string{"n*"}, s.Patterns())

	for _, publish := range []func(channel, message string) int{
		m.Publish, s.Publish, func(channel, message string) int { return int(rdb.Publish(ctx, channel, message).Val()) },
	} {
		receivers := make(chan int)
		go func() { receivers <- publish("news", "hello") }()
		assert.Equal(t, miniredis.PubsubMessage{Channel: "news", Message: "hello"}, <-s.Messages())
		assert.Equal(t, miniredis.PubsubPmessage{Pattern: "n*", Channel: "news", Message: "hello"}, <-s.Pmessages())
		assert.Equal(t, 2, <-receivers)
	}
	assert.Equal(t, 2, s.Unsubscribe("news"))
	assert.Equal(t, 1, s.Punsubscribe("n*"))
	assert.Equal(t, 1, s.Count())
	assert.Zero(t, m.Publish("news", "unheard"))
	s.Close()
	_, open := <-s.Messages()
	assert.False(t, open)
}
