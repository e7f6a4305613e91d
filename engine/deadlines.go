package engine

import "math/bits"

// The table's deadline column says when the sweep must look at a key. For a
// hash that is the earlier of the key's deadline and its first field's, so a
// hash keeps the key's own deadline itself.

func deadlineOf(it item) deadline {
	if typeOf(it) == TypeHash {
		return it.Object().(*hash).keyDeadline()
	}
	return it.Due()
}

func (ks *keyspace) setDeadline(it item, d deadline) {
	if old := deadlineOf(it); old != d {
		ks.volatile.subtract(old)
		ks.volatile.add(d)
	}
	it.Meta().Origin = ks.e.origin.pack()
	if typeOf(it) == TypeHash {
		h := it.Object().(*hash)
		h.setKeyDeadline(d)
		ks.scheduleHash(it, h)
	} else {
		ks.setDue(it, d)
	}
}

// scheduleHash follows any change to the deadlines in a hash.
func (ks *keyspace) scheduleHash(it item, h *hash) {
	ks.countHash(h, h.Volatile())
	ks.setDue(it, min(h.keyDeadline(), h.Earliest()))
}

// countHash brings the counts up to date for a hash that now has so many fields with a deadline.
func (ks *keyspace) countHash(h *hash, volatile int) {
	ks.volatileHashes += min(volatile, 1) - min(int(h.counted), 1)
	ks.volatileFields += volatile - int(h.counted)
	h.counted = int32(volatile)
}

func (ks *keyspace) setDue(it item, due deadline) {
	if ks.e.config.Sweep == SweepOrdered {
		ks.reorder(it, due)
	}
	ks.items.SetDue(it, due)
	ks.e.sweeper.expect(due)
}

// forgetDeadlines takes a value that is leaving out of the counts.
func (ks *keyspace) forgetDeadlines(it item) {
	ks.volatile.subtract(deadlineOf(it))
	if typeOf(it) == TypeHash {
		h := it.Object().(*hash)
		h.setKeyDeadline(never)
		ks.countHash(h, 0)
	}
}

// expireAt gives a key a deadline as EXPIRE does: one that has passed deletes it.
func (ks *keyspace) expireAt(it item, d deadline) {
	if d <= ks.e.now {
		ks.deleteAsOverdue(it, it.Key(), d)
		return
	}
	ks.setDeadline(it, d)
	ks.notify(ClassGeneric, "expire", it.Key())
}

// deleteAsOverdue removes a key, which may be missing, that is given a deadline that has passed.
func (ks *keyspace) deleteAsOverdue(it item, key string, d deadline) {
	ks.rememberPastDeadline(key, d)
	if it.Exists() {
		ks.unlink(it)
		ks.notify(ClassGeneric, "del", key)
	}
}

// storeOverdue stands in for a write whose deadline has passed. Unlike EXPIRE, Redis counts that as an expiry.
func (ks *keyspace) storeOverdue(old item, key string, d deadline) {
	ks.e.stats.ExpiredKeys++
	ks.deleteAsOverdue(old, key, d)
}

func (ks *keyspace) persist(it item) bool {
	if deadlineOf(it) == never {
		return false
	}
	ks.remember(CausePersisted, it)
	ks.setDeadline(it, never)
	ks.notify(ClassGeneric, "persist", it.Key())
	return true
}

// expireLazily deals with a key that is due when a command touches it, and
// reports whether it lives on. Of a large hash it reclaims only enough to know.
func (ks *keyspace) expireLazily(it item) bool {
	for ks.reclaim(it, CauseExpired) {
		if it.Due() > ks.e.now || it.Object().(*hash).SurelyLive(ks.e.now) {
			return true
		}
	}
	return false
}

// reclaim removes a key that is due, or a bounded number of its fields, and
// reports whether the key is left.
func (ks *keyspace) reclaim(it item, cause Cause) bool {
	d := deadlineOf(it)
	if d > ks.e.now {
		return ks.reclaimFields(it, cause)
	}
	key := it.Key()
	ks.remove(it, cause)
	ks.e.stats.ExpiredKeys++
	ks.e.reclaimed++
	ks.publishExpiration(key, Value{}, d)
	ks.notify(ClassExpired, "expired", key)
	return false
}

// A deadlineSum counts deadlines and adds them up in 128 bits, for an exact mean.
type deadlineSum struct {
	count     int
	high, low uint64
}

func (s *deadlineSum) add(d deadline) {
	if d != never {
		low, carry := bits.Add64(s.low, uint64(d), 0)
		s.count, s.high, s.low = s.count+1, s.high+carry, low
	}
}

func (s *deadlineSum) subtract(d deadline) {
	if d != never {
		low, borrow := bits.Sub64(s.low, uint64(d), 0)
		s.count, s.high, s.low = s.count-1, s.high-borrow, low
	}
}

func (s *deadlineSum) mean() deadline {
	mean, _ := bits.Div64(s.high, s.low, uint64(max(s.count, 1)))
	return deadline(mean)
}
