package engine

import (
	"math/rand/v2"
	"slices"

	"github.com/sellby-dev/sellby/engine/internal/dict"
)

// MaxRandomDraws is the most elements that a negative count may ask for.
const MaxRandomDraws = 1 << 24

// draw picks from size elements as SRANDMEMBER does: up to count distinct ones,
// or -count that may repeat. one picks any element, and all lists them.
func draw[T comparable](rng *rand.Rand, count, size int, one func() T, all func() []T) ([]T, error) {
	switch {
	case count < -MaxRandomDraws:
		return nil, ErrOutOfRange
	case size == 0 || count == 0:
		return nil, nil
	case count >= size:
		return all(), nil
	case count*3 > size:
		picks := all()
		rng.Shuffle(size, func(i, j int) { picks[i], picks[j] = picks[j], picks[i] })
		return picks[:count], nil
	case -count > size:
		elements := all()
		one = func() T { return elements[rng.IntN(size)] }
	}
	picks := slices.Grow([]T(nil), max(count, -count))
	seen := map[T]bool{}
	for len(picks) < max(count, -count) {
		pick := one()
		if count > 1 {
			if seen[pick] {
				continue
			}
			seen[pick] = true
		}
		picks = append(picks, pick)
	}
	return picks, nil
}

func drawFields(ks *keyspace, d *dict.Dict, count int) ([]dict.Field, error) {
	return draw(ks.e.rng, count, d.Len(),
		func() dict.Field { return d.Random(ks.e.rng) },
		func() []dict.Field { return slices.Collect(d.All()) })
}
