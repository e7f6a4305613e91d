package engine

import (
	"strings"

	"github.com/sellby-dev/sellby/engine/internal/dict"
)

type hash struct {
	dict.Dict
	untilNever deadline // the key's deadline, counted back from never so that the zero hash has none
	counted    int32    // in keyspace.volatileFields
	outgrown   bool     // what Redis keeps as a listpack
}

func (h *hash) keyDeadline() deadline     { return never - h.untilNever }
func (h *hash) setKeyDeadline(d deadline) { h.untilNever = never - d }

func (*hash) kind() Type          { return TypeHash }
func (h *hash) clone() collection { return &hash{Dict: h.Clone(), outgrown: h.outgrown} }
func (h *hash) size() int         { return 80 + h.Size() }

func (h *hash) encoding(*Encodings) string {
	switch {
	case h.outgrown:
		return "hashtable"
	case h.Volatile() > 0:
		return "listpackex"
	}
	return "listpack"
}

// find is Find that also works on the nil hash of a missing key.
func (h *hash) find(name string) (dict.Field, bool) {
	if h == nil {
		return dict.Field{}, false
	}
	return h.Find(name)
}

// liveHash returns the hash of a key that was just looked up, or nil for the
// zero item, with none of the named fields expired. The lookup has shown that
// some field is live, so the key stays.
func (ks *keyspace) liveHash(it item, names ...string) *hash {
	if !it.Exists() {
		return nil
	}
	h := it.Object().(*hash)
	if h.Earliest() > ks.e.now {
		return h
	}
	for _, name := range names {
		if f, ok := h.Find(name); ok && h.Deadline(f) <= ks.e.now {
			ks.expireField(it.Key(), name, h.Deadline(f), CauseExpired)
			h.Delete(f)
		}
	}
	ks.fieldsChanged(it, h, "hexpired")
	return h
}

// readHash returns a hash for reading the named fields, or nil if the key is missing.
func (ks *keyspace) readHash(key string, names ...string) (*hash, item, error) {
	it, err := ks.read(key, TypeHash)
	return ks.liveHash(it, names...), it, err
}

// writeHash returns a hash for changing the named fields, or nil if the key is missing.
func (ks *keyspace) writeHash(key string, names ...string) (*hash, item, error) {
	it, err := ks.write(key, TypeHash)
	return ks.liveHash(it, names...), it, err
}

// wholeHash returns a hash with no expired field at all. A missing key is an empty hash.
func (ks *keyspace) wholeHash(key string) (*hash, error) {
	it, err := ks.read(key, TypeHash)
	if !it.Exists() {
		return new(hash), err
	}
	for it.Due() <= ks.e.now {
		ks.reclaimFields(it, CauseExpired)
	}
	return it.Object().(*hash), nil
}

// reclaimFields removes a bounded number of expired fields, and reports whether the key is left.
func (ks *keyspace) reclaimFields(it item, cause Cause) bool {
	h, key := it.Object().(*hash), it.Key()
	h.Reclaim(ks.e.now, func(name string, d deadline) { ks.expireField(key, name, d, cause) })
	ks.fieldsChanged(it, h, "hexpired")
	return !ks.dropIfEmpty(it, CauseFieldsExpired)
}

// expireField accounts for a field that is about to be reclaimed.
func (ks *keyspace) expireField(key, name string, d deadline, cause Cause) {
	ks.e.stats.ExpiredFields++
	ks.e.reclaimed++
	ks.rememberField(cause, key, name, d)
	ks.publishExpiration(key, Value{name, true}, d)
	if ks.observed() {
		ks.noteField(strings.Clone(name))
	}
}

func (ks *keyspace) deleteField(key string, h *hash, f dict.Field, name string) {
	ks.rememberField(CauseDeleted, key, name, h.Deadline(f))
	h.Delete(f)
	ks.noteField(name)
}

// deleteFieldAsOverdue removes a field that is given a deadline that has passed, which Redis counts as an expiry.
func (ks *keyspace) deleteFieldAsOverdue(key string, h *hash, f dict.Field, name string, d deadline) {
	ks.e.stats.ExpiredFields++
	ks.rememberField(CauseDeleted, key, name, d)
	h.Delete(f)
	ks.noteField(name)
}

// noteField adds a field to the event that the next fieldsChanged announces.
func (ks *keyspace) noteField(name string) {
	if ks.observed() {
		ks.e.scratch.fields = append(ks.e.scratch.fields, name)
	}
}

// fieldsChanged follows every change to a hash. It announces an event for the noted fields, if there are any.
func (ks *keyspace) fieldsChanged(it item, h *hash, event string) {
	ks.scheduleHash(it, h)
	if s := &ks.e.scratch; len(s.fields) > 0 {
		ks.emit(ClassHash, event, it.Key(), s.fields, true)
		if clear(s.fields); cap(s.fields) > maxScratch {
			s.fields = nil
		}
		s.fields = s.fields[:0]
	}
}
