package engine

import (
	"strings"

	"github.com/sellby-dev/sellby/engine/internal/table"
)

// A DB is a handle on one of an engine's databases.
type DB struct {
	e       *Engine
	index   int
	held    bool // the engine is already locked for this handle
	lending bool // results may point into the engine
}

// Index returns the database's number.
func (db *DB) Index() int { return db.index }

// Atomically runs f with nothing else happening in the engine, and with time
// standing still. Within f use only the handle that it is given: any other
// waits for f to return. An error does not undo the calls before it.
func (db *DB) Atomically(f func(db *DB) error) error {
	db.lock()
	defer db.unlock()
	inner := &DB{e: db.e, index: db.index, held: true, lending: db.lending}
	defer func() { *inner = *db }() // a handle that outlives f must lock again
	return f(inner)
}

// lock starts every method, and unlock ends it.
func (db *DB) lock() *keyspace {
	if !db.held {
		db.e.lock()
	}
	return db.e.spaces[db.index]
}

func (db *DB) unlock() {
	if !db.held {
		db.e.unlock()
	}
}

// result turns a string that points into the engine into one to return.
func (db *DB) result(s string) string {
	if db.lending {
		return s
	}
	return strings.Clone(s)
}

// scratch holds the slices that lending handles return, and other buffers that are reused.
type scratch struct {
	strings  []string
	values   []Value
	flags    []bool
	pairs    []Pair
	scored   []Scored
	scores   []Score
	ttls     []TTL
	outcomes []FieldOutcome
	fields   []string
	objects  []table.Object
	entries  entryList
	sketch   []byte
	digits   [20]byte
	warmth   byte
}

// A larger buffer is not kept for reuse: it would pin the memory of one big reply.
const maxScratch = 1024

// results returns an empty slice with room for n results, reusing buffer if the handle lends.
func results[T any](db *DB, buffer *[]T, n int) []T {
	if !db.lending || n > maxScratch {
		return make([]T, 0, n)
	}
	if cap(*buffer) < n {
		*buffer = make([]T, 0, min(2*n, maxScratch))
	}
	return (*buffer)[:0]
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
