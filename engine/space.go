package engine

import "github.com/sellby-dev/sellby/engine/internal/keyspace"

type (
	item     = keyspace.Item
	deadline = keyspace.Deadline
)

const never = keyspace.Never

// A space is a database as the data types see it: the core's methods, with typed lookups and buffers added.
type space struct {
	*keyspace.Space
	scratch *scratch
}

// read looks a key up for a command that only reads, and opens its collection. A missing key is the zero item, and no error.
func (ks *space) read(key string, want Type) (item, error) {
	return ks.access(ks.Inspect(key), want, (*keyspace.Space).OpenToRead)
}

// write is read for a command that may change the key.
func (ks *space) write(key string, want Type) (item, error) {
	return ks.access(ks.Peek(key), want, (*keyspace.Space).Open)
}

func (ks *space) access(it item, want Type, open func(*keyspace.Space, item) keyspace.Object) (item, error) {
	if !it.Exists() {
		return it, nil
	}
	ks.Use(it)
	if typeOf(it) != want {
		return item{}, ErrWrongType
	}
	if want != TypeString {
		open(ks.Space, it)
	}
	return it, nil
}
