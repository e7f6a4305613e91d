package engine

import (
	"weak"

	"github.com/sellby-dev/sellby/engine/internal/dict"
	"github.com/sellby-dev/sellby/engine/internal/hll"
	"github.com/sellby-dev/sellby/engine/internal/zset"
)

// A longer slice is kept apart, so that small results do not keep its memory in use.
const maxScratch = 1024

// A buffer keeps a slice for reuse, but only until the next garbage
// collection, since old results would keep deleted values alive.
type buffer[T any] struct {
	small, large weak.Pointer[[]T]
}

// take returns an empty slice with room for n elements, which holds until the next take.
func (b *buffer[T]) take(n int) []T {
	size := &b.small
	if n > maxScratch {
		size = &b.large
	}
	kept := revive(size)
	if cap(*kept) < n {
		*kept = make([]T, 0, n+min(n, maxScratch))
	}
	return (*kept)[:0]
}

// revive returns what a weak pointer points to, which is a new zero value once the last has been collected.
func revive[T any](p *weak.Pointer[T]) *T {
	value := p.Value()
	if value == nil {
		value = new(T)
		*p = weak.Make(value)
	}
	return value
}

// results returns an empty slice with room for n results, reusing a buffer if the handle lends.
func results[T any](db *DB, b *buffer[T], n int) []T {
	if !db.lends() {
		return make([]T, 0, n)
	}
	return b.take(n)
}

// scratch holds the slices that lending handles return, and other buffers that are reused.
type scratch struct {
	strings  buffer[string]
	values   buffer[Value]
	flags    buffer[bool]
	pairs    buffer[Pair]
	scored   buffer[Scored]
	scores   buffer[Score]
	ttls     buffer[TTL]
	outcomes buffer[FieldOutcome]
	entries  weak.Pointer[entryList]

	union     weak.Pointer[hll.Union]
	weights   buffer[weighted]
	ranked    buffer[zset.Entry]
	matches   buffer[GeoMatch]
	sightings buffer[sighting]
	drawn     buffer[dict.Field]
	positions buffer[Position]
	sketch    []byte
	digits    [20]byte
}
