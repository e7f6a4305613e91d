package engine

// Rename gives a key, with its TTL, another name, replacing whatever had that name.
func (db *DB) Rename(from, to string) error {
	_, err := db.rename(from, to, true)
	return err
}

// RenameNX is [DB.Rename] that reports false if the new name is taken.
func (db *DB) RenameNX(from, to string) (bool, error) { return db.rename(from, to, false) }

func (db *DB) rename(from, to string, replace bool) (bool, error) {
	ks := db.lock()
	defer db.unlock()
	source := ks.peek(from)
	if !source.Exists() {
		return false, ErrNoSuchKey
	}
	old := ks.peek(to)
	if from == to || old.Exists() && !replace {
		return false, nil
	}
	v := ks.take(source, CauseRenamed)
	was := ks.place(old, to, v)
	ks.notify(ClassGeneric, "rename_from", from)
	ks.notify(ClassGeneric, "rename_to", to)
	ks.announceReplaced(to, was, v.kind)
	return true, nil
}

// Move takes a key, with its TTL, to another database. It reports false if the
// key is missing here or exists there.
func (db *DB) Move(key string, toDB int) (bool, error) {
	ks := db.lock()
	defer db.unlock()
	target, err := ks.target(toDB, key, key)
	if err != nil {
		return false, err
	}
	source := ks.peek(key)
	if !source.Exists() || target.peek(key).Exists() {
		return false, nil
	}
	target.place(item{}, key, ks.take(source, CauseMoved))
	ks.notify(ClassGeneric, "move_from", key)
	target.notify(ClassGeneric, "move_to", key)
	return true, nil
}

// Copy copies a key, with its TTL, to a key of any database. It reports false
// if the source is missing, or if the destination exists and replace is not set.
func (db *DB) Copy(from, to string, toDB int, replace bool) (bool, error) {
	ks := db.lock()
	defer db.unlock()
	target, err := ks.target(toDB, from, to)
	if err != nil {
		return false, err
	}
	source := ks.inspect(from)
	if !source.Exists() {
		return false, nil
	}
	old := target.peek(to)
	if old.Exists() && !replace {
		return false, nil
	}
	v := valueOf(source)
	if v.object != nil {
		v.object = v.object.clone()
	}
	was := target.place(old, to, v)
	target.notify(ClassGeneric, "copy_to", to)
	target.announceReplaced(to, was, v.kind)
	return true, nil
}

func (ks *keyspace) target(index int, from, to string) (*keyspace, error) {
	switch {
	case index < 0 || index >= Databases:
		return nil, ErrNoSuchDB
	case index == ks.index && from == to:
		return nil, ErrSameObject
	}
	return ks.e.spaces[index], nil
}

// A looseValue is a key's value and TTL on their way to another key.
type looseValue struct {
	kind     Type
	text     string
	object   collection
	deadline deadline
	ttlSetBy uint32
}

func valueOf(it item) looseValue {
	return looseValue{typeOf(it), it.Snapshot(), collectionOf(it), deadlineOf(it), it.Meta().Origin}
}

func (ks *keyspace) take(it item, cause Cause) looseValue {
	v := valueOf(it)
	ks.remove(it, cause)
	return v
}

// place makes a new key of v, in place of old, and returns the type that old had.
func (ks *keyspace) place(old item, key string, v looseValue) (was Type) {
	it := old
	if old.Exists() {
		was = typeOf(old)
		ks.remember(CauseDeleted, old)
	} else {
		it = ks.insert(key, "", nil)
	}
	ks.overwrite(it, "", v.object, v.deadline)
	it.Adopt(v.text)
	it.Meta().Origin = v.ttlSetBy
	ks.announce(ClassNew, "new", key)
	return was
}

func (ks *keyspace) announceReplaced(key string, was, is Type) {
	if was != TypeNone {
		ks.announceOverwrite(key, was, is)
	}
}
