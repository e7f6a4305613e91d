package engine

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTopIsTheStartOfTheSortedItems(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		items, n := make([]int, 1+rng.IntN(100)), 1+rng.IntN(1+rng.IntN(120))
		for i := range items {
			items[i] = rng.IntN(50)
		}
		want := slices.Sorted(slices.Values(items))[:min(n, len(items))]
		require.Equal(t, want, top(items, n, cmp.Compare))
	}
}
