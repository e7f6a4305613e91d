package table

import "fmt"

// Check reports the first way in which the table contradicts itself.
func (t *Table) Check() error {
	count := 0
	for it := range t.From(0) {
		count++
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
	return nil
}
