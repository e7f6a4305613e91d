package engine

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine/internal/keyspace"
)

// leaderboard returns a database whose key "z" has n members, each with its rank as its score.
func leaderboard(t *testing.T, n int) (*DB, []Scored) {
	e := NewChecked(t, Config{})
	members := make([]Scored, n)
	for i := range members {
		members[i] = Scored{fmt.Sprintf("m%05d", i), float64(i)}
	}
	_, err := e.DB(0).ZAdd("z", members...)
	require.NoError(t, err)
	return e.DB(0), members
}

func forEachSortedForm(t *testing.T, test func(t *testing.T, db *DB, members []Scored)) {
	for name, n := range map[string]int{"packed": 100, "tree": 2000} {
		t.Run(name, func(t *testing.T) {
			db, members := leaderboard(t, n)
			test(t, db, members)
		})
	}
}

func TestEveryKindOfRangeTakesAnOrderAndALimit(t *testing.T) {
	forEachSortedForm(t, func(t *testing.T, db *DB, m []Scored) {
		for r, want := range map[Range][]Scored{
			ByRank(10, 60).Limit(2, 2):                m[12:14],
			ByRank(0, 60).In(Descending).Limit(1, 1):  {m[len(m)-2]},
			ByRank(math.MinInt, math.MaxInt):          m,
			ByRank(0, -1).Limit(math.MaxInt, 1):       {},
			ByLex(LexMax, LexMin):                     {},
			ByLex(LexMin, LexBound{Member: "m00001"}): m[:2],
			ByScore(ScoreBound{10, true}, ScoreBound{60, true}).In(Descending).Limit(1, 2): {m[58], m[57]},
		} {
			got, err := db.ZRange("z", r)
			require.NoError(t, err)
			assert.Equal(t, want, got, "%+v", r)
		}
	})
}

func TestSortedResultsOutliveChanges(t *testing.T) {
	forEachSortedForm(t, func(t *testing.T, db *DB, members []Scored) {
		ranged, _ := db.ZRange("z", ByRank(0, 4))
		united, _ := db.ZUnion(Weighting{}, "z")
		popped, _ := db.ZPop("z", Ascending, 5)
		_, err := db.ZRemRange("z", ByRank(0, 40))
		require.NoError(t, err)
		assert.Equal(t, members[:5], ranged)
		assert.Equal(t, members[:5], popped)
		assert.Equal(t, members, united)
	})
}

func TestZRandMember(t *testing.T) {
	forEachSortedForm(t, func(t *testing.T, db *DB, members []Scored) {
		for _, count := range []int{20, 90, math.MaxInt} {
			drawn, err := db.ZRandMember("z", count)
			require.NoError(t, err)
			distinct := map[Scored]bool{}
			for _, m := range drawn {
				distinct[m] = true
				assert.Equal(t, members[int(m.Score)], m)
			}
			assert.Len(t, distinct, min(count, len(members)))
		}
		_, err := db.ZRandMember("z", -math.MaxInt)
		assert.Equal(t, ErrOutOfRange, err)
	})
}

func TestZDiffWithSmallAndLargeOperands(t *testing.T) {
	db, members := leaderboard(t, 100)
	_, _ = db.SAdd("few", "m00000", "other")
	_, _ = db.ZAdd("many", members[3:]...)
	rest, err := db.ZDiff("z", "few", "many", "missing")
	require.NoError(t, err)
	assert.Equal(t, members[1:3], rest)
}

func TestNaNNeverEntersASortedSet(t *testing.T) {
	db, _ := leaderboard(t, 3)
	nan := math.NaN()
	_, err := db.ZAdd("new", Scored{"a", 1}, Scored{"b", nan})
	assert.Equal(t, ErrNotFloat, err)
	_, err = db.ZIncrBy("new", "a", nan)
	assert.Equal(t, ErrNotFloat, err)
	_, err = db.ZUnionStore("new", Weighting{Weights: []float64{nan}}, "z")
	assert.Equal(t, ErrInvalidWeight, err)
	_, err = db.ZRangeStore("new", "z", ByScore(ScoreBound{Score: nan}, ScoreBound{}))
	assert.Equal(t, ErrInvalidScoreBound, err)
	_, _, err = db.GeoAdd("new", Always, Place{"a", Point{nan, 0}})
	assert.EqualError(t, err, "ERR invalid longitude,latitude pair nan,0.000000")
	_, err = db.GeoSearchStore("new", "z", GeoQuery{Radius: nan}, GeoStoreOptions{})
	assert.Equal(t, ErrNegativeRadius, err)
	assert.Zero(t, db.Exists("new"))
}

func TestPrefetchMembersTakesAnyKeyAndMembers(t *testing.T) {
	db, members := leaderboard(t, 20000)
	_, _ = db.SAdd("set", "a")
	names, scores := []string{"missing"}, []float64{math.Inf(-1), math.Inf(1)}
	for _, m := range members[:2*keyspace.PrefetchBatch] {
		names, scores = append(names, m.Member), append(scores, m.Score*100)
	}
	tx := db.engine().core
	tx.Lock()
	for _, key := range []string{"z", "set", "missing"} {
		tx.PrefetchMembers(0, key, names, scores)
	}
	tx.Unlock()
	all, _ := db.ZRange("z", ByRank(0, -1))
	assert.Equal(t, members, all)
}

func TestGeoSearchReachesOverAPole(t *testing.T) {
	db, _ := leaderboard(t, 0)
	_, _, err := db.GeoAdd("g", Always, Place{"near", Point{-80.9, -84.25}}, Place{"far", Point{56, -80}})
	require.NoError(t, err)
	matches, err := db.GeoSearch("g", GeoQuery{Center: Point{-124, -84.75}, Radius: 609, Unit: Kilometers})
	require.NoError(t, err)
	require.Len(t, matches, 1)
	assert.Equal(t, "near", matches[0].Member)
}
