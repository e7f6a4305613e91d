package engine

import (
	"time"

	"github.com/sellby-dev/sellby/engine/internal/table"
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
	it := ks.inspect(key)
	if !it.Exists() {
		return Object{}, ErrNotFound
	}
	idle := max(0, int32(uint32(ks.e.now/1000)-it.Meta().Touched))
	return Object{encodingOf(it, &ks.e.encodings), time.Duration(idle) * time.Second}, nil
}

func encodingOf(it item, limits *Encodings) string {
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
	it := ks.peek(key)
	if !it.Exists() {
		return 0, ErrNotFound
	}
	size := table.ItemOverhead + len(key) + len(it.Value())
	if c := collectionOf(it); c != nil {
		size += c.size()
	}
	return size, nil
}
