package engine

import (
	"iter"
	"slices"

	"github.com/sellby-dev/sellby/engine/internal/keyspace"
)

// A DB is a handle on one of an engine's databases. What it returns belongs to the caller.
type DB keyspace.Handle[*Engine]

func (db *DB) handle() *keyspace.Handle[*Engine] { return (*keyspace.Handle[*Engine])(db) }
func (db *DB) engine() *Engine                   { return db.handle().Owner() }
func (db *DB) scratch() *scratch                 { return &db.engine().scratch }

// Index returns the database's number.
func (db *DB) Index() int { return db.handle().Index() }

// Quiet returns a handle whose reads leave no trace: they count as neither hits nor misses, and reset no idle time.
func (db *DB) Quiet() *DB {
	quiet := DB(db.handle().Quiet())
	return &quiet
}

// Atomically runs f with nothing else happening in the engine, and with time standing
// still. Within f use only the handle that it is given, and [Engine.Now]: any other
// call waits for f to return. An error does not undo the calls before it. Keys are
// evicted before f and not during it, and none of its writes fails for lack of memory.
func (db *DB) Atomically(f func(db *DB) error) error {
	db.lock()
	defer db.unlock()
	db.outOfMemory() // f may only read or delete, so it is not refused
	e := db.engine()
	now := e.core.Time()
	outer := e.standstill.Swap(&now)
	defer e.standstill.Store(outer)

	lease := keyspace.NewLease(false)
	lease.SetHeld(true)
	defer lease.SetHeld(false)
	inner := DB(db.handle().Under(lease))
	return f(&inner)
}

// lock starts every method, and unlock ends it.
func (db *DB) lock() *space {
	db.handle().Enter()
	return &db.engine().spaces[db.Index()]
}

func (db *DB) unlock() { db.handle().Leave() }

// lends reports whether this is the inside of a frontend.DB, the only kind of handle whose results are not copies.
func (db *DB) lends() bool { return db.handle().Lends() }

// result turns a string that points into the engine into one to return.
func (db *DB) result(s string) string { return db.handle().Result(s) }

// collect turns about n strings that point into the engine into ones to return.
func (db *DB) collect(texts iter.Seq[string], n int) []string {
	return db.resultsOf(slices.AppendSeq(results(db, &db.scratch().strings, n), texts))
}

// resultsOf is result for each of the strings, in place.
func (db *DB) resultsOf(texts []string) []string {
	for i := range texts {
		texts[i] = db.result(texts[i])
	}
	return texts
}

// A Value is a string that may be missing.
type Value struct {
	Text   string
	Exists bool
}

// A Pair is a key or a field with its value.
type Pair struct {
	Name, Value string
}
