package engine

// Len returns the number of keys, with those that have expired but are not yet reclaimed.
func (db *DB) Len() int { return db.Census().Keys }

// FlushDB removes every key of the database.
func (db *DB) FlushDB() {
	ks := db.lock()
	defer db.unlock()
	ks.flush()
	ks.announce(ClassDatabase, "flushdb", "")
}

// FlushAll removes every key of every database.
func (db *DB) FlushAll() {
	ks := db.lock()
	defer db.unlock()
	for _, each := range db.e.spaces {
		each.flush()
	}
	ks.announce(ClassDatabase, "flushall", "")
}

func (ks *keyspace) flush() {
	ks.breakWatchesOn(ks)
	ks.rememberFlush()
	ks.contents = contents{}
}

// SwapDB exchanges the data of two databases. Handles and clients keep their numbers.
func (db *DB) SwapDB(i, j int) error {
	ks := db.lock()
	defer db.unlock()
	if min(i, j) < 0 || max(i, j) >= Databases {
		return ErrNoSuchDB
	}
	if i == j {
		return nil
	}
	a, b := db.e.spaces[i], db.e.spaces[j]
	for _, watchers := range []*keyspace{a, b} {
		watchers.breakWatchesOn(a)
		watchers.breakWatchesOn(b)
	}
	a.contents, b.contents = b.contents, a.contents
	a.id, b.id = b.id, a.id
	ks.announce(ClassDatabase, "swapdb", "")
	return nil
}
