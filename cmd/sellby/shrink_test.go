package main

import (
	"context"
	"strconv"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
)

func TestAfterMassExpiry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := engine.New(engine.Config{})
		defer e.Close()
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		var calls atomic.Int64
		go afterMassExpiry(ctx, e, func() { calls.Add(1) })
		write := func(prefix string, keys int, ttl time.Duration) {
			for i := range keys {
				require.NoError(t, e.DB(1).Set(prefix+strconv.Itoa(i), "v", engine.In(ttl)))
			}
		}
		callsAfter := func(d time.Duration) int64 {
			time.Sleep(d) // on the bubble's clock
			return calls.Load()
		}

		write("few", 10, time.Minute)
		write("many", 1000, time.Hour)
		assert.Zero(t, callsAfter(time.Hour-time.Second))
		assert.EqualValues(t, 1, callsAfter(2*time.Second))
		assert.EqualValues(t, 1, callsAfter(24*time.Hour))

		write("again", 1000, time.Second)
		assert.EqualValues(t, 2, callsAfter(2*time.Second))
	})
}
