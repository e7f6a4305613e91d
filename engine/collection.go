package engine

import "github.com/sellby-dev/sellby/engine/internal/keyspace"

// A collection is a value of any type but string. It is a pointer, and its Tag works on nil.
type collection interface {
	keyspace.Object
	clone() collection
	encoding(*keyspace.Encodings) string // as OBJECT ENCODING names it
	size() int                           // in bytes, roughly
}

func collectionOf(it item) collection {
	c, _ := it.Object().(collection)
	return c
}

// reading returns a key's collection for a command that only reads, or nil if the key is missing.
func reading[C collection](ks *space, key string) (c C, err error) {
	it, err := ks.read(key, typeOfTag(c.Tag()))
	if it.Exists() {
		c = it.Object().(C)
	}
	return c, err
}

// writing returns a key's collection for a command that may change it, or nil if
// the key is missing. After a change, call [space.changed] with the item.
func writing[C collection](ks *space, key string) (c C, it item, err error) {
	it, err = ks.write(key, typeOfTag(c.Tag()))
	if it.Exists() {
		c = it.Object().(C)
	}
	return c, it, err
}

// creating is writing that makes a missing key, with a zero collection, which the caller must fill.
func creating[T any, C interface {
	*T
	collection
}](ks *space, key string) (C, item, error) {
	c, it, err := writing[C](ks, key)
	if err == nil && c == nil {
		c = new(T)
		it = ks.Create(key, "", c)
	}
	return c, it, err
}

// changed ends an update in place, which keeps the key's TTL. It announces the
// event, and removes the key if nothing is left in it.
func (ks *space) changed(it item, event string) {
	ks.Notify(typeOf(it).class(), event, it.Key())
	ks.dropIfEmpty(it, keyspace.CauseEmptied)
}

// dropIfEmpty reports whether it removed the key. Only a stream outlives its last element.
func (ks *space) dropIfEmpty(it item, cause keyspace.Cause) bool {
	if t := typeOf(it); t == TypeString || t == TypeStream || it.Object().Len() > 0 {
		return false
	}
	ks.Delete(it, cause)
	return true
}

// store ends a STORE command: the key comes to hold c, with no TTL, or is deleted if c is empty.
func (ks *space) store(key string, c collection, event string) {
	switch old := ks.Peek(key); {
	case c.Len() > 0:
		ks.Put(old, key, "", c, never)
		ks.Notify(typeOfTag(c.Tag()).class(), event, key)
	case old.Exists():
		ks.Delete(old, keyspace.CauseDeleted)
	}
}

// span resolves inclusive positions that may count from the end to the n elements from an index.
func span(start, stop, length int) (index, n int) {
	if start < 0 {
		start = max(start+length, 0)
	}
	if stop < 0 {
		stop += length
	}
	stop = min(stop, length-1)
	if start > stop {
		return 0, 0
	}
	return start, stop - start + 1
}
