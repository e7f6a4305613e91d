package table

import "math/bits"

// bounds is a heap-shaped tree of minimums. Its leaves, in the second half,
// hold a lower bound of each page's deadlines, and its root, at 1, bounds the
// whole table.
type bounds []Deadline

func (b bounds) leaf(page int) int { return len(b)/2 + page }

func (b bounds) earliest() Deadline {
	if len(b) == 0 {
		return Never
	}
	return b[1]
}

// lower makes the page's bound no later than d.
func (b bounds) lower(page int, d Deadline) {
	for i := b.leaf(page); i > 0 && d < b[i]; i /= 2 {
		b[i] = d
	}
}

func (b bounds) set(page int, d Deadline) {
	i := b.leaf(page)
	b[i] = d
	for ; i > 1; i /= 2 {
		b[i/2] = min(b[i], b[i^1])
	}
}

// next returns the first page from the given one whose bound is at most limit.
func (b bounds) next(from int, limit Deadline) (page int, ok bool) {
	leaves := len(b) / 2
	if from >= leaves {
		return 0, false
	}
	i := b.leaf(from)
	for b[i] > limit {
		for i&1 == 1 {
			i /= 2
		}
		if i == 0 {
			return 0, false
		}
		i++
	}
	for i < leaves {
		i *= 2
		if b[i] > limit {
			i++
		}
	}
	return i - leaves, true
}

// withRoomFor returns a tree with a leaf for the page.
func (b bounds) withRoomFor(page int) bounds {
	if page < len(b)/2 {
		return b
	}
	grown := make(bounds, 2<<bits.Len(uint(page)))
	for i := range grown {
		grown[i] = Never
	}
	for p, d := range b[len(b)/2:] {
		grown.lower(p, d)
	}
	return grown
}
