package keyspace

import (
	"math/bits"

	"github.com/sellby-dev/sellby/engine/internal/dict"
)

// The table's deadline column says when the sweep must look at a key. For a
// hash that is the earlier of the key's deadline and its first field's, so a
// hash keeps the key's own deadline itself.

// DeadlineOf returns the deadline of a key itself.
func DeadlineOf(it Item) Deadline {
	if it.Kind() == HashTag {
		return deadlineOfHash(it)
	}
	return it.Due()
}

func deadlineOfHash(it Item) Deadline {
	if object := it.Object(); object != nil {
		return fieldsIn(object).keyDeadline()
	}
	d, _ := splitPacked(it.Value())
	return d
}

func (ks *Space) setDeadline(it Item, d Deadline) {
	if old := DeadlineOf(it); old != d {
		ks.volatile.subtract(old)
		ks.volatile.add(d)
	}
	it.Meta().Origin = ks.core.origin.pack()
	if ks.calendar != nil {
		ks.calendar.Note(it, d)
	}
	if it.Kind() == HashTag {
		mark := ks.core.openings()
		h := ks.openFields(it)
		h.setKeyDeadline(d)
		ks.scheduleHash(it, h)
		ks.core.closeSince(mark)
	} else {
		ks.setDue(it, d)
	}
}

// scheduleHash follows any change to the deadlines in a hash.
func (ks *Space) scheduleHash(it Item, h *Fields) {
	ks.countHash(h, h.Volatile())
	ks.setDue(it, min(h.keyDeadline(), h.Earliest()))
}

// countHash brings the counts up to date for a hash that now has so many fields with a deadline.
func (ks *Space) countHash(h *Fields, volatile int) {
	ks.recountFields(int(h.counted), volatile)
	h.counted = int32(volatile)
}

func (ks *Space) recountFields(was, is int) {
	ks.volatileHashes += min(is, 1) - min(was, 1)
	ks.volatileFields += is - was
}

func (ks *Space) setDue(it Item, due Deadline) {
	if ks.core.config.Sweep == SweepOrdered {
		ks.reorder(it, due)
	}
	ks.items.SetDue(it, due)
	ks.core.sweeper.expect(due)
}

// forgetDeadlines takes a value that is leaving out of the counts.
func (ks *Space) forgetDeadlines(it Item) {
	ks.volatile.subtract(DeadlineOf(it))
	switch {
	case it.Kind() != HashTag:
	case it.Object() == nil:
		_, fields := splitPacked(it.Value())
		ks.recountFields(dict.VolatileIn(fields), 0)
	default:
		h := fieldsIn(it.Object())
		h.setKeyDeadline(Never)
		ks.countHash(h, 0)
	}
}

// ExpireAt gives a key a deadline as EXPIRE does: one that has passed deletes it.
func (ks *Space) ExpireAt(it Item, d Deadline) {
	if d <= ks.core.now {
		ks.deleteAsOverdue(it, it.Key(), d)
		return
	}
	ks.setDeadline(it, d)
	ks.Notify(ClassGeneric, "expire", it.Key())
}

// deleteAsOverdue removes a key, which may be missing, that is given a deadline that has passed.
func (ks *Space) deleteAsOverdue(it Item, key string, d Deadline) {
	ks.rememberPastDeadline(key, d)
	if it.Exists() {
		ks.unlink(it)
		ks.Notify(ClassGeneric, "del", key)
	}
}

// StoreOverdue stands in for a write whose deadline has passed. Unlike EXPIRE, Redis counts that as an expiry.
func (ks *Space) StoreOverdue(old Item, key string, d Deadline) {
	ks.core.stats.ExpiredKeys++
	ks.deleteAsOverdue(old, key, d)
}

// Persist removes the deadline of a key, and reports whether it had one.
func (ks *Space) Persist(it Item) bool {
	if DeadlineOf(it) == Never {
		return false
	}
	ks.remember(CausePersisted, it)
	ks.setDeadline(it, Never)
	ks.Notify(ClassGeneric, "persist", it.Key())
	return true
}

// expireLazily deals with a key that is due when a command touches it, and
// reports whether it lives on. Of a large hash it reclaims only enough to know.
func (ks *Space) expireLazily(it Item) bool {
	if ks.core.keepsExpired && DeadlineOf(it) <= ks.core.now {
		return false
	}
	for ks.reclaim(it, CauseExpired) {
		if it.Due() > ks.core.now || fieldsIn(ks.View(it)).SurelyLive(ks.core.now) {
			return true
		}
	}
	return false
}

// reclaim removes a key that is due, or a bounded number of its fields, and
// reports whether the key is left.
func (ks *Space) reclaim(it Item, cause Cause) bool {
	d := DeadlineOf(it)
	if d > ks.core.now {
		return ks.reclaimFields(it, cause)
	}
	key := it.Key()
	ks.remove(it, cause)
	ks.core.stats.ExpiredKeys++
	ks.core.reclaimed++
	ks.tellListeners(Expiry{DB: ks.index, Key: key, Deadline: d})
	ks.Notify(ClassExpired, "expired", key)
	return false
}

// A deadlineSum counts deadlines and adds them up in 128 bits, for an exact mean.
type deadlineSum struct {
	count     int
	high, low uint64
}

func (s *deadlineSum) add(d Deadline) {
	if d != Never {
		low, carry := bits.Add64(s.low, uint64(d), 0)
		s.count, s.high, s.low = s.count+1, s.high+carry, low
	}
}

func (s *deadlineSum) subtract(d Deadline) {
	if d != Never {
		low, borrow := bits.Sub64(s.low, uint64(d), 0)
		s.count, s.high, s.low = s.count-1, s.high-borrow, low
	}
}

func (s *deadlineSum) mean() Deadline {
	mean, _ := bits.Div64(s.high, s.low, uint64(max(s.count, 1)))
	return Deadline(mean)
}
