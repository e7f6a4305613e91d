package peers

import (
	"context"
	"net"
	"strconv"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/server/sellbytest"
)

// A fixture is a server for a test, with a go-redis client of it.
type fixture struct {
	*redis.Client
	advance func(time.Duration)
	stop    func()
}

func (f fixture) close() {
	f.Close()
	f.stop()
}

func startSellby(b *testing.B) *sellbytest.Server {
	srv, err := sellbytest.New(sellbytest.Frozen()) // as Start would keep every server until the benchmark ends
	require.NoError(b, err)
	return srv
}

// onFixtures runs a benchmark on sellby and on miniredis, each in memory and over TCP.
func onFixtures(b *testing.B, benchmark func(b *testing.B, start func() fixture)) {
	run := func(name string, start func(*testing.B) fixture) {
		b.Run(name, func(b *testing.B) { benchmark(b, func() fixture { return start(b) }) })
	}
	run("sellby", func(b *testing.B) fixture {
		srv := startSellby(b)
		return fixture{redis.NewClient(&redis.Options{Dialer: srv.Dial}), srv.Advance, srv.Close}
	})
	run("sellby-TCP", func(b *testing.B) fixture {
		srv := startSellby(b)
		return fixture{redis.NewClient(&redis.Options{Addr: srv.Addr()}), srv.Advance, srv.Close}
	})
	run("miniredis", func(*testing.B) fixture {
		srv := miniredis.NewMiniRedis() // which needs no port for Dial
		dial := func(context.Context, string, string) (net.Conn, error) { return srv.Dial() }
		return fixture{redis.NewClient(&redis.Options{Dialer: dial}), srv.FastForward, srv.Close}
	})
	run("miniredis-TCP", func(b *testing.B) fixture {
		srv, err := miniredis.Run()
		require.NoError(b, err)
		return fixture{redis.NewClient(&redis.Options{Addr: srv.Addr()}), srv.FastForward, srv.Close}
	})
}

func BenchmarkWholeTest(b *testing.B) {
	onFixtures(b, func(b *testing.B, start func() fixture) {
		for b.Loop() {
			f := start()
			require.NoError(b, f.Set(b.Context(), "code", "1234", time.Minute).Err())
			f.advance(time.Minute)
			require.ErrorIs(b, f.Get(b.Context(), "code").Err(), redis.Nil)
			f.close()
		}
	})
}

func BenchmarkRoundTrip(b *testing.B) {
	onFixtures(b, func(b *testing.B, start func() fixture) {
		ctx, f := b.Context(), start()
		defer f.close()
		require.NoError(b, f.Set(ctx, "code", "1234", time.Minute).Err())
		repeat(b, func() error { return f.Get(ctx, "code").Err() })
	})
}

func BenchmarkAdvanceWithNothingDue(b *testing.B) {
	const keys, century = 100_000, 100 * 365 * 24 * time.Hour
	onFixtures(b, func(b *testing.B, start func() fixture) {
		ctx, f := b.Context(), start()
		defer f.close()
		for i := range keys { // one at a time, since a pipeline stalls miniredis's connection in memory
			require.NoError(b, f.Set(ctx, "key:"+strconv.Itoa(i), "v", century).Err())
		}
		for b.Loop() {
			f.advance(time.Second)
		}
		require.EqualValues(b, keys, f.DBSize(ctx).Val())
	})
}
