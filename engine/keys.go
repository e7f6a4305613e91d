package engine

import "github.com/sellby-dev/sellby/engine/internal/keyspace"

// Del removes keys, and returns how many of them existed.
func (db *DB) Del(keys ...string) int {
	ks := db.lock()
	defer db.unlock()
	return countLive(keys, ks.Peek, func(it item) { ks.Delete(it, keyspace.CauseDeleted) })
}

// Exists returns how many of the keys exist. A repeated key counts each time.
func (db *DB) Exists(keys ...string) int {
	ks := db.lock()
	defer db.unlock()
	return countLive(keys, ks.Inspect, func(item) {})
}

// Touch is [DB.Exists] that also resets the keys' idle time.
func (db *DB) Touch(keys ...string) int {
	ks := db.lock()
	defer db.unlock()
	return countLive(keys, ks.Inspect, ks.MarkUsed)
}

func countLive(keys []string, find func(string) item, visit func(item)) (count int) {
	for _, key := range keys {
		if it := find(key); it.Exists() {
			visit(it)
			count++
		}
	}
	return count
}

// Type returns the type of a key's value, or [TypeNone].
func (db *DB) Type(key string) Type {
	ks := db.lock()
	defer db.unlock()
	if it := ks.Inspect(key); it.Exists() {
		return typeOf(it)
	}
	return TypeNone
}
