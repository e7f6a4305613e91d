package table

import (
	"fmt"
	"slices"
)

// Check reports the first way in which the table contradicts itself.
func (t *Table) Check() error {
	count, bytes := 0, 0
	for _, number := range t.occupied {
		bytes += t.pages[number].bytes
	}
	for it := range t.From(0) {
		count++
		bytes -= it.Size()
		if t.Find(it.Key()) != it {
			return fmt.Errorf("the index does not lead to %q", it.Key())
		}
		for i := t.bounds.leaf(it.slot.page()); i > 0; i /= 2 {
			if t.bounds[i] > it.Due() {
				return fmt.Errorf("%q is due at %d, before its bound %d", it.Key(), it.Due(), t.bounds[i])
			}
		}
	}
	if count != t.count {
		return fmt.Errorf("%d items are counted as %d", count, t.count)
	}
	if bytes != 0 {
		return fmt.Errorf("the count of bytes is off by %d", bytes)
	}
	return t.checkIndex()
}

// checkIndex makes sure that no cell outlives its item, except in a doomed or a retired page.
func (t *Table) checkIndex() error {
	retired := map[int]bool{}
	for _, number := range t.retired.pages {
		retired[int(number)] = true
	}
	for _, s := range slices.Compact(slices.Clone(t.index.shards)) {
		for _, c := range s.cells {
			if c == 0 || retired[c.slot().page()] {
				continue
			}
			it := t.At(c.slot())
			if !it.Exists() || !it.page.doomed && (!it.page.holds(it.offset()) || hashOf(it.Key()) != c.hash()) {
				return fmt.Errorf("the index has a stale cell for slot %d", c.slot())
			}
		}
	}
	return nil
}
