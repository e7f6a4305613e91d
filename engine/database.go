package engine

import "github.com/sellby-dev/sellby/engine/internal/keyspace"

// Len returns the number of keys, with those that have expired but are not yet reclaimed.
func (db *DB) Len() int { return db.Census().Keys }

// FlushDB removes every key of the database.
func (db *DB) FlushDB() {
	ks := db.lock()
	defer db.unlock()
	ks.Flush()
	ks.Announce(keyspace.ClassDatabase, "flushdb", "")
}

// FlushAll removes every key of every database.
func (db *DB) FlushAll() {
	ks := db.lock()
	defer db.unlock()
	for _, each := range db.engine().spaces {
		each.Flush()
	}
	ks.Announce(keyspace.ClassDatabase, "flushall", "")
}

// SwapDB exchanges the data of two databases. Handles and clients keep their numbers.
func (db *DB) SwapDB(i, j int) error {
	ks := db.lock()
	defer db.unlock()
	if min(i, j) < 0 || max(i, j) >= db.engine().Databases() {
		return ErrNoSuchDB
	}
	if i == j {
		return nil
	}
	spaces := db.engine().spaces
	keyspace.Swap(spaces[i].Space, spaces[j].Space)
	ks.Announce(keyspace.ClassDatabase, "swapdb", "")
	return nil
}
