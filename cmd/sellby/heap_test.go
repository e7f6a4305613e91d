package main

import (
	"math"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
)

func TestMemoryIsReturnedOnlyWhenMuchHasGone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := engine.New(engine.Config{})
		defer e.Close()
		var calls atomic.Int32
		go afterSettling(t.Context(), e.Shrunk(), func(uint64) bool { return calls.Add(1) > 0 })
		callsLater := func() int32 {
			<-time.After(time.Minute) // of the bubble's time
			return calls.Load()
		}

		db, large := e.DB(0), strings.Repeat("x", 8<<20)
		require.NoError(t, db.Set("flushed", large, engine.NoExpiry))
		require.NoError(t, db.Set("small", "v", engine.In(time.Second)))
		assert.Zero(t, callsLater())
		require.NoError(t, db.Set("expiring", large, engine.In(time.Second)))
		assert.EqualValues(t, 1, callsLater())
		db.FlushAll()
		assert.EqualValues(t, 2, callsLater())
	})
}

func TestTheHeapGrowsByWhatACollectionMustVisit(t *testing.T) {
	assert.Equal(t, 100, gcPercent(1<<20, 0))
	assert.Equal(t, 12, gcPercent(1<<30, 0))
	assert.Equal(t, 62, gcPercent(1<<30, 1<<28))
	assert.Equal(t, 100, gcPercent(1<<30, 1<<30))
}

func TestTheSoftLimitIsTwiceMaxmemoryUnlessMoreIsInUse(t *testing.T) {
	const mb = 1 << 20
	assert.EqualValues(t, math.MaxInt64, softLimit(0, 50*mb, 10*mb))
	assert.EqualValues(t, math.MaxInt64, softLimit(math.MaxInt64, 50*mb, 10*mb))
	assert.EqualValues(t, 200*mb, softLimit(100*mb, 120*mb, 10*mb))
	assert.EqualValues(t, 910*mb, softLimit(100*mb, 800*mb, 10*mb))
}
