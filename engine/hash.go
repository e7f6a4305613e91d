package engine

import (
	"unsafe"

	"github.com/sellby-dev/sellby/engine/internal/dict"
	"github.com/sellby-dev/sellby/engine/internal/keyspace"
)

type hash struct {
	keyspace.Fields
	epoch    epoch
	outgrown bool // what Redis keeps as a listpack
}

func (*hash) Tag() uint8 { return keyspace.HashTag }
func (h *hash) clone() collection {
	return &hash{Fields: keyspace.Fields{Dict: h.Clone()}, outgrown: h.outgrown}
}
func (h *hash) Size() int { return int(unsafe.Sizeof(*h)) + h.Dict.Size() }
func (h *hash) Shrink()   { h.epoch.advanceIf(h.Dict.Shrink()) }

func (h *hash) Pack(dst []byte) ([]byte, bool) {
	dst, ok := h.Fields.Pack(dst)
	outgrown := byte(0)
	if h.outgrown {
		outgrown = 1
	}
	return append(h.epoch.pack(dst), outgrown), ok
}

func (h *hash) Unpack(packed string) {
	last := len(packed) - 1
	h.outgrown = packed[last] == 1
	h.Fields.Unpack(h.epoch.unpack(packed[:last]))
}

func (h *hash) Clear() {
	h.Fields.Clear()
	h.epoch, h.outgrown = 0, false
}

func (h *hash) encoding(*keyspace.Encodings) string {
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
// zero item, with none of the named fields expired.
func (ks *space) liveHash(it item, names ...string) *hash {
	if !it.Exists() {
		return nil
	}
	h := it.Object().(*hash)
	ks.ExpireFields(it, &h.Fields, names)
	return h
}

// readHash returns a hash for reading the named fields, or nil if the key is missing.
func (ks *space) readHash(key string, names ...string) (*hash, item, error) {
	it, err := ks.read(key, TypeHash)
	return ks.liveHash(it, names...), it, err
}

// writeHash returns a hash for changing the named fields, or nil if the key is missing.
func (ks *space) writeHash(key string, names ...string) (*hash, item, error) {
	it, err := ks.write(key, TypeHash)
	return ks.liveHash(it, names...), it, err
}

// wholeHash returns a hash with no expired field at all. A missing key is an empty hash.
func (ks *space) wholeHash(key string) (*hash, error) {
	it, err := ks.read(key, TypeHash)
	if !it.Exists() {
		return new(hash), err
	}
	ks.ExpireAllFields(it)
	return ks.OpenToRead(it).(*hash), nil
}

// PrefetchMembers implements [keyspace.MemberPrefetcher].
func (h *hash) PrefetchMembers(names []string, _ []float64) { h.Prefetch(names) }
