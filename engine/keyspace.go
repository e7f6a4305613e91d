package engine

import "github.com/sellby-dev/sellby/engine/internal/table"

type (
	item     = table.Item
	deadline = table.Deadline
)

const never = table.Never

// A keyspace is the data of one database. Every lookup, creation and removal
// of a key goes through this file.
type keyspace struct {
	e     *Engine
	index int
	id    uint8 // names the contents in the history, and follows them through SwapDB
	contents
	watched map[string][]*Watch
}

// contents is what a flush discards.
type contents struct {
	items          table.Table
	ordered        *orderedIndex // only under SweepOrdered
	cursor         table.Slot    // where the sweep goes on
	volatile       deadlineSum   // of the keys that have a deadline
	volatileHashes int           // that have a field with a deadline
	volatileFields int
}

func (ks *keyspace) init(e *Engine, index int) {
	ks.e, ks.index, ks.id = e, index, uint8(index)
}

// peek returns a live key, or the zero item, and leaves no trace of a read.
func (ks *keyspace) peek(key string) item {
	it := ks.items.FindHinted(key, &ks.e.scratch.hints)
	if now := ks.e.now; it.Exists() && ks.items.Earliest() <= now && it.Due() <= now && !ks.expireLazily(it) {
		return item{}
	}
	return it
}

// inspect is peek that counts a hit or a miss.
func (ks *keyspace) inspect(key string) item {
	it := ks.peek(key)
	switch {
	case ks.e.quiet:
	case it.Exists():
		ks.e.stats.Hits++
	default:
		ks.e.stats.Misses++
		ks.announce(ClassMiss, "keymiss", key)
	}
	return it
}

// read looks a key up for a command that only reads. A missing key is the zero item, and no error.
func (ks *keyspace) read(key string, want Type) (item, error) {
	return ks.access(ks.inspect(key), want)
}

// write looks a key up for a command that may change it. A missing key is the zero item, and no error.
func (ks *keyspace) write(key string, want Type) (item, error) {
	return ks.access(ks.peek(key), want)
}

func (ks *keyspace) access(it item, want Type) (item, error) {
	if !it.Exists() {
		return it, nil
	}
	if ks.use(it); typeOf(it) != want {
		return item{}, ErrWrongType
	}
	return it, nil
}

// use resets the idle time of a key that was looked up.
func (ks *keyspace) use(it item) {
	if !ks.e.quiet {
		ks.touch(it)
	}
}

func (ks *keyspace) touch(it item) {
	// A needless store would take the cache line from the other cores.
	if meta, second := it.Meta(), uint32(ks.e.now/1000); meta.Touched != second {
		meta.Touched = second
	}
}

// create adds a missing key, which holds the object, or the text if the object is nil.
func (ks *keyspace) create(key, text string, object collection) item {
	it := ks.insert(key, text, object)
	ks.announce(ClassNew, "new", key)
	return it
}

func (ks *keyspace) insert(key, text string, object collection) item {
	it := ks.items.Insert(key, text)
	if ks.touch(it); object != nil {
		it.SetObject(object.kind().tag(), object)
	}
	return it
}

// put makes a key hold a new value, whatever it held, until the deadline d.
// old is the key's item, as peek gave it.
func (ks *keyspace) put(old item, key, text string, object collection, d deadline) item {
	if !old.Exists() {
		it := ks.create(key, text, object)
		ks.setDeadline(it, d)
		return it
	}
	was := typeOf(old)
	if d == never && deadlineOf(old) != never {
		ks.remember(CauseOverwritten, old)
	}
	ks.overwrite(old, text, object, d)
	ks.announceOverwrite(key, was, typeOf(old))
	return old
}

// overwrite leaves the key in its slot, so that a scan under way meets it exactly once.
func (ks *keyspace) overwrite(old item, text string, object collection, d deadline) {
	if typeOf(old) != TypeString || object != nil {
		ks.forgetDeadlines(old)
		ks.setDue(old, never)
		if object == nil {
			old.SetObject(0, nil)
		} else {
			old.SetObject(object.kind().tag(), object)
		}
	}
	old.SetValue(text)
	ks.touch(old)
	ks.setDeadline(old, d)
}

// remove is the one way in which a single key leaves.
func (ks *keyspace) remove(it item, cause Cause) {
	ks.remember(cause, it)
	ks.unlink(it)
}

func (ks *keyspace) unlink(it item) {
	ks.forgetDeadlines(it)
	if ks.ordered != nil {
		ks.setDue(it, never)
	}
	ks.items.Delete(it)
}

// delete removes a key as DEL does.
func (ks *keyspace) delete(it item, cause Cause) {
	key := it.Key()
	ks.remove(it, cause)
	ks.notify(ClassGeneric, "del", key)
}
