package table_test

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine/internal/table"
)

type record struct {
	value string
	due   table.Deadline
	slot  table.Slot
}

func contents(tb *table.Table) map[string]record {
	all := map[string]record{}
	for it := range tb.From(0) {
		all[strings.Clone(it.Key())] = record{strings.Clone(it.Value()), it.Due(), it.Slot()}
	}
	return all
}

// The table grows until its index splits, then shrinks to nothing, twice.
func TestATableIsAMapWhoseItemsNeverMove(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	text := func(n int) string { // around each length at which a record is stored differently
		return strings.Repeat("-", []int{0, 0, 0, 20, 248 + n%10, 600}[n%6]) + strconv.Itoa(n)
	}
	var tb table.Table
	want := map[string]record{}
	for range 2 {
		for range 30_000 {
			key, value := text(rng.IntN(12_000)), text(rng.IntN(1000))[1:]
			it := tb.Find(key)
			r, exists := want[key]
			require.Equal(t, exists, it.Exists())
			switch action := rng.IntN(5); {
			case !exists:
				r = record{value, table.Never, tb.Insert(key, value).Slot()}
			case action == 0:
				tb.Delete(it)
				delete(want, key)
				continue
			case action == 1:
				it.SetValue(value)
				r.value = value
			case action == 2:
				it.Extend(len(value))
				r.value += strings.Repeat("\x00", max(0, len(value)-len(r.value)))
			default:
				r.due = table.Deadline(rng.IntN(100))
				tb.SetDue(it, r.due)
			}
			want[key] = r
		}
		for _, now := range []table.Deadline{0, 10, 50, 99} {
			for cursor := tb.RandomBlock(rng); tb.Earliest() <= now; {
				cursor = tb.Sample(cursor, now, 20, tb.Delete)
			}
			for key, r := range want {
				if r.due <= now {
					delete(want, key)
				}
			}
			require.NoError(t, tb.Check())
			require.Equal(t, want, contents(&tb))
		}
		for it := range tb.From(0) {
			tb.Delete(it)
		}
		clear(want)
		require.Zero(t, tb.Len())
	}
}

func TestRandomIsUniformOverUnevenPages(t *testing.T) {
	var tb table.Table
	for i := range 3 * table.Block {
		tb.Insert(strconv.Itoa(i), "")
	}
	for it := range tb.From(9) {
		if it.Slot() != 2*table.Block {
			tb.Delete(it)
		}
	}
	rng, draws := rand.New(rand.NewPCG(1, 2)), map[string]int{}
	for range 10_000 {
		draws[tb.Random(rng).Key()]++
	}
	require.Len(t, draws, 10)
	for key, n := range draws {
		assert.InDelta(t, 1000, n, 150, key)
	}
}

// Waves of keys fall due whole pages at a time, and some of their names come back.
func TestWholePagesExpireAndTheirSlotsAreUsedAgain(t *testing.T) {
	const wave, waves = 3000, 40
	rng := rand.New(rand.NewPCG(1, 2))
	var tb table.Table
	tb.Insert("stays", "")
	want, highest := map[string]table.Deadline{}, table.Slot(0)
	for now := range table.Deadline(waves) {
		due := now + 1 + table.Deadline(rng.IntN(4))
		for range wave {
			key := strconv.Itoa(rng.IntN(10 * wave))
			it := tb.Find(key)
			require.Equal(t, want[key] > now, it.Exists(), key)
			if !it.Exists() {
				it = tb.Insert(key, "")
				tb.SetDue(it, due)
				want[key], highest = due, max(highest, it.Slot())
			}
		}
		for tb.Earliest() <= now+1 {
			tb.Sample(0, now+1, table.Block, func(it table.Item) {
				if key := it.Key(); rng.IntN(2000) == 0 { // a survivor in a doomed page
					tb.SetDue(it, now+3)
					want[strings.Clone(key)] = now + 3
				} else {
					tb.Delete(it)
				}
			})
		}
		require.NoError(t, tb.Check())
	}
	assert.Less(t, highest, table.Slot(6*wave))
}

func TestValuesThatGrowAndShrinkByTurnsSettleInTheirArena(t *testing.T) {
	var values table.Table
	short, long := strings.Repeat("v", 100), strings.Repeat("v", 112)
	for i := range 256 {
		values.Insert(strconv.Itoa(i), short)
	}
	round := func() {
		for it := range values.From(0) {
			it.SetValue(long)
			it.SetValue(short)
		}
	}
	round()
	assert.Zero(t, testing.AllocsPerRun(1, round))
}
