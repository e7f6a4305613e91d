package peers

import (
	"strconv"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/stretchr/testify/require"

	dropin "github.com/sellby-dev/sellby/server/sellbytest/miniredis"
)

// directCalls is a part of the API that both packages named miniredis have.
type directCalls interface {
	Start() error
	Close()
	Set(key, value string) error
	Get(key string) (string, error)
	SetTTL(key string, ttl time.Duration)
	FastForward(d time.Duration)
	Keys() []string
	HSet(key string, pairs ...string)
	HGet(key, field string) string
	ZAdd(key string, score float64, member string) (bool, error)
	ZMembers(key string) ([]string, error)
}

func onBothPackages(b *testing.B, name string, benchmark func(b *testing.B, create func() directCalls)) {
	b.Run(name+"/sellby", func(b *testing.B) { benchmark(b, func() directCalls { return dropin.NewMiniRedis() }) })
	b.Run(name+"/miniredis", func(b *testing.B) { benchmark(b, func() directCalls { return miniredis.NewMiniRedis() }) })
}

func BenchmarkDirectCalls(b *testing.B) {
	onBothPackages(b, "Start+Close", func(b *testing.B, create func() directCalls) {
		repeat(b, func() error {
			m := create()
			defer m.Close()
			return m.Start()
		})
	})
	for _, size := range []int{10, 10_000} {
		among := func(name string, call func(directCalls) error) {
			onBothPackages(b, name+","+strconv.Itoa(size), func(b *testing.B, create func() directCalls) {
				m := create()
				require.NoError(b, m.Start())
				defer m.Close()
				fillDirectly(b, m, size)
				repeat(b, func() error { return call(m) })
			})
		}
		among("Set", func(m directCalls) error { return m.Set("k", "v") })
		among("Get", func(m directCalls) error { return errorOf(m.Get("7")) })
		among("Keys", func(m directCalls) error { return errorOf(m.Keys(), nil) })
		among("HGet", func(m directCalls) error { return errorOf(m.HGet("hash", "7"), nil) })
		among("ZMembers", func(m directCalls) error { return errorOf(m.ZMembers("zset")) })
		among("FastForward", func(m directCalls) error {
			m.FastForward(time.Millisecond)
			return nil
		})
	}
}

func fillDirectly(b *testing.B, m directCalls, size int) {
	for i := range size {
		name := strconv.Itoa(i)
		require.NoError(b, m.Set(name, "v"))
		m.SetTTL(name, 1000*time.Hour)
		m.HSet("hash", name, "v")
		require.NoError(b, errorOf(m.ZAdd("zset", float64(i), name)))
	}
}
