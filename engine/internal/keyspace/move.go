package keyspace

// A Detached is a key's value and TTL on their way to another key.
type Detached struct {
	// Object is nil for a string. A copy must replace it with a clone.
	Object Object

	text     string
	deadline Deadline
	ttlSetBy uint32
}

// Detach returns what a key holds, and leaves the key.
func Detach(it Item) Detached {
	object, _ := it.Object().(Object)
	return Detached{object, it.Snapshot(), DeadlineOf(it), it.Meta().Origin}
}

// Take removes a key, and returns what it held.
func (ks *Space) Take(it Item, cause Cause) Detached {
	v := Detach(it)
	ks.remove(it, cause)
	return v
}

// Place makes a new key of v, in place of old, which may be missing. announce sends
// the command's own events, which in Redis's order come between those of the core.
func (ks *Space) Place(old Item, key string, v Detached, announce func()) {
	it, was := old, uint8(0)
	if old.Exists() {
		was = old.Kind()
		ks.remember(CauseDeleted, old)
	} else {
		it = ks.insert(key, "", nil)
	}
	ks.overwrite(it, "", v.Object, v.deadline)
	it.Adopt(v.text)
	it.Meta().Origin = v.ttlSetBy
	ks.Announce(ClassNew, "new", key)
	announce()
	if old.Exists() {
		ks.announceOverwrite(key, was, it.Kind())
	}
}
