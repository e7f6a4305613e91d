package engine

import (
	"time"

	"github.com/sellby-dev/sellby/engine/internal/keyspace"
	"github.com/sellby-dev/sellby/engine/number"
)

// An Object describes how a key is stored.
type Object struct {
	// Encoding is the name of the form that Redis would give the value.
	Encoding string
	// Idle is how long ago the key was last used, in whole seconds.
	Idle time.Duration
}

// Object describes a key without counting as a use of it.
func (db *DB) Object(key string) (Object, error) {
	ks := db.lock()
	defer db.unlock()
	it := ks.Inspect(key)
	if !it.Exists() {
		return Object{}, ErrNotFound
	}
	return Object{encodingOf(it, ks.Encodings()), ks.Idle(it)}, nil
}

func encodingOf(it item, limits *keyspace.Encodings) string {
	if c := collectionOf(it); c != nil {
		return c.encoding(limits)
	}
	if _, ok := number.ParseInt(it.Value()); ok {
		return "int"
	}
	if len(it.Value()) <= 44 {
		return "embstr"
	}
	return "raw"
}

// MemoryUsage estimates the bytes that a key and its value take.
func (db *DB) MemoryUsage(key string) (int, error) {
	ks := db.lock()
	defer db.unlock()
	it := ks.Peek(key)
	if !it.Exists() {
		return 0, ErrNotFound
	}
	size := keyspace.ItemOverhead + len(key) + len(it.Value())
	if c := collectionOf(it); c != nil {
		size += c.size()
	}
	return size, nil
}
