package table

import (
	"iter"
	"slices"
)

// A Calendar finds a table's items by a second deadline, which their owner keeps, and
// which is never before the table's. It is a second tree of lower bounds.
type Calendar struct {
	bounds     bounds
	deadlineOf func(Item) Deadline
}

// NewCalendar returns a calendar of the table as it is now.
func (t *Table) NewCalendar(deadlineOf func(Item) Deadline) *Calendar {
	return &Calendar{slices.Clone(t.bounds), deadlineOf}
}

// Note must follow each change of an item's second deadline.
func (c *Calendar) Note(it Item, d Deadline) {
	c.bounds = c.bounds.withRoomFor(it.slot.page())
	c.bounds.lower(it.slot.page(), d)
}

// Soonest returns the item with the earliest deadline, or the zero Item and Never.
func (c *Calendar) Soonest(t *Table) (Item, Deadline) {
	for c.bounds.earliest() != Never {
		bound := c.bounds.earliest()
		number, _ := c.bounds.next(0, bound)
		it, d := c.soonestIn(t, number)
		if d == bound {
			return it, d
		}
		c.bounds.set(number, d)
	}
	return Item{}, Never
}

func (c *Calendar) soonestIn(t *Table, number int) (soonest Item, earliest Deadline) {
	earliest = Never
	if number >= len(t.pages) || t.pages[number] == nil {
		return soonest, earliest
	}
	for i, due := range t.pages[number].deadlines {
		if due >= earliest {
			continue
		}
		it := t.At(Slot(number*pageSlots + i))
		if d := c.deadlineOf(it); d < earliest {
			soonest, earliest = it, d
		}
	}
	return soonest, earliest
}

// From yields each item that has a deadline, starting at a slot and wrapping around.
func (c *Calendar) From(t *Table, start Slot) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		if c.between(t, start, Slot(len(t.pages)*pageSlots), yield) {
			c.between(t, 0, start, yield)
		}
	}
}

// between reports whether yield wants more. It crosses out the pages in which it finds nothing.
func (c *Calendar) between(t *Table, from, to Slot, yield func(Item) bool) bool {
	for from < to {
		number, ok := c.bounds.next(from.page(), Never-1)
		first := Slot(number * pageSlots)
		if !ok || first >= to {
			break
		}
		p, end := t.pages[number], min(first+pageSlots, to)
		empty := from <= first && end == first+pageSlots
		for slot := max(from, first); p != nil && slot < end; slot++ {
			it := Item{p, slot}
			if it.Due() == Never || c.deadlineOf(it) == Never {
				continue
			}
			empty = false
			if !yield(it) {
				return false
			}
		}
		if empty {
			c.bounds.set(number, Never)
		}
		from = end
	}
	return true
}
