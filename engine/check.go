package engine

import "fmt"

// Check verifies that the engine's counters and indexes agree with its data.
// An error means a bug in this package. It takes time in proportion to the data.
func (e *Engine) Check() error {
	e.lock()
	defer e.unlock()
	for _, ks := range e.spaces {
		if err := ks.check(); err != nil {
			return fmt.Errorf("database %d: %w", ks.index, err)
		}
	}
	return nil
}

func (ks *keyspace) check() error {
	var volatile deadlineSum
	hashes, fields, scheduled := 0, 0, 0
	for it := range ks.items.From(0) {
		volatile.add(deadlineOf(it))
		if c := collectionOf(it); c != nil && c.Len() == 0 && c.kind() != TypeStream {
			return fmt.Errorf("%q is empty", it.Key())
		}
		if h, ok := it.Object().(*hash); ok {
			if err := h.check(it.Due()); err != nil {
				return fmt.Errorf("%q: %w", it.Key(), err)
			}
			hashes += min(h.Volatile(), 1)
			fields += h.Volatile()
		}
		if ks.ordered != nil && it.Due() != never {
			if scheduled++; !ks.ordered.Has(dueSlot{it.Due(), it.Slot()}) {
				return fmt.Errorf("%q is not in the ordered index", it.Key())
			}
		}
	}
	switch {
	case volatile != ks.volatile:
		return fmt.Errorf("the deadlines %v are counted as %v", volatile, ks.volatile)
	case hashes != ks.volatileHashes:
		return fmt.Errorf("%d hashes with deadlines are counted as %d", hashes, ks.volatileHashes)
	case fields != ks.volatileFields:
		return fmt.Errorf("%d fields with deadlines are counted as %d", fields, ks.volatileFields)
	case ks.ordered != nil && scheduled != ks.ordered.Len():
		return fmt.Errorf("%d deadlines are indexed as %d", scheduled, ks.ordered.Len())
	}
	return ks.items.Check()
}

func (h *hash) check(due deadline) error {
	count, volatile, earliest := 0, 0, h.keyDeadline()
	for f := range h.All() {
		count++
		if d := h.Deadline(f); d != never {
			volatile, earliest = volatile+1, min(earliest, d)
		}
	}
	if count != h.Len() || volatile != h.Volatile() || earliest < due {
		return fmt.Errorf("%d fields, %d volatile and due at %d, are noted as %d, %d and %d",
			count, volatile, earliest, h.Len(), h.Volatile(), due)
	}
	return nil
}
