package keyspace

import "github.com/sellby-dev/sellby/engine/internal/table"

// A Detached is a key's value and TTL on their way to another key.
type Detached struct {
	// Object is nil for a string. A copy must replace it with a clone.
	Object Object

	text     table.Text
	deadline Deadline
	ttlSetBy uint32
}

// Detach returns what a key holds, and leaves the key.
func (ks *Space) Detach(it Item) Detached { return ks.detach(it, Item.Share) }

func (ks *Space) detach(it Item, text func(Item) table.Text) Detached {
	v := Detached{deadline: DeadlineOf(it), ttlSetBy: it.Meta().Origin}
	if it.Kind() == 0 {
		v.text = text(it)
	} else {
		v.Object = ks.Open(it)
	}
	return v
}

// Take removes a key, and returns what it held.
func (ks *Space) Take(it Item, cause Cause) Detached {
	v := ks.detach(it, Item.Surrender)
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
	ks.markNew(it)
	ks.Announce(ClassNew, "new", key)
	announce()
	if old.Exists() {
		ks.announceOverwrite(key, was, it.Kind())
	}
}
