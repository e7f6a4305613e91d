package nameset

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func namesOf(s Set) []string {
	all := []string{}
	for i := range s.Len() {
		all = append(all, s.At(i))
	}
	return all
}

func TestASetHoldsWhatASliceDoesThroughPacking(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	var s Set
	model := []string{}
	for range 2000 {
		name := strings.Repeat(strconv.Itoa(rng.IntN(30)), rng.IntN(5)*rng.IntN(5))
		i, found := s.Find(name)
		require.Equal(t, slices.Contains(model, name), found)
		if found {
			s.Delete(i)
			model = slices.DeleteFunc(model, func(held string) bool { return held == name })
		} else {
			require.True(t, s.Add(name))
			model = append(model, name)
		}
		if rng.IntN(10) == 0 {
			packed := s.Pack(nil)
			require.Len(t, packed, s.PackedSize())
			s.Unpack(string(packed))
		}
		require.Equal(t, model, namesOf(s))
	}
}

func TestAFullSetRefusesANameAndKeepsTheRest(t *testing.T) {
	var many, long Set
	for i := range MaxLen {
		require.True(t, many.Add(strconv.Itoa(i)))
	}
	assert.False(t, many.Add("more"))
	assert.Equal(t, "511", many.At(MaxLen-1))

	name := strings.Repeat("x", 65535)
	require.True(t, long.Add(name))
	assert.False(t, long.Add("y"))
	assert.Equal(t, []string{name}, namesOf(long))
}

func TestTrimmingGivesBackTheRoomOfALongName(t *testing.T) {
	var s Set
	s.Add(strings.Repeat("x", 10_000))
	s.Add("short")
	s.Delete(0)
	s = s.Trimmed()
	assert.Less(t, cap(s), 64)
	assert.Equal(t, []string{"short"}, namesOf(s))
}
