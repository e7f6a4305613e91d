// Package table is a hash table built for expiry.
//
// Items sit in stable slots, in pages, behind an open-addressed index. Each
// page keeps its deadlines in a dense column, and a tree of lower bounds leads
// to the pages in which something may be due. The table holds deadlines but
// gives them no meaning: nothing is removed unless its owner deletes it.
package table

import (
	"iter"
	"math"
	"math/rand/v2"
)

// A Deadline is a time in Unix milliseconds, or Never.
type Deadline uint64

// Never is later than every time. The largest int64 is a legal deadline, so it cannot serve.
const Never Deadline = math.MaxUint64

// About how many bytes an item takes beside its key and value: for its entry and its part of the
// index and of the arena's spare room, and for each further column that its page has.
const (
	ItemOverhead   = 23
	ColumnOverhead = 8
)

// A Meter adds up what one or more tables hold.
type Meter struct {
	Items int
	Bytes int // of keys, values and objects

	spare spareAttachments // which the pages of those tables pass between them
}

// A Slot is an item's position. Slots are given out in the same order on every run.
type Slot uint32

func (s Slot) page() int { return int(s / pageSlots) }

// A Table maps keys to values and deadlines. The zero Table is empty.
type Table struct {
	index        index
	pages        []*page // nil where a page is empty
	bounds       bounds
	vacant       []int32 // the pages that have a free slot
	occupied     []int32 // the pages that have an item
	retired      retirement
	spare        *page // so that one key coming and going allocates nothing
	meter        *Meter
	count        int
	prefetchSink byte // takes what prefetching loads, so that the compiler keeps the loads
}

// Metered returns an empty table that counts on a meter which others may share.
func Metered(meter *Meter) Table { return Table{meter: meter} }

// Clear deletes every item.
func (t *Table) Clear() {
	for _, number := range t.occupied {
		t.meter.Items -= t.pages[number].count
		t.meter.Bytes -= t.pages[number].bytes
	}
	*t = Table{meter: t.meter}
}

// Bytes returns the count on the table's meter.
func (t *Table) Bytes() int {
	if t.meter == nil {
		return 0
	}
	return t.meter.Bytes
}

// Slots returns how many items the pages in use have room for.
func (t *Table) Slots() int { return len(t.occupied) * pageSlots }

// End returns a slot beyond those of all items.
func (t *Table) End() Slot { return Slot(len(t.pages) * pageSlots) }

// Len returns the number of items.
func (t *Table) Len() int { return t.count }

// At returns the item in a slot that holds one.
func (t *Table) At(slot Slot) Item { return Item{t.pages[slot.page()], slot} }

// Lookup returns the item in any slot, or the zero Item.
func (t *Table) Lookup(slot Slot) Item {
	if slot >= t.End() || t.pages[slot.page()] == nil || !t.pages[slot.page()].holds(uint8(slot)) {
		return Item{}
	}
	return t.At(slot)
}

// holds reports whether an item from the index or from a hint is still there, and has the key.
func (it Item) holds(key string) bool {
	return it.page != nil && it.page.holds(it.offset()) && it.Key() == key
}

// Find returns the item with the key, or the zero Item.
func (t *Table) Find(key string) Item {
	if t.count == 0 {
		return Item{}
	}
	hash := hashOf(key)
	s := t.index.shardOf(hash)
	for i := s.home(hash); s.cells[i] != 0; i = s.after(i) {
		if c := s.cells[i]; c.hash() == hash {
			if it := t.At(c.slot()); it.holds(key) {
				return it
			}
		}
	}
	return Item{}
}

// Insert adds a copy of a key that is not in the table, with no deadline.
func (t *Table) Insert(key, value string) Item {
	if len(t.vacant) == 0 {
		t.purgeIf(4*len(t.retired.pages) >= len(t.occupied))
	}
	if len(t.vacant) == 0 {
		t.vacant = append(t.vacant, int32(len(t.pages)))
		t.bounds = t.bounds.withRoomFor(len(t.pages))
		t.pages = append(t.pages, nil)
	}
	number := t.vacant[len(t.vacant)-1]
	p := t.pages[number]
	if p == nil {
		p = t.open(number)
	}
	it := Item{p, Slot(number)*pageSlots + Slot(p.claim())}
	if p.count == pageSlots {
		t.vacant = t.vacant[:len(t.vacant)-1]
	}
	p.write(it.offset(), key, value)
	t.index.add(newCell(hashOf(key), it.slot))
	t.count++
	return it
}

// Reserve makes room for n items in all, in the index of a table that has only been added to. It takes time in proportion to n.
func (t *Table) Reserve(n int) { t.index.reserve(n) }

// Delete removes an item. What was borrowed from it holds until the next insertion or change of a value.
func (t *Table) Delete(it Item) {
	t.count--
	p, number := it.page, it.slot.page()
	if !p.doomed {
		t.index.remove(newCell(hashOf(it.Key()), it.slot))
		if p.count == pageSlots {
			t.vacant = append(t.vacant, int32(number))
		}
	}
	p.release(it.offset())
	if p.count == 0 {
		t.close(number)
	}
}

func (t *Table) open(number int32) *page {
	p := t.spare
	t.spare = nil
	if p == nil {
		// Neighbouring records tend to be alike, so the latest page predicts this one.
		arenaSize := 0
		if n := len(t.occupied); n > 0 {
			arenaSize = t.pages[t.occupied[n-1]].arenaBytes
		}
		if t.meter == nil {
			t.meter = new(Meter)
		}
		p = newPage(t.meter, arenaSize)
	}
	p.listed, p.doomed = len(t.occupied), false
	t.occupied = append(t.occupied, number)
	t.pages[number] = p
	return p
}

func (t *Table) close(number int) {
	p, last := t.pages[number], t.occupied[len(t.occupied)-1]
	t.occupied[p.listed], t.pages[last].listed = last, p.listed
	t.occupied = t.occupied[:len(t.occupied)-1]
	t.pages[number], t.spare = nil, p
	t.bounds.set(number, Never)
	if t.count == 0 && len(t.pages) > 1 {
		*t = Table{spare: p, meter: t.meter}
	} else if p.doomed {
		t.retire(number)
	}
}

// From yields the items in slot order, starting at a slot. Items may be deleted meanwhile.
func (t *Table) From(start Slot) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		for slot := start; slot.page() < len(t.pages); slot++ {
			if p := t.pages[slot.page()]; p == nil {
				slot |= pageSlots - 1
			} else if p.holds(uint8(slot)) && !yield(Item{p, slot}) {
				return
			}
		}
	}
}

// Scan visits up to count items from a cursor, and returns the cursor to go on
// from, or 0 at the end. Items never move, so one that is present for a whole
// scan is visited exactly once.
func (t *Table) Scan(cursor uint64, count int, visit func(Item)) uint64 {
	for it := range t.From(Slot(min(cursor, math.MaxUint32))) {
		if count == 0 {
			return uint64(it.slot)
		}
		count--
		visit(it)
	}
	return 0
}

// Random returns a uniformly chosen item of a table that is not empty.
func (t *Table) Random(rng *rand.Rand) Item {
	for {
		n := Slot(rng.IntN(len(t.occupied) * pageSlots))
		if it := t.At(Slot(t.occupied[n.page()])*pageSlots + n%pageSlots); it.page.holds(it.offset()) {
			return it
		}
	}
}
