package engine

import (
	"math/rand/v2"
	"slices"

	"github.com/sellby-dev/sellby/engine/internal/dict"
)

// MaxRandomDraws is the most elements that a negative count may ask for.
const MaxRandomDraws = 1 << 24

// draw picks from size elements as SRANDMEMBER does: up to count distinct ones, or
// -count that may repeat. one picks any element, and all lists them. If walks is set, one takes linear time.
func draw[T comparable](rng *rand.Rand, count, size int, walks bool, one func() T, all func() []T) ([]T, error) {
	n := max(count, -count)
	switch {
	case count < -MaxRandomDraws:
		return nil, ErrOutOfRange
	case size == 0 || count == 0:
		return nil, nil
	case count >= size:
		return all(), nil
	case n*3 <= size && (!walks || n <= 4): // few enough to pick one by one
	case count > 0:
		picks := all()
		for i := range count {
			j := i + rng.IntN(size-i)
			picks[i], picks[j] = picks[j], picks[i]
		}
		return picks[:count], nil
	default:
		elements := all()
		one = func() T { return elements[rng.IntN(size)] }
	}
	picks, seen := make([]T, 0, n), make(map[T]struct{}, max(count, 0))
	for len(picks) < n {
		pick := one()
		if count > 1 {
			seen[pick] = struct{}{}
			if len(seen) == len(picks) {
				continue
			}
		}
		picks = append(picks, pick)
	}
	return picks, nil
}

func drawFields(ks *space, d *dict.Dict, count int) ([]dict.Field, error) {
	return draw(ks.Rand(), count, d.Len(), d.Packed(),
		func() dict.Field { return d.Random(ks.Rand()) },
		func() []dict.Field { return slices.AppendSeq(ks.scratch.drawn.take(d.Len()), d.All()) })
}
