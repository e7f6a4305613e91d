package zset

import (
	"github.com/sellby-dev/sellby/engine/internal/room"
)

// About how many bytes a tree takes for itself, for each node, for each entry beside its member, and for each vacant slot.
const (
	treeOverhead   = 512
	nodeOverhead   = 320
	entryOverhead  = 26
	vacantOverhead = 12
)

// Size returns about how many bytes the Set takes beside its own struct.
func (s *Set) Size() int {
	if s.large == nil {
		return cap(s.packed)
	}
	members := s.large.bytes * 4 / 3 // leaves are seldom full
	return treeOverhead + s.large.nodes*nodeOverhead + members + s.count*entryOverhead + len(s.large.vacant)*vacantOverhead
}

// Shrink gives back room that is mostly unused. It reports whether that voids the cursors of scans.
func (s *Set) Shrink() (moved bool) {
	switch {
	case s.large == nil:
		return false
	case room.IsSmall(s.count, s.large.bytes):
		small := Set{outgrown: true}
		for e := range s.All() {
			small.add(e)
		}
		*s = small
		return true
	case room.IsSparse(s.count, len(s.large.homes)):
		s.large = newTree(s.All(), s.count)
		return true
	}
	return false
}

// Pack appends the Set as bytes, unless its records take more than a limit of at most 512.
func (s *Set) Pack(dst []byte, limit int) ([]byte, bool) {
	if s.large != nil || len(s.packed) > limit {
		return dst, false
	}
	outgrown := byte(0)
	if s.outgrown {
		outgrown = 1
	}
	return append(append(dst, byte(s.count), outgrown), s.packed...), true
}

// Unpack undoes Pack, in the Set's own buffer.
func (s *Set) Unpack(packed string) {
	*s = Set{packed: s.packed[:0].extended(len(packed) - 2), count: int(packed[0]), outgrown: packed[1] == 1}
	copy(s.packed, packed[2:])
}

// Clear empties the Set, and keeps its buffer.
func (s *Set) Clear() { *s = Set{packed: s.packed[:0]} }
