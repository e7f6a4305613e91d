package engine

import (
	"github.com/sellby-dev/sellby/engine/internal/dict"
)

// HGet returns a field's value, or [ErrNotFound].
func (db *DB) HGet(key, field string) (string, error) {
	ks := db.lock()
	defer db.unlock()
	h, _, err := ks.readHash(key, field)
	if f, ok := h.find(field); ok {
		return db.result(h.Value(f)), nil
	}
	return "", orNotFound(err)
}

// HMGet returns the values of fields, in the order asked for.
func (db *DB) HMGet(key string, fields ...string) ([]Value, error) {
	ks := db.lock()
	defer db.unlock()
	h, _, err := ks.readHash(key, fields...)
	if err != nil {
		return nil, err
	}
	values := results(db, &db.scratch().values, len(fields))
	for _, name := range fields {
		var v Value
		if f, ok := h.find(name); ok {
			v = Value{db.result(h.Value(f)), true}
		}
		values = append(values, v)
	}
	return values, nil
}

// HLen returns the number of fields. In a large hash it may include some that
// have expired but are not yet reclaimed.
func (db *DB) HLen(key string) (int, error) {
	ks := db.lock()
	defer db.unlock()
	h, _, err := ks.readHash(key)
	if h == nil {
		return 0, err
	}
	return h.Len(), nil
}

// HGetAll returns every field with its value. A small hash keeps the order of insertion.
func (db *DB) HGetAll(key string) ([]Pair, error) {
	ks := db.lock()
	defer db.unlock()
	h, err := ks.wholeHash(key)
	pairs := results(db, &db.scratch().pairs, h.Len())
	for f := range h.All() {
		pairs = append(pairs, db.pair(h, f))
	}
	return pairs, err
}

func (db *DB) pair(h *hash, f dict.Field) Pair {
	return Pair{db.result(h.Name(f)), db.result(h.Value(f))}
}

// HScan is [DB.Scan] over the fields of a hash. A small hash is returned whole.
func (db *DB) HScan(key string, cursor uint64, options ScanOptions) (pairs []Pair, next uint64, err error) {
	ks := db.lock()
	defer db.unlock()
	h, err := ks.wholeHash(key)
	pairs = results(db, &db.scratch().pairs, min(h.Len(), options.count()))
	next = h.Scan(h.epoch.place(cursor), options.countIn(h.outgrown), func(f dict.Field) {
		if options.matches(h.Name(f)) {
			pairs = append(pairs, db.pair(h, f))
		}
	})
	return pairs, h.epoch.cursor(next), err
}

// HRandField returns up to count distinct fields at random, or for a negative
// count exactly -count that may repeat, at most [MaxRandomDraws].
func (db *DB) HRandField(key string, count int) ([]Pair, error) {
	ks := db.lock()
	defer db.unlock()
	h, err := ks.wholeHash(key)
	if err != nil {
		return nil, err
	}
	fields, err := drawFields(ks, &h.Dict, count)
	pairs := results(db, &db.scratch().pairs, len(fields))
	for _, f := range fields {
		pairs = append(pairs, db.pair(h, f))
	}
	return pairs, err
}
