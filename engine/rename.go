package engine

import "github.com/sellby-dev/sellby/engine/internal/keyspace"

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
	source := ks.Peek(from)
	if !source.Exists() {
		return false, ErrNoSuchKey
	}
	old := ks.Peek(to)
	if from == to || old.Exists() && !replace {
		return false, nil
	}
	ks.Place(old, to, ks.Take(source, keyspace.CauseRenamed), func() {
		ks.Notify(keyspace.ClassGeneric, "rename_from", from)
		ks.Notify(keyspace.ClassGeneric, "rename_to", to)
	})
	return true, nil
}

// Move takes a key, with its TTL, to another database. It reports false if the
// key is missing here or exists there.
func (db *DB) Move(key string, toDB int) (bool, error) {
	ks := db.lock()
	defer db.unlock()
	target, err := db.target(toDB, key, key)
	if err != nil {
		return false, err
	}
	source := ks.Peek(key)
	if !source.Exists() || target.Peek(key).Exists() {
		return false, nil
	}
	target.Place(item{}, key, ks.Take(source, keyspace.CauseMoved), func() {
		ks.Notify(keyspace.ClassGeneric, "move_from", key)
		target.Notify(keyspace.ClassGeneric, "move_to", key)
	})
	return true, nil
}

// Copy copies a key, with its TTL, to a key of any database. It reports false
// if the source is missing, or if the destination exists and replace is not set.
func (db *DB) Copy(from, to string, toDB int, replace bool) (bool, error) {
	ks := db.lock()
	defer db.unlock()
	if db.outOfMemory() {
		return false, ErrOutOfMemory
	}
	target, err := db.target(toDB, from, to)
	if err != nil {
		return false, err
	}
	source := ks.Inspect(from)
	if !source.Exists() {
		return false, nil
	}
	ks.Use(source)
	old := target.Peek(to)
	if old.Exists() && !replace {
		return false, nil
	}
	v := ks.Detach(source)
	if c := ks.open(source); c != nil {
		v.Object = c.clone()
	}
	target.Place(old, to, v, func() { target.Notify(keyspace.ClassGeneric, "copy_to", to) })
	return true, nil
}

func (db *DB) target(index int, from, to string) (*space, error) {
	switch {
	case index < 0 || index >= db.engine().Databases():
		return nil, ErrNoSuchDB
	case index == db.Index() && from == to:
		return nil, ErrSameObject
	}
	return &db.engine().spaces[index], nil
}
