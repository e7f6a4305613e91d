package engine

import (
	"iter"
	"slices"
	"strings"
	"time"
	"weak"

	"github.com/sellby-dev/sellby/engine/internal/dict"
	"github.com/sellby-dev/sellby/engine/internal/hll"
	"github.com/sellby-dev/sellby/engine/internal/table"
	"github.com/sellby-dev/sellby/engine/internal/zset"
)

// A DB is a handle on one of an engine's databases.
type DB struct {
	e       *Engine
	index   int
	held    bool // the engine is already locked for this handle
	lending bool // results may point into the engine
	quiet   bool // reads leave no trace
}

// Index returns the database's number.
func (db *DB) Index() int { return db.index }

// Quiet returns a handle whose reads leave no trace: they count as neither hits
// nor misses, and reset no idle time. One made within [DB.Atomically] must not outlive that call.
func (db *DB) Quiet() *DB {
	quiet := *db
	quiet.quiet = true
	return &quiet
}

// Atomically runs f with nothing else happening in the engine, and with time
// standing still. Within f use only the handle that it is given, and [Engine.Now]: any
// other call waits for f to return. An error does not undo the calls before it.
func (db *DB) Atomically(f func(db *DB) error) error {
	db.lock()
	defer db.unlock()
	now := time.UnixMicro(db.e.micros)
	outer := db.e.standstill.Swap(&now)
	defer db.e.standstill.Store(outer)
	inner := &DB{e: db.e, index: db.index, held: true, lending: db.lending, quiet: db.quiet}
	defer func() { *inner = *db }() // a handle that outlives f must lock again
	return f(inner)
}

// lock starts every method, and unlock ends it.
func (db *DB) lock() *keyspace {
	if !db.held {
		if db.e.beforeCall != nil {
			db.e.beforeCall()
		}
		db.e.lock()
	}
	db.e.quiet = db.quiet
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

// collect turns about n strings that point into the engine into ones to return.
func (db *DB) collect(texts iter.Seq[string], n int) []string {
	return db.resultsOf(slices.AppendSeq(results(db, &db.e.scratch.strings, n), texts))
}

// resultsOf is result for each of the strings, in place.
func (db *DB) resultsOf(texts []string) []string {
	for i := 0; !db.lending && i < len(texts); i++ {
		texts[i] = db.result(texts[i])
	}
	return texts
}

// scratch holds the slices that lending handles return, and other buffers that are reused.
type scratch struct {
	strings  buffer[string]
	values   buffer[Value]
	flags    buffer[bool]
	pairs    buffer[Pair]
	scored   buffer[Scored]
	scores   buffer[Score]
	ttls     buffer[TTL]
	outcomes buffer[FieldOutcome]
	fields   []string
	objects  []table.Object
	hints    table.Hints
	entries  weak.Pointer[entryList]

	union     weak.Pointer[hll.Union]
	weights   buffer[weighted]
	ranked    buffer[zset.Entry]
	matches   buffer[GeoMatch]
	sightings buffer[sighting]
	drawn     buffer[dict.Field]
	positions buffer[Position]
	list      *list // empty
	sketch    []byte
	digits    [20]byte
	warmth    byte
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
