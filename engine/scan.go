package engine

import (
	"math"

	"github.com/sellby-dev/sellby/engine/glob"
)

// ScanOptions narrows a scan. The zero ScanOptions returns everything, ten at a time.
type ScanOptions struct {
	// Match is a pattern for [glob.Match]. It applies if it is not empty or MatchEmpty is set.
	Match      string
	MatchEmpty bool
	// Count is how many elements to look at, before any are filtered out.
	Count int
	// Type keeps only the keys of one type, in [DB.Scan].
	Type Type
}

func (o ScanOptions) count() int {
	if o.Count <= 0 {
		return 10
	}
	return o.Count
}

// countIn is count for a collection, which is scanned whole while Redis would keep it packed.
func (o ScanOptions) countIn(outgrown bool) int {
	if !outgrown {
		return math.MaxInt
	}
	return o.count()
}

func (o ScanOptions) filtered() bool { return o.Match != "*" && (o.Match != "" || o.MatchEmpty) }

func (o ScanOptions) matches(name string) bool { return !o.filtered() || glob.Match(o.Match, name) }

// Scan returns some keys, and the cursor to pass next: 0 to start, and 0 at the
// end. A key that exists throughout a scan is returned exactly once.
func (db *DB) Scan(cursor uint64, options ScanOptions) (keys []string, next uint64) {
	ks := db.lock()
	defer db.unlock()
	expected := min(options.count(), ks.Len())
	if options.filtered() || options.Type != TypeNone {
		expected = min(expected, maxScratch)
	}
	keys = results(db, &db.scratch().strings, expected)
	next = ks.Scan(cursor, options.count(), func(it item) {
		if options.matches(it.Key()) && ks.Live(it) && (options.Type == TypeNone || options.Type == typeOf(it)) {
			keys = append(keys, db.result(it.Key()))
		}
	})
	return keys, next
}

// Keys returns the keys that match a pattern for [glob.Match], in an order that repeats from run to run.
func (db *DB) Keys(pattern string) []string {
	keys, _ := db.Scan(0, ScanOptions{Match: pattern, MatchEmpty: true, Count: math.MaxInt})
	return keys
}

// RandomKey returns a uniformly chosen key, or [ErrNotFound].
func (db *DB) RandomKey() (string, error) {
	ks := db.lock()
	defer db.unlock()
	if it := ks.RandomItem(); it.Exists() {
		return db.result(it.Key()), nil
	}
	return "", ErrNotFound
}
