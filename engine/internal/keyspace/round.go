package keyspace

import (
	"math"
	"slices"

	"github.com/google/btree"
	"github.com/zeebo/xxh3"

	"github.com/sellby-dev/sellby/engine/internal/table"
	"github.com/sellby-dev/sellby/engine/sweepmodel"
)

const (
	// stretch is how much of the order of hashes is listed at a time.
	stretch = 1 << 29
	lapEnd  = 1 << 32
	// A list is made again once the TTL writes since amount to one in so many of the keys.
	outdatedAt = 32
)

// A round takes the model of Redis's sweep through a database. The table keeps no order of hashes,
// so the round lists the keys ahead of it from time to time, and no other sweep pays for that order.
type round struct {
	ks     *Space
	id     uint16 // of the contents that the lists are of
	writes int64  // the sweeper's count, at this tick

	cursor   uint64   // the least hash that this lap has not passed
	listEnd  uint64   // the hash at which ahead ends
	ahead    []uint64 // a hash in the high half of each, and a slot in the low
	listedAt int64    // in writes

	hashes         *orderedIndex // those that have a field with a deadline, by the earliest
	hashesListedAt int64
}

func orderOf(it Item) uint64 { return xxh3.HashString(it.Key()) >> 32 }

// follow starts a tick.
func (r *round) follow(ks *Space, writes int64) {
	if r.id != ks.id {
		*r = round{id: ks.id}
	}
	r.ks, r.writes = ks, writes
	if r.outdated(r.listedAt, ks.volatile.count) {
		r.ahead, r.listEnd = r.ahead[:0], r.cursor
	}
}

func (r *round) outdated(listedAt int64, size int) bool {
	return outdatedAt*(r.writes-listedAt) > int64(size)
}

// Check implements [sweepmodel.Database].
func (r *round) Check(count int) (t sweepmodel.Tally, lapEnded bool) {
	if r.ks.items.Earliest() == Never {
		return t, true
	}
	for t.Checked < count {
		if !r.refill() {
			r.cursor, r.listEnd = 0, 0
			return t, true
		}
		order, it := r.ahead[0]>>32, r.ks.itemIn(table.Slot(r.ahead[0]&math.MaxUint32))
		r.cursor, r.ahead = order+1, r.ahead[1:]
		if !it.Exists() || orderOf(it) != order || DeadlineOf(it) == Never {
			continue
		}
		t.Checked++
		if DeadlineOf(it) <= r.ks.core.now {
			t.Stale++
			r.ks.reclaim(it, CauseSwept)
		}
	}
	return t, false
}

// refill lists further keys if none are ahead, and reports whether the lap has any left.
func (r *round) refill() bool {
	for len(r.ahead) == 0 && r.listEnd < lapEnd {
		r.cursor, r.listEnd, r.listedAt = r.listEnd, min(r.listEnd+stretch, lapEnd), r.writes
		r.ks.eachScheduled(func(it Item) {
			if order := orderOf(it); r.cursor <= order && order < r.listEnd {
				r.ahead = append(r.ahead, order<<32|uint64(it.Slot()))
			}
		})
		slices.Sort(r.ahead)
	}
	return len(r.ahead) > 0
}

// reclaimFields is the cycle for fields. It goes on until the engine's count of expired fields reaches a limit.
func (r *round) reclaimFields(limit int64) {
	ks := r.ks
	if ks.volatileHashes == 0 {
		r.hashes = nil
		return
	}
	// The few writes that do not outdate the list must not wait for ever.
	idle := r.hashes == nil || firstIn(r.hashes).due > ks.core.now
	if r.hashes == nil || r.outdated(r.hashesListedAt, ks.volatileHashes) || idle && r.writes != r.hashesListedAt {
		r.hashes, r.hashesListedAt = btree.NewG(32, dueSlot.before), r.writes
		ks.eachScheduled(r.listHash)
	}
	for firstIn(r.hashes).due <= ks.core.now && ks.core.stats.ExpiredFields < limit {
		first, _ := r.hashes.DeleteMin()
		it := ks.itemIn(first.slot)
		if !it.Exists() || DeadlineOf(it) <= ks.core.now { // a key that is due waits for the cycle for keys
			continue
		}
		if it.Due() > ks.core.now || ks.reclaim(it, CauseSwept) {
			r.listHash(it)
		}
	}
}

func (r *round) listHash(it Item) {
	if it.Due() < DeadlineOf(it) {
		r.hashes.ReplaceOrInsert(dueSlot{it.Due(), it.Slot()})
	}
}

// itemIn returns the item in a slot, or the zero item.
func (ks *Space) itemIn(slot table.Slot) (found Item) {
	ks.items.Scan(uint64(slot), 1, func(it Item) {
		if it.Slot() == slot {
			found = it
		}
	})
	return found
}

// eachScheduled visits the items that have a deadline, or a field with one.
func (ks *Space) eachScheduled(visit func(Item)) {
	// The table would take a sample of a whole block for one that is about to be deleted.
	const sampleSize = table.Block / 2
	for from := table.Slot(0); ; {
		next := ks.items.Sample(from, Never-1, sampleSize, func(it Item) {
			if it.Slot() >= from {
				visit(it)
			}
		})
		if next <= from { // it has wrapped around
			return
		}
		from = next
	}
}
