package hll

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const maxSparseSize = 3000

func unionOf(t *testing.T, sketches ...Sketch) *Union {
	var u Union
	for _, s := range sketches {
		require.True(t, u.Include(s))
	}
	return &u
}

func ranksOf(u *Union) (ranks [registerCount]uint8) {
	for i := range ranks {
		ranks[i] = u.registers().register(i)
	}
	return ranks
}

func TestUnionKeepsTheGreaterOfEveryPairOfRanks(t *testing.T) {
	var a, b Union
	var want [registerCount]uint8
	for i, pair := range rand.New(rand.NewPCG(1, 0)).Perm(registerCount) {
		x, y := uint8(pair&registerMask), uint8(pair>>registerBits&registerMask)
		a.registers().setRegister(i, x)
		b.registers().setRegister(i, y)
		want[i] = max(x, y)
	}
	assert.Equal(t, want, ranksOf(unionOf(t, a.dense(Sketch(Empty)), b.dense(Sketch(Empty)))))
}

func TestSketchBehavesAsAnArrayOfMaxima(t *testing.T) {
	for seed, spread := range []int{12, 300, registerCount} { // crowded registers make runs split and join
		rng, s := rand.New(rand.NewPCG(uint64(seed), 0)), Sketch(Empty)
		var want [registerCount]uint8
		for step := range 2500 {
			index, rank := (registerCount-5+rng.IntN(spread))%registerCount, uint8(1+rng.IntN(1+step/100))
			if step == 2400 {
				rank = maxRank
			}
			var changed, ok bool
			s, changed, ok = s.raise(index, rank, maxSparseSize)
			require.True(t, ok)
			require.Equal(t, rank > want[index], changed)
			require.True(t, s.Dense() || len(s) <= maxSparseSize)
			want[index] = max(want[index], rank)
			if step%50 == 49 {
				u := unionOf(t, s)
				require.Equal(t, want, ranksOf(u))
				require.Equal(t, want, ranksOf(unionOf(t, u.Sketch(s, maxSparseSize))))
			}
		}
		assert.Len(t, s, MaxSize)
	}
}

func TestCountIsWithinThreeStandardErrors(t *testing.T) {
	s, added := Sketch(Empty), 0
	assert.Zero(t, unionOf(t, s).Count())
	for _, distinct := range []int{1, 100, 3000, 40_000, 500_000} {
		for ; added < distinct; added++ {
			s, _, _ = s.Add("element:"+strconv.Itoa(added), maxSparseSize)
		}
		assert.InEpsilon(t, distinct, unionOf(t, s).Count(), 3*0.0081)
	}
}

func TestDamagedSketchIsReportedOrStillWorks(t *testing.T) {
	rng, whole, corrupt := rand.New(rand.NewPCG(1, 0)), Sketch(Empty), 0
	for i := range 20 {
		whole, _, _ = whole.Add(strconv.Itoa(i), maxSparseSize)
	}
	for i := range 3000 {
		s := append(Sketch(nil), whole[:max(headerSize+1, len(whole)-rng.IntN(2)*rng.IntN(60))]...)
		s[headerSize+rng.IntN(len(s)-headerSize)] = byte(rng.Uint32())
		sound := new(Union).Include(s)
		s, _, ok := s.Add(strconv.Itoa(i), maxSparseSize)
		if !sound {
			corrupt++
		}
		require.True(t, ok || !sound)
		require.Equal(t, sound, new(Union).Include(s), "adding neither mends nor harms")
	}
	assert.Greater(t, corrupt, 1000)
}

func TestSaturatedSketchHasAPositiveCount(t *testing.T) {
	for _, rank := range []uint8{maxRank, registerMask} {
		var u Union
		for i := range registerCount {
			u.registers().setRegister(i, rank)
		}
		assert.Positive(t, unionOf(t, u.dense(Sketch(Empty))).Count())
	}
}
