package keyspace

import (
	"github.com/google/btree"

	"github.com/sellby-dev/sellby/engine/internal/table"
)

// An orderedIndex lists a keyspace's deadlines exactly, for [SweepOrdered].
type orderedIndex = btree.BTreeG[dueSlot]

type dueSlot struct {
	due  Deadline
	slot table.Slot
}

func (a dueSlot) before(b dueSlot) bool { return a.due < b.due || a.due == b.due && a.slot < b.slot }

// reorder moves an item in the index from its present deadline to due.
func (ks *Space) reorder(it Item, due Deadline) {
	if ks.ordered == nil {
		ks.ordered = btree.NewG(32, dueSlot.before)
	}
	if it.Due() == due {
		return
	}
	if it.Due() != Never {
		ks.ordered.Delete(dueSlot{it.Due(), it.Slot()})
	}
	if due != Never {
		ks.ordered.ReplaceOrInsert(dueSlot{due, it.Slot()})
	}
}

func (ks *Space) firstInOrder() dueSlot { return firstIn(ks.ordered) }

func firstIn(index *orderedIndex) dueSlot {
	if first, ok := index.Min(); ok {
		return first
	}
	return dueSlot{due: Never}
}
