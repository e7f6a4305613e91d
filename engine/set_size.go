package engine

import (
	"unsafe"

	"github.com/sellby-dev/sellby/engine/internal/intset"
	"github.com/sellby-dev/sellby/engine/internal/keyspace"
	"github.com/sellby-dev/sellby/engine/internal/room"
	"github.com/sellby-dev/sellby/engine/view"
)

func (s *set) Size() int {
	size := int(unsafe.Sizeof(*s)) + cap(s.ints) + cap(s.names)
	if s.large != nil {
		size += int(unsafe.Sizeof(*s.large)) + s.large.Size()
	}
	return size
}

func (s *set) Shrink() {
	switch {
	case s.large == nil:
		s.ints, s.names = room.Trim(s.ints), s.names.Trimmed()
	case s.large.HasBecomeSmall():
		s.moveTo(set{})
		s.epoch++
	default:
		s.epoch.advanceIf(s.large.Shrink())
	}
}

func (s *set) Pack(dst []byte) ([]byte, bool) {
	switch {
	case s.large != nil || len(s.ints)+s.names.PackedSize() > keyspace.MaxPacked:
		return dst, false
	case s.form == formIntset:
		return append(append(dst, byte(s.form)), s.ints...), true
	}
	return s.epoch.pack(s.names.Pack(append(dst, byte(s.form)))), true
}

func (s *set) Unpack(packed string) {
	s.Clear()
	s.form = setForm(packed[0])
	if s.form == formIntset {
		s.ints = append(s.ints, intset.Set(view.Bytes(packed[1:]))...)
	} else {
		s.names.Unpack(s.epoch.unpack(packed[1:]))
	}
	s.count = int32(s.ints.Len() + s.names.Len())
}

func (s *set) Clear() { *s = set{ints: s.ints[:0], names: s.names[:0]} }
