package engine

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestPlateausAgreeWithTheTableOfLengths(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	text := func() string {
		letters := make([]byte, rng.IntN(200))
		for i := range letters {
			letters[i] = byte(rng.IntN(1 + i%7))
		}
		return string(letters)
	}
	for range 100 {
		a, b := text(), text()
		flat, length := findPlateaus(a, b)
		row := make([]int, len(b)+1)
		for i := range len(a) {
			above := row
			row = make([]int, len(b)+1)
			for j := range len(b) {
				row[j+1] = max(row[j], above[j+1])
				if a[i] == b[j] {
					row[j+1] = above[j] + 1
				}
				if flat.at(i, j) != (row[j+1] == row[j]) {
					t.Fatalf("%q and %q differ at %d, %d", a, b, i, j)
				}
			}
		}
		require.Equal(t, row[len(b)], length)
	}
}
