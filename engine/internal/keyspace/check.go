package keyspace

import (
	"fmt"

	"github.com/sellby-dev/sellby/engine/internal/table"
)

// Check verifies that the core's counters and indexes agree with its data.
// mayBeEmpty is the tag of the one type that outlives its last element.
func (core *Core) Check(mayBeEmpty uint8) error {
	var held table.Meter
	for _, ks := range core.spaces {
		if err := ks.check(mayBeEmpty, &held); err != nil {
			return fmt.Errorf("database %d: %w", ks.index, err)
		}
	}
	if counted := core.meter; held.Items != counted.Items || held.Bytes != counted.Bytes {
		return fmt.Errorf("%d keys of %d bytes are counted as %d of %d", held.Items, held.Bytes, counted.Items, counted.Bytes)
	}
	return nil
}

func (ks *Space) check(mayBeEmpty uint8, held *table.Meter) error {
	var volatile deadlineSum
	hashes, fields, scheduled := 0, 0, 0
	for it := range ks.items.From(0) {
		volatile.add(DeadlineOf(it))
		if it.Kind() != 0 && it.Kind() != mayBeEmpty && ks.View(it).Len() == 0 {
			return fmt.Errorf("%q is empty", it.Key())
		}
		if it.Object() != nil && it.ObjectSize() == 0 {
			return fmt.Errorf("%q was left open", it.Key())
		}
		held.Items++
		held.Bytes += it.Size()
		if it.Kind() == HashTag {
			h := fieldsIn(ks.View(it))
			if err := h.check(it.Due()); err != nil {
				return fmt.Errorf("%q: %w", it.Key(), err)
			}
			hashes += min(h.Volatile(), 1)
			fields += h.Volatile()
		}
		if ks.ordered != nil && it.Due() != Never {
			scheduled++
			if !ks.ordered.Has(dueSlot{it.Due(), it.Slot()}) {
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

func (h *Fields) check(due Deadline) error {
	count, volatile, earliest := 0, 0, h.keyDeadline()
	for f := range h.All() {
		count++
		if d := h.Deadline(f); d != Never {
			volatile, earliest = volatile+1, min(earliest, d)
		}
	}
	if count != h.Len() || volatile != h.Volatile() || earliest < due {
		return fmt.Errorf("%d fields, %d volatile and due at %d, are noted as %d, %d and %d",
			count, volatile, earliest, h.Len(), h.Volatile(), due)
	}
	return nil
}
