package engine

import "github.com/sellby-dev/sellby/engine/internal/keyspace"

// A collection is a value of any type but string. It is a pointer, and its Tag works on nil.
type collection interface {
	keyspace.Object
	clone() collection
	encoding(*keyspace.Encodings) string // as OBJECT ENCODING names it
}

// A packable is a collection that the core keeps as bytes while it is small.
type packable interface {
	collection
	keyspace.Packable
}

func newPackable(tag uint8) keyspace.Packable {
	switch typeOfTag(tag) {
	case TypeHash:
		return new(hash)
	case TypeList:
		return new(list)
	case TypeSet:
		return new(set)
	}
	return new(sortedSet)
}

// open returns a key's collection until the call ends, or nil for a string.
func (ks *space) open(it item) collection {
	if typeOf(it) == TypeString {
		return nil
	}
	return ks.Open(it).(collection)
}

// view is open for only reading one key of many: the collection holds until the next view.
func (ks *space) view(it item) collection {
	if typeOf(it) == TypeString {
		return nil
	}
	return ks.View(it).(collection)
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

// creating is writing that makes a missing key, with an empty collection, which the caller must fill.
func creating[C packable](ks *space, key string) (C, item, error) {
	c, it, err := writing[C](ks, key)
	if err == nil && !it.Exists() {
		c, it = newKey[C](ks, key)
	}
	return c, it, err
}

// newKey makes a missing key, with an empty collection, which the caller must fill.
func newKey[C packable](ks *space, key string) (c C, it item) {
	object, it := ks.CreateEmpty(key, c.Tag())
	return object.(C), it
}

// changed ends an update in place, which keeps the key's TTL. It announces the
// event, and removes the key if nothing is left in it.
func (ks *space) changed(it item, event string) {
	ks.Notify(typeOf(it).class(), event, it.Key())
	ks.dropIfEmpty(it, keyspace.CauseEmptied)
}

// dropIfEmpty reports whether it removed the key. Only a stream outlives its last element.
func (ks *space) dropIfEmpty(it item, cause keyspace.Cause) bool {
	if t := typeOf(it); t == TypeString || t == TypeStream || ks.Open(it).Len() > 0 {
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
