package engine

// A collection is a value of any type but string. It is a pointer, and its kind works on nil.
type collection interface {
	Len() int
	kind() Type
	clone() collection
	encoding(*Encodings) string // as OBJECT ENCODING names it
	size() int                  // in bytes, roughly
}

func collectionOf(it item) collection {
	c, _ := it.Object().(collection)
	return c
}

// reading returns a key's collection for a command that only reads, or nil if the key is missing.
func reading[C collection](ks *keyspace, key string) (c C, err error) {
	it, err := ks.read(key, c.kind())
	if it.Exists() {
		c = it.Object().(C)
	}
	return c, err
}

// writing returns a key's collection for a command that may change it, or nil if
// the key is missing. After a change, call [keyspace.changed] with the item.
func writing[C collection](ks *keyspace, key string) (c C, it item, err error) {
	if it, err = ks.write(key, c.kind()); it.Exists() {
		c = it.Object().(C)
	}
	return c, it, err
}

// creating is writing that makes a missing key, with a zero collection, which the caller must fill.
func creating[T any, C interface {
	*T
	collection
}](ks *keyspace, key string) (C, item, error) {
	c, it, err := writing[C](ks, key)
	if err == nil && c == nil {
		c = new(T)
		it = ks.create(key, "", c)
	}
	return c, it, err
}

// changed ends an update in place, which keeps the key's TTL. It announces the
// event, and removes the key if nothing is left in it.
func (ks *keyspace) changed(it item, event string) {
	ks.notify(typeOf(it).class(), event, it.Key())
	ks.dropIfEmpty(it, CauseEmptied)
}

// dropIfEmpty reports whether it removed the key. Only a stream outlives its last element.
func (ks *keyspace) dropIfEmpty(it item, cause Cause) bool {
	if t := typeOf(it); t == TypeString || t == TypeStream || it.Object().Len() > 0 {
		return false
	}
	ks.delete(it, cause)
	return true
}

// store ends a STORE command: the key comes to hold c, with no TTL, or is deleted if c is empty.
func (ks *keyspace) store(key string, c collection, event string) {
	switch old := ks.peek(key); {
	case c.Len() > 0:
		ks.put(old, key, "", c, never)
		ks.notify(c.kind().class(), event, key)
	case old.Exists():
		ks.delete(old, CauseDeleted)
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
	if stop = min(stop, length-1); start > stop {
		return 0, 0
	}
	return start, stop - start + 1
}
