package keyspace

import (
	"math/rand/v2"

	"github.com/sellby-dev/sellby/engine/internal/table"
)

type (
	// An Item refers to a key, until it is removed. The zero Item is a missing key.
	Item = table.Item
	// A Deadline is a time in Unix milliseconds, or Never.
	Deadline = table.Deadline
)

// Never is the deadline of what does not expire.
const Never = table.Never

// A Space is the data of one database. Every lookup, creation and removal
// of a key goes through this file.
type Space struct {
	core  *Core
	index int
	id    uint16 // names the contents in the history, and follows them through SwapDB
	contents
	watched map[string][]*Watch
}

// contents is what a flush discards.
type contents struct {
	items          table.Table
	calendar       *table.Calendar // of the keys' own deadlines, once an eviction has needed it
	ordered        *orderedIndex   // only under SweepOrdered
	cursor         table.Slot      // where the sweep goes on
	volatile       deadlineSum     // of the keys that have a deadline
	volatileHashes int             // that have a field with a deadline
	volatileFields int
}

func (ks *Space) init(core *Core, index int) {
	ks.core, ks.index, ks.id = core, index, uint16(index)
	ks.items = table.Metered(&core.meter)
}

// Now returns the time of the running call.
func (ks *Space) Now() Deadline { return ks.core.now }

// Rand returns the source of all random choices.
func (ks *Space) Rand() *rand.Rand { return ks.core.rng }

// Encodings returns the sizes in force, to be read only.
func (ks *Space) Encodings() *Encodings { return &ks.core.encodings }

// Peek returns a live key, or the zero item, and leaves no trace of a read.
func (ks *Space) Peek(key string) Item {
	it := ks.items.FindHinted(key, &ks.core.prefetcher.hints)
	if it.Exists() && ks.items.Earliest() <= ks.core.now && !ks.Live(it) {
		return Item{}
	}
	return it
}

// Live reports whether a key that was found has not expired, and reclaims it if it has.
func (ks *Space) Live(it Item) bool { return it.Due() > ks.core.now || ks.expireLazily(it) }

// Inspect is peek that counts a hit or a miss.
func (ks *Space) Inspect(key string) Item {
	it := ks.Peek(key)
	switch {
	case ks.core.quiet:
	case it.Exists():
		ks.core.stats.Hits++
	default:
		ks.core.stats.Misses++
		ks.Announce(ClassMiss, "keymiss", key)
	}
	return it
}

// Create adds a missing key, which holds the text, or else the object, which is then open.
func (ks *Space) Create(key, text string, object Object) Item {
	it := ks.insert(key, text, object)
	ks.Announce(ClassNew, "new", key)
	return it
}

func (ks *Space) insert(key, text string, object Object) Item {
	it := ks.items.Insert(key, text)
	ks.markNew(it)
	if object != nil {
		ks.setObject(it, object)
	}
	return it
}

// Put makes a key hold a new value, whatever it held, until the deadline d.
// old is the key's item, as Peek gave it. The object must not be changed afterwards.
func (ks *Space) Put(old Item, key, text string, object Object, d Deadline) Item {
	if object != nil {
		defer ks.core.closeSince(ks.core.openings())
	}
	if !old.Exists() {
		it := ks.Create(key, text, object)
		ks.setDeadline(it, d)
		return it
	}
	was := old.Kind()
	if d == Never && DeadlineOf(old) != Never {
		ks.remember(CauseOverwritten, old)
	}
	ks.overwrite(old, text, object, d)
	ks.Touch(old)
	ks.announceOverwrite(key, was, old.Kind())
	return old
}

// PutKeepingTTL makes a key that exists hold a string, and leaves its deadline and who set it.
func (ks *Space) PutKeepingTTL(old Item, key, text string) {
	setBy := old.Meta().Origin
	ks.Put(old, key, text, nil, DeadlineOf(old))
	old.Meta().Origin = setBy
}

// overwrite leaves the key in its slot, so that a scan under way meets it exactly once.
func (ks *Space) overwrite(old Item, text string, object Object, d Deadline) {
	if old.Kind() != 0 || object != nil {
		ks.forgetDeadlines(old)
		ks.setDue(old, Never)
		ks.setObject(old, object)
	}
	old.SetValue(text)
	ks.setDeadline(old, d)
}

// remove is the one way in which a single key leaves.
func (ks *Space) remove(it Item, cause Cause) {
	ks.remember(cause, it)
	ks.unlink(it)
}

func (ks *Space) unlink(it Item) {
	ks.forgetDeadlines(it)
	if ks.ordered != nil {
		ks.setDue(it, Never)
	}
	ks.items.Delete(it)
}

// Delete removes a key as DEL does.
func (ks *Space) Delete(it Item, cause Cause) {
	key := it.Key()
	ks.remove(it, cause)
	ks.Notify(ClassGeneric, "del", key)
}
