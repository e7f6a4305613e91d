package engine_test

import (
	"bytes"
	"io"
	"math"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/rdb"
)

var savedAt = time.UnixMilli(1_800_000_000_123)

func frozenDB(t testing.TB, sweep engine.Sweep) (*engine.Engine, *engine.DB) {
	e := engine.NewChecked(t, engine.Config{Frozen: true, Start: savedAt, Sweep: sweep})
	return e, e.DB(0)
}

func savedFile(t testing.TB, db *engine.DB) []byte {
	var file bytes.Buffer
	require.NoError(t, db.SaveAll(&file, engine.SaveOptions{}))
	return file.Bytes()
}

func redisFile(t testing.TB) []byte {
	file, err := os.ReadFile("rdb/testdata/redis-8.8.rdb")
	require.NoError(t, err)
	return file
}

func TestWhatFellDueIsGoneOnLoading(t *testing.T) {
	for _, sweep := range []engine.Sweep{engine.SweepSampled, engine.SweepOrdered, engine.SweepOff} {
		e, db := frozenDB(t, sweep)
		require.NoError(t, db.Set("soon", "v", engine.In(time.Second)))
		require.NoError(t, db.Set("later", "v", engine.In(time.Hour)))
		for _, key := range []string{"emptied", "thinned"} {
			_, err := db.HSetEx(key, engine.In(time.Second), engine.Guard{}, engine.Pair{Name: "soon"})
			require.NoError(t, err)
		}
		_, err := db.HSet("thinned", engine.Pair{Name: "stays"})
		require.NoError(t, err)
		file := savedFile(t, db)

		require.NoError(t, e.Advance(time.Second))
		afterwards := savedFile(t, db)
		loaded, err := db.LoadAll(bytes.NewReader(file), engine.LoadOptions{})
		require.NoError(t, err)
		assert.Equal(t, engine.Loaded{Keys: 2, Expired: 2, SavedAt: savedAt}, loaded)
		assert.ElementsMatch(t, []string{"later", "thinned"}, db.Keys("*"))

		loaded, err = db.LoadAll(bytes.NewReader(afterwards), engine.LoadOptions{Time: savedAt})
		require.NoError(t, err)
		assert.Equal(t, 2, loaded.Keys, "what had expired was not saved")

		require.NoError(t, e.Advance(time.Minute))
		loaded, err = db.LoadAll(bytes.NewReader(file), engine.LoadOptions{SavedTime: true})
		require.NoError(t, err)
		assert.Equal(t, 4, loaded.Keys)
		assert.Equal(t, savedAt, e.Now())
		require.NoError(t, e.Check())
		require.NoError(t, e.Advance(time.Hour))
		assert.Equal(t, []string{"thinned"}, db.Keys("*"))
	}
}

func TestAFailedLoadChangesNothing(t *testing.T) {
	e, db := frozenDB(t, engine.SweepSampled)
	require.NoError(t, db.Set("mine", "v", engine.In(time.Hour)))
	used := e.Memory().Used
	before, whole := savedFile(t, db), redisFile(t)
	for cut := range whole {
		_, err := db.LoadAll(bytes.NewReader(whole[:cut]), engine.LoadOptions{SavedTime: true, SkipUnsupported: true})
		require.Error(t, err)
	}
	for file, want := range map[string]string{
		"REDIS0004\x00\x01k\x01v\x00\x01k\x01w\xff":                      `in the key "k": the key is in the file twice`,
		"REDIS0004\xfe\x10\x00\x01k\x01v\xff":                            "the database is 16",
		"REDIS0004\x07\x01k\x81\xbd\xe7\x2d\xa2\xbb\x1e\xb4\x00\x00\xff": `in the key "k": the type is vectorset`,
		"REDIS0004\xf5\x01f\xff":                                         "a library of functions",
	} {
		_, err := db.LoadAll(strings.NewReader(file), engine.LoadOptions{})
		assert.ErrorContains(t, err, want)
	}
	_, err := db.LoadAll(strings.NewReader("REDIS0004\xff"), engine.LoadOptions{SavedTime: true})
	assert.ErrorIs(t, err, engine.ErrNoSavedTime)
	assert.Equal(t, savedAt, e.Now())
	assert.Equal(t, used, e.Memory().Used)
	assert.Equal(t, before, savedFile(t, db))
}

func TestALoadBelievesTheDeclaredCountOfKeysOnlyAsTheyCome(t *testing.T) {
	const keys = 20_000
	for _, declared := range []int{0, 1500, keys, math.MaxInt32} {
		var file bytes.Buffer
		w := rdb.NewWriter(&file, rdb.Redis88, savedAt)
		w.Database(0, declared, 0)
		for i := range keys {
			text := strings.Repeat("v", i%997/990*2000)
			require.NoError(t, w.Key(&rdb.Record{Key: strconv.Itoa(i), Deadline: rdb.NoDeadline}, &rdb.Value{Type: rdb.TypeString, Text: text + strconv.Itoa(i)}))
		}
		require.NoError(t, w.Close())

		_, db := frozenDB(t, engine.SweepSampled)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := db.LoadAll(&file, engine.LoadOptions{})
		runtime.ReadMemStats(&after)
		require.NoError(t, err)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(100<<20))
		for i := range keys {
			value, err := db.Get(strconv.Itoa(i))
			require.True(t, err == nil && strings.TrimLeft(value, "v") == strconv.Itoa(i), i)
		}
	}
}

func TestAScoreOfMinusZeroKeepsItsSign(t *testing.T) {
	_, db := frozenDB(t, engine.SweepSampled)
	members := []rdb.Element{{Name: "m", Score: math.Copysign(0, -1)}, {Name: strings.Repeat("long", 20), Score: 1}}
	payload, err := rdb.Dump(&rdb.Value{Type: rdb.TypeSortedSet, Len: 2, Elements: slices.Values(members)}, rdb.Redis88)
	require.NoError(t, err)
	require.NoError(t, db.Restore("k", payload, engine.RestoreOptions{}))
	score, err := db.ZScore("k", "m")
	require.NoError(t, err)
	assert.True(t, math.Signbit(score))
}

func TestUnsupportedKeysAreSkippedOnlyOnRequest(t *testing.T) {
	_, db := frozenDB(t, engine.SweepSampled)
	_, err := db.LoadAll(bytes.NewReader(redisFile(t)), engine.LoadOptions{})
	assert.ErrorIs(t, err, engine.ErrUnsupported)
	loaded, err := db.LoadAll(bytes.NewReader(redisFile(t)), engine.LoadOptions{SkipUnsupported: true})
	require.NoError(t, err)
	assert.Equal(t, 13, loaded.Keys)
	assert.Equal(t, 2, loaded.Skipped)
	assert.ErrorIs(t, db.SaveAll(io.Discard, engine.SaveOptions{Version: rdb.Redis72}), rdb.ErrVersionTooOld)
}

func TestFrozenTTLsKeepWhatWasLeftOfThem(t *testing.T) {
	e, db := frozenDB(t, engine.SweepSampled)
	e.FreezeTTLs()
	require.NoError(t, e.Advance(time.Hour))
	require.NoError(t, db.Set("k", "v", engine.In(time.Minute)))
	file := savedFile(t, db)
	require.NoError(t, e.Advance(time.Hour))
	require.NoError(t, e.SetTime(savedAt.Add(time.Second)))
	_, fresh := frozenDB(t, engine.SweepSampled)
	for _, each := range []*engine.DB{db, fresh} {
		_, err := each.LoadAll(bytes.NewReader(file), engine.LoadOptions{SavedTime: true})
		require.NoError(t, err)
		assert.EqualValues(t, 60_000, each.TTL("k").Milliseconds())
	}
}

// FuzzRestore holds that whatever is accepted is sound, and can be moved again unchanged.
func FuzzRestore(f *testing.F) {
	const footer = "\x0e\x00\x00\x00\x00\x00\x00\x00\x00\x00" // a checksum of 0 is not checked
	for _, path := range []string{"rdb/testdata/redis-6.2.rdb", "rdb/testdata/redis-8.8.rdb", "../server/sellbytest/testdata/first.rdb"} {
		file, err := os.ReadFile(path)
		require.NoError(f, err)
		r, err := rdb.NewReader(bytes.NewReader(file))
		require.NoError(f, err)
		for record, err := r.Next(); err == nil; record, err = r.Next() {
			start := r.Offset()
			_, err := r.Value(rdb.Visitor{})
			require.NoError(f, err)
			encodingAt := start - int64(len(record.Key)) - 2
			f.Add(string(file[encodingAt:encodingAt+1]) + string(file[start:r.Offset()]))
		}
	}
	f.Fuzz(func(t *testing.T, body string) {
		e, db := frozenDB(t, engine.SweepSampled)
		if db.Restore("k", body+footer, engine.RestoreOptions{}) != nil || db.Len() == 0 {
			require.Zero(t, db.Len())
			return
		}
		require.NoError(t, e.Check())
		var payloads [3]string
		for i := range payloads {
			var err error
			payloads[i], err = db.Serialize("k", 0)
			require.NoError(t, err)
			require.NoError(t, db.Restore("k", payloads[i], engine.RestoreOptions{Replace: true}))
		}
		require.Len(t, payloads[1], len(payloads[0])) // only the order, or the sign of a zero, may change
		require.Equal(t, payloads[1], payloads[2])
		require.NoError(t, e.Advance(100*365*24*time.Hour))
	})
}
