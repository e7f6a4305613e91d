package engine

import "github.com/sellby-dev/sellby/engine/internal/keyspace"

// Memory is an engine's running count of the bytes that its data takes. The same calls give the same count on every run.
type Memory struct {
	Used    int64 // what [Config].MaxMemory limits
	Peak    int64 // the most that was ever used
	Base    int64 // the part that an empty engine counts
	Dataset int64 // the part for names and values, without the table that holds them
	Limit   int64 // MaxMemory as it is now, since a server's clients can change it
	Keys    int   // in all databases
}

// Memory returns the count, in constant time.
func (e *Engine) Memory() Memory {
	e.core.Lock()
	defer e.core.Unlock()
	return Memory(e.core.Memory())
}

// MemoryUsage returns a key's part of [Memory].Used.
func (db *DB) MemoryUsage(key string) (int, error) {
	ks := db.lock()
	defer db.unlock()
	it := ks.Peek(key)
	if !it.Exists() {
		return 0, ErrNotFound
	}
	return keyspace.SizeOf(it), nil
}

// Shrunk returns a channel that gets a signal each time that the count has fallen by a quarter, and by
// at least 4 MB. The Go runtime does not notice that by itself, so it is the time for debug.FreeOSMemory.
func (e *Engine) Shrunk() <-chan struct{} {
	e.core.Lock()
	defer e.core.Unlock()
	return e.core.Shrunk()
}
