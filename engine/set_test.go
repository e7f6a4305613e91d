package engine

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine/internal/keyspace"
)

func TestSetAgreesWithAMap(t *testing.T) {
	for name, member := range map[string]func(*rand.Rand) string{
		"few integers":  func(r *rand.Rand) string { return strconv.Itoa(r.IntN(20) - 10) },
		"many integers": func(r *rand.Rand) string { return strconv.Itoa(r.IntN(2000)) },
		"every width":   func(r *rand.Rand) string { return strconv.FormatInt(math.MinInt64>>r.IntN(64)^-r.Int64N(2), 10) },
		"mostly integers": func(r *rand.Rand) string {
			return []string{"", "0", "+"}[r.IntN(100)/98*(1+r.IntN(2))] + strconv.Itoa(r.IntN(9))
		},
		"few names":  func(r *rand.Rand) string { return strings.Repeat("m", r.IntN(3)) },
		"names":      func(r *rand.Rand) string { return strings.Repeat("m", r.IntN(200)) + strings.Repeat("!", r.IntN(2)) },
		"many names": func(r *rand.Rand) string { return "m" + strconv.Itoa(r.IntN(2000)) },
		"long names": func(r *rand.Rand) string { return strings.Repeat("m", 700*r.IntN(20)) },
	} {
		t.Run(name, func(t *testing.T) {
			r, s, want := rand.New(rand.NewPCG(1, 0)), new(set), map[string]bool{}
			for step := range 4000 {
				m := member(r)
				require.Equal(t, want[m], s.has(m), m)
				if growing := step < 2000; growing == (r.IntN(8) > 0) {
					require.Equal(t, !want[m], s.add(m, &keyspace.DefaultEncodings), m)
					want[m] = true
				} else {
					require.Equal(t, want[m], s.remove(m), m)
					delete(want, m)
				}
				require.Len(t, want, s.Len())
				if step%100 == 0 && len(want) > 0 {
					s = s.clone().(*set)
					require.Equal(t, slices.Sorted(maps.Keys(want)), slices.Sorted(s.members()))
					require.True(t, want[s.random(r)])
				}
			}
		})
	}
}

// numberedSet returns a database in which "s" has n members, and them.
func numberedSet(t *testing.T, prefix string, n int) (*DB, []string) {
	e := NewChecked(t, Config{Frozen: true})
	members := make([]string, n)
	for i := range members {
		members[i] = prefix + strconv.Itoa(i)
	}
	_, err := e.DB(0).SAdd("s", members...)
	require.NoError(t, err)
	return e.DB(0), members
}

func forEachSetForm(t *testing.T, test func(t *testing.T, db *DB, members []string)) {
	for encoding, form := range map[string]struct {
		prefix string
		n      int
	}{"intset": {"", 512}, "listpack": {"m", 128}, "hashtable": {"m", 513}} {
		t.Run(encoding, func(t *testing.T) {
			db, members := numberedSet(t, form.prefix, form.n)
			object, _ := db.Object("s")
			require.Equal(t, encoding, object.Encoding)
			test(t, db, members)
		})
	}
}

func TestSPopTakesEachMemberOnce(t *testing.T) {
	forEachSetForm(t, func(t *testing.T, db *DB, members []string) {
		var popped []string
		for db.Exists("s") > 0 {
			some, err := db.SPop("s", 50)
			require.NoError(t, err)
			require.Len(t, some, min(50, len(members)-len(popped)))
			popped = append(popped, some...)
		}
		assert.NotEqual(t, members, popped)
		assert.ElementsMatch(t, members, popped)
	})
}

func TestSRandMember(t *testing.T) {
	forEachSetForm(t, func(t *testing.T, db *DB, members []string) {
		for _, count := range []int{0, 1, 20, 100, 600, -1, -600} {
			drawn, err := db.SRandMember("s", count)
			require.NoError(t, err)
			distinct := slices.Compact(slices.Sorted(slices.Values(drawn)))
			assert.Subset(t, members, distinct)
			if count < 0 {
				assert.Len(t, drawn, -count)
			} else {
				assert.Len(t, distinct, min(count, len(members)))
			}
		}
		_, err := db.SRandMember("s", -math.MaxInt)
		assert.Equal(t, ErrOutOfRange, err)
	})
}

func TestSScanVisitsEachMemberOnce(t *testing.T) {
	forEachSetForm(t, func(t *testing.T, db *DB, members []string) {
		seen, cursor, _ := db.SScan("s", 0, ScanOptions{})
		for cursor != 0 {
			var some []string
			some, cursor, _ = db.SScan("s", cursor, ScanOptions{})
			seen = append(seen, some...)
		}
		assert.ElementsMatch(t, members, seen)
	})
}

func TestSDiffOfManySmallSets(t *testing.T) {
	db, members := numberedSet(t, "m", 200)
	for _, member := range members[1:] {
		_, _ = db.SAdd(member, member)
	}
	left, err := db.SDiff(append([]string{"s"}, members...)...)
	assert.NoError(t, err)
	assert.Equal(t, members[:1], left)
}
