package engine_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/frontend"
)

var filler = strings.Repeat("x", 100)

func numbered(i int) string { return fmt.Sprintf("key:%06d", i) }

// holding returns an engine that is full with n numbered keys of filler. Each further write evicts one first.
func holding(t *testing.T, n int, config engine.Config) (*engine.Engine, *engine.DB) {
	probe := engine.New(engine.Config{})
	defer probe.Close()
	for i := range n {
		require.NoError(t, probe.DB(0).Set(numbered(i), filler, engine.NoExpiry))
	}
	config.MaxMemory, config.Frozen = int(probe.Memory().Used)-1, true
	config.Start = time.Unix(1_800_000_000, 0)
	e := engine.NewChecked(t, config)
	return e, e.DB(0)
}

func write(t *testing.T, db *engine.DB, from, to int, expiry engine.Expiry) {
	for i := from; i < to; i++ {
		require.NoError(t, db.Set(numbered(i), filler, expiry))
	}
}

// missing returns the numbers under n whose keys are gone.
func missing(db *engine.DB, n int) (gone []int) {
	for i := range n {
		if db.Quiet().Exists(numbered(i)) == 0 {
			gone = append(gone, i)
		}
	}
	return gone
}

func TestAFullEngineRefusesOnlyWhatCouldGrow(t *testing.T) {
	for _, policy := range []engine.Eviction{engine.NoEviction, engine.VolatileLRU, engine.VolatileTTL, engine.VolatileRandom} {
		_, db := holding(t, 10, engine.Config{Eviction: policy})
		write(t, db, 0, 10, engine.NoExpiry)
		require.ErrorIs(t, db.Set("more", "v", engine.NoExpiry), engine.ErrOutOfMemory)
		_, err := db.RPush("list", "v")
		require.ErrorIs(t, err, engine.ErrOutOfMemory)
		assert.Empty(t, missing(db, 10))
		assert.Equal(t, 1, db.Del(numbered(0)))
		assert.NoError(t, db.Set("more", "v", engine.NoExpiry))
	}
}

func TestPoliciesTellApartUsesWithinOneInstant(t *testing.T) {
	// Keys 0 and 1 are read often, then 2 is read once, and then 3 gets a new TTL.
	for policy, want := range map[engine.Eviction][]int{
		engine.AllKeysLRU: {0, 4, 5}, engine.VolatileLRU: {0, 4, 5},
		engine.AllKeysLRM: {0, 1, 2}, engine.VolatileLRM: {0, 1, 2},
		engine.AllKeysLFU: {4, 5, 6}, engine.VolatileLFU: {4, 5, 6},
	} {
		_, db := holding(t, 6, engine.Config{Eviction: policy})
		hour := engine.In(time.Hour)
		write(t, db, 0, 5, hour)
		write(t, db, 5, 6, hour)
		for range 50 {
			db.Touch(numbered(0), numbered(1))
		}
		db.Touch(numbered(2))
		_, err := db.Expire(numbered(3), hour, engine.Always)
		require.NoError(t, err)
		write(t, db, 6, 9, hour)
		assert.Equal(t, want, missing(db, 9), policy)
	}
}

func TestVolatileTTLTakesTheSoonestDeadlineExactly(t *testing.T) {
	const keys = 3000
	e, _ := holding(t, keys, engine.Config{Eviction: engine.VolatileTTL})
	rng := rand.New(rand.NewPCG(1, 2))
	// A field that is due sooner than any key must not draw attention to its hash.
	_, err := e.DB(0).HSet("hash", engine.Pair{Name: "f", Value: "v"})
	require.NoError(t, err)
	_, err = e.DB(0).HExpire("hash", engine.In(time.Millisecond), engine.Always, "f")
	require.NoError(t, err)

	held := map[int]int{} // the database of each key, whose number is also its TTL
	for _, i := range rng.Perm(2 * keys) {
		before := e.Stats().EvictedKeys
		require.NoError(t, e.DB(i%3).Set(numbered(i), filler, engine.In(time.Duration(i+1)*time.Second)))
		for soonest := 0; before < e.Stats().EvictedKeys; soonest++ {
			if db, ok := held[soonest]; ok {
				require.Zero(t, e.DB(db).Exists(numbered(soonest)))
				delete(held, soonest)
				before++
			}
		}
		held[i] = i % 3
	}
	assert.InDelta(t, keys, len(held), 2)
	assert.Equal(t, 1, e.DB(0).Exists("hash"))
}

func TestVolatilePoliciesFindTheFewKeysWithATTL(t *testing.T) {
	for _, policy := range []engine.Eviction{engine.VolatileLRU, engine.VolatileLFU, engine.VolatileLRM, engine.VolatileRandom} {
		_, db := holding(t, 20_000, engine.Config{Eviction: policy})
		for i := 0; i < 20_000; i += 10 {
			write(t, db, i, i+1, engine.In(time.Hour))
			write(t, db, i+1, i+10, engine.NoExpiry)
		}
		write(t, db, 20_000, 22_000, engine.NoExpiry)
		assert.ErrorIs(t, db.Set("more", "v", engine.NoExpiry), engine.ErrOutOfMemory, policy)
		assert.Equal(t, engine.Census{Keys: 20_000}, db.Census(), policy)
	}
}

func TestSampledLRUSparesWhatIsInUse(t *testing.T) {
	_, db := holding(t, 10_000, engine.Config{Eviction: engine.AllKeysLRU})
	for i := range 30_000 {
		write(t, db, i, i+1, engine.NoExpiry)
		db.Touch(numbered(i % 2000))
	}
	assert.Empty(t, missing(db, 2000))
}

func TestWhatHasExpiredGoesBeforeAnythingLive(t *testing.T) {
	e, db := holding(t, 1000, engine.Config{Eviction: engine.AllKeysLRU, Sweep: engine.SweepOff})
	write(t, db, 0, 500, engine.NoExpiry)
	write(t, db, 500, 1000, engine.In(time.Second))
	require.NoError(t, e.Advance(time.Minute))
	write(t, db, 1000, 1500, engine.NoExpiry)
	assert.Zero(t, e.Stats().EvictedKeys)
}

func TestTheSeedFixesWhatIsEvicted(t *testing.T) {
	evicted := func(seed uint64) []int {
		_, db := holding(t, 2000, engine.Config{Eviction: engine.AllKeysRandom, Seed: seed})
		write(t, db, 0, 3000, engine.NoExpiry)
		return missing(db, 3000)
	}
	first := evicted(1)
	assert.Equal(t, first, evicted(1))
	assert.NotEqual(t, first, evicted(2))
}

func TestAFrequencyDecaysByTheClock(t *testing.T) {
	e, db := holding(t, 10, engine.Config{Eviction: engine.AllKeysLFU})
	write(t, db, 0, 1, engine.NoExpiry)
	require.NoError(t, e.Advance(3*time.Minute))
	object, err := db.Object(numbered(0))
	require.NoError(t, err)
	assert.Equal(t, 2, object.Frequency)
}

func TestWhyTellsOfAnEviction(t *testing.T) {
	e, db := holding(t, 2, engine.Config{Eviction: engine.AllKeysLRU})
	write(t, db, 0, 1, engine.In(time.Minute))
	require.NoError(t, e.Advance(20*time.Second))
	write(t, db, 1, 3, engine.NoExpiry)
	assert.Equal(t, "evicted 0s ago under allkeys-lru, with 40s of its TTL left; its TTL was set by the Go API", db.Why(numbered(0)).String())
}

func TestALowerLimitIsReachedInTheBackground(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := engine.New(engine.Config{})
		defer e.Close()
		write(t, e.DB(0), 0, 20_000, engine.NoExpiry)
		const limit = 100_000
		tx := frontend.NewTx(e)
		tx.Begin()
		tx.SetLimit(frontend.LimitOf(engine.Config{MaxMemory: limit, Eviction: engine.AllKeysRandom}))
		assert.True(t, tx.MakeRoom())
		assert.Less(t, tx.Stats().EvictedKeys, int64(1000))
		tx.End()
		synctest.Wait()
		assert.InDelta(t, limit-100, e.Memory().Used, 100)
	})
}
