package engine_test

import (
	"math/rand/v2"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
)

// A shape is a type of value, with how to add an element to a key and to remove it.
type shape struct {
	add, remove func(db *engine.DB, key, element string)
	// scan is nil if the type has none.
	scan func(db *engine.DB, key string, cursor uint64) ([]string, uint64)
}

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

var shapes = map[string]shape{
	"string": {
		add: func(db *engine.DB, key, e string) { must(db.Append(key, e)) },
		remove: func(db *engine.DB, key, e string) {
			must(db.GetSet(key, must(db.Get(key))[len(e):], engine.NoExpiry, engine.Guard{}))
		},
	},
	"list": {
		add:    func(db *engine.DB, key, e string) { must(db.RPush(key, e)) },
		remove: func(db *engine.DB, key, e string) { must(db.LRem(key, -1, e)) },
	},
	"set": {
		add:    func(db *engine.DB, key, e string) { must(db.SAdd(key, e)) },
		remove: func(db *engine.DB, key, e string) { must(db.SRem(key, e)) },
		scan: func(db *engine.DB, key string, cursor uint64) ([]string, uint64) {
			members, next, _ := db.SScan(key, cursor, engine.ScanOptions{Count: 300})
			return members, next
		},
	},
	"sorted set": {
		add: func(db *engine.DB, key, e string) {
			must(db.ZAdd(key, engine.Scored{Member: e, Score: float64(len(e))}))
		},
		remove: func(db *engine.DB, key, e string) { must(db.ZRem(key, e)) },
		scan: func(db *engine.DB, key string, cursor uint64) (members []string, next uint64) {
			scored, next, _ := db.ZScan(key, cursor, engine.ScanOptions{Count: 300})
			for _, m := range scored {
				members = append(members, m.Member)
			}
			return members, next
		},
	},
	"hash": {
		add: func(db *engine.DB, key, e string) {
			must(db.HSet(key, engine.Pair{Name: e, Value: "v"}))
			must(db.HExpire(key, engine.In(time.Hour), engine.Always, e))
		},
		remove: func(db *engine.DB, key, e string) { must(db.HDel(key, e)) },
		scan: func(db *engine.DB, key string, cursor uint64) (names []string, next uint64) {
			pairs, next, _ := db.HScan(key, cursor, engine.ScanOptions{Count: 300})
			for _, p := range pairs {
				names = append(names, p.Name)
			}
			return names, next
		},
	},
	"stream": {
		add: func(db *engine.DB, key, e string) {
			must(db.XAdd(key, engine.XAddOptions{}, engine.Pair{Name: "f", Value: e}))
		},
		remove: func(db *engine.DB, key, _ string) {
			must(db.XTrim(key, engine.StreamTrim{By: engine.TrimMaxLen, MaxLen: must(db.XLen(key)) - 1}))
		},
	},
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // empties the pools
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// element returns the ith element of a key, whose length depends only on i.
func element(i int) string {
	length := i * 7 % 40
	if i%50 == 49 {
		length = 700
	}
	return strconv.Itoa(i) + strings.Repeat("-", length)
}

func TestTheCountFollowsTheHeap(t *testing.T) {
	for name, shape := range shapes {
		for _, most := range []int{12, 150, 1500} {
			rng := rand.New(rand.NewPCG(1, uint64(most)))
			lengths := make([]int, 30_000/most)
			e := engine.New(engine.Config{Frozen: true})
			fillHistory(e.DB(1))
			for round, target := range []int{most, most / 4, most} {
				for _, key := range rng.Perm(len(lengths)) {
					want := 1 + rng.IntN(target)
					for ; lengths[key] < want; lengths[key]++ {
						shape.add(e.DB(0), numbered(key), element(lengths[key]))
					}
					for ; lengths[key] > want; lengths[key]-- {
						shape.remove(e.DB(0), numbered(key), element(lengths[key]-1))
					}
				}
				require.NoError(t, e.Check(), "%s %d, round %d", name, most, round)
			}
			counted, with := e.Memory().Used, liveHeap()
			e.DB(0).FlushDB()
			taken := with - liveHeap()
			t.Logf("%s %d: %.2f", name, most, float64(taken)/float64(counted))
			assert.InEpsilon(t, counted, taken, 0.3, "%ss of up to %d elements", name, most)
			assert.Equal(t, e.Memory().Base, e.Memory().Used)
			e.Close()
		}
	}
}

// fillHistory makes the history, which is not counted, as large as it gets.
func fillHistory(db *engine.DB) {
	for range 33_000 {
		must(db.Append("a name of some length", "v"))
		db.Del("a name of some length")
	}
}

func TestMemoryFollowsTheDataDown(t *testing.T) {
	for name, shape := range shapes {
		if name == "stream" { // its node stays until it is empty
			continue
		}
		for _, elements := range [][]string{{strings.Repeat("x", 30_000)}, {strings.Repeat("x", 100_000)}, many(3000)} {
			e := engine.New(engine.Config{Frozen: true})
			db := e.DB(0)
			shape.add(db, "key", "stays")
			small := must(db.MemoryUsage("key"))
			for _, element := range elements {
				shape.add(db, "key", element)
			}
			assert.Greater(t, must(db.MemoryUsage("key")), 30_000, name)
			for _, element := range elements {
				shape.remove(db, "key", element)
			}
			assert.Equal(t, small, must(db.MemoryUsage("key")), name)
			e.Close()
		}
	}
}

func many(n int) []string {
	elements := make([]string, n)
	for i := range elements {
		elements[i] = numbered(i)
	}
	return elements
}

func TestAScanMissesNothingWhileItsCollectionShrinksAndGrows(t *testing.T) {
	for name, shape := range shapes {
		for _, staying := range []int{10, 200} {
			if shape.scan == nil {
				continue
			}
			e := engine.New(engine.Config{Frozen: true})
			db, all := e.DB(0), many(3000)
			going := all[:len(all)-staying]
			for _, element := range all {
				shape.add(db, "key", element)
			}
			seen, cursor := shape.scan(db, "key", 0)
			for _, change := range []func(*engine.DB, string, string){shape.remove, shape.add} {
				for _, element := range going {
					change(db, "key", element)
				}
			}
			for cursor != 0 {
				var more []string
				more, cursor = shape.scan(db, "key", cursor)
				seen = append(seen, more...)
			}
			assert.Subset(t, seen, all[len(going):], name)
			e.Close()
		}
	}
}

func TestRenamingALongStringDoesNotMakeItsNextChangeCopyIt(t *testing.T) {
	e := engine.New(engine.Config{Frozen: true})
	defer e.Close()
	db := e.DB(0)
	must(db.SetBit("a", 8<<20, true))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	require.NoError(t, db.Rename("a", "b"))
	must(db.SetBit("b", 0, true))
	runtime.ReadMemStats(&after)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(1<<19))
}

func TestTheCountFallsWhenXInfoForgetsOldMessages(t *testing.T) {
	e, db := frozenDB(t, engine.SweepSampled)
	must(db.XAdd("s", engine.XAddOptions{Producer: "p", Message: "m"}, engine.Pair{Name: "f", Value: "v"}))
	before := e.Memory().Used
	require.NoError(t, e.Advance(time.Hour))
	assert.Zero(t, must(db.XInfoStream("s")).Messages)
	assert.Less(t, e.Memory().Used, before)
}
