package intset

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// draw returns one of a few integers, of which the widest need so many bits.
func draw(rng *rand.Rand, bits int) int64 {
	shift := []int{0, bits - 6}[rng.IntN(2)]
	return (rng.Int64N(64) - 32) << shift
}

func integersOf(s Set) (all []int64) {
	for i := range s.Len() {
		all = append(all, s.At(i))
	}
	return all
}

func TestASetHoldsWhatAMapDoesInOrderAsItWidens(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	var s Set
	model := map[int64]bool{}
	for _, bits := range []int{16, 32, 64, 16} {
		for range 300 {
			n := draw(rng, bits)
			i, found := s.Find(n)
			require.Equal(t, model[n], found)
			if found {
				s.Delete(i)
				delete(model, n)
			} else {
				s.Insert(i, n)
				model[n] = true
			}
			require.Equal(t, slices.Sorted(maps.Keys(model)), integersOf(s))
		}
	}
}

func TestSetsOfAnyWidthsAreMerged(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 0))
	sets := []Set{nil}
	for _, bits := range []int{16, 32, 64} {
		var s Set
		for range 40 {
			n := draw(rng, bits)
			if i, found := s.Find(n); !found {
				s.Insert(i, n)
			}
		}
		sets = append(sets, s)
	}
	for _, a := range sets {
		for _, b := range sets {
			either := slices.Concat(integersOf(a), integersOf(b))
			slices.Sort(either)
			assert.True(t, slices.Equal(slices.Compact(either), integersOf(Union(a, b))))
			both := slices.DeleteFunc(integersOf(a), func(n int64) bool { return !slices.Contains(integersOf(b), n) })
			assert.True(t, slices.Equal(both, integersOf(Intersection(a, b))))
		}
	}
}
