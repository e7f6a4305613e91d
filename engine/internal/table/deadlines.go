package table

import (
	"math/rand/v2"
	"slices"
)

// SetDue changes an item's deadline.
func (t *Table) SetDue(it Item, d Deadline) {
	it.page.setDeadline(it.offset(), d)
	t.bounds.lower(it.slot.page(), d)
}

// Earliest returns a lower bound of all deadlines.
func (t *Table) Earliest() Deadline { return t.bounds.earliest() }

// RandomBlock returns the first slot of a random page.
func (t *Table) RandomBlock(rng *rand.Rand) Slot {
	return Slot(rng.IntN(max(1, len(t.pages)))) * pageSlots
}

// Sample visits at most count items whose deadline is at most limit, all from
// one page: the first at or after the cursor that may hold any, wrapping around.
// The visitor may delete its item or change its deadline. Sample then makes the
// page's bound exact, and returns the cursor to go on from.
func (t *Table) Sample(cursor Slot, limit Deadline, count int, visit func(Item)) Slot {
	number, ok := t.bounds.next(cursor.page(), limit)
	if !ok {
		if number, ok = t.bounds.next(0, limit); !ok {
			return cursor
		}
	}
	p, first := t.pages[number], Slot(number)*pageSlots
	if number != cursor.page() {
		cursor = first
	}

	var found [pageSlots]uint8
	n, i, deadlines := 0, int(cursor-first), p.deadlines
	for ; i < pageSlots && n < count; i++ {
		if deadlines[i] <= limit {
			found[n] = uint8(i)
			n++
		}
	}
	if n == pageSlots && t.count >= prefetchFrom && !p.hasKinds() { // an item with a kind may be due and yet stay
		p.doomed = true
	} else {
		t.warmCells(p, found[:n])
	}
	for _, offset := range found[:n] {
		visit(Item{p, first + Slot(offset)})
	}

	if p.count > 0 {
		t.bounds.set(number, p.earliest())
	}
	return first + Slot(i)
}

// Block is the most items that one call of Sample can visit.
const Block = pageSlots

func (p *page) hasKinds() bool {
	return slices.ContainsFunc(p.entries[:], func(e entry) bool { return e.kind != 0 })
}

func (p *page) earliest() Deadline {
	a, b, c, d := Never, Never, Never, Never // four chains run in parallel
	for i := 0; i < pageSlots; i += 4 {
		a, b = min(a, p.deadlines[i]), min(b, p.deadlines[i+1])
		c, d = min(c, p.deadlines[i+2]), min(d, p.deadlines[i+3])
	}
	return min(a, b, c, d)
}
