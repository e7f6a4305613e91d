// Package nameset holds a small set of strings in the order of insertion, in
// one allocation with three bytes for each beside its own.
package nameset

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"math"
	"slices"

	"github.com/sellby-dev/sellby/engine/internal/room"
	"github.com/sellby-dev/sellby/engine/view"
)

// MaxLen is the most names that a Set holds.
const MaxLen = 512

// A Set is a header, a tag for each slot, an end for each slot, and the names.
// The header counts the names and the slots. A tag is a byte of a name's hash,
// so a search reads little else. An end is where a name stops, counted from the
// start of the first. A Set of no bytes is empty.
type Set []byte

const (
	countAt, slotsAt, tagsAt = 0, 2, 4
	slotSize                 = 3
)

var seed = maphash.MakeSeed()

func tagOf(name string) byte { return byte(maphash.String(seed, name)) }

func (s Set) number(at int) int   { return int(binary.LittleEndian.Uint16(s[at:])) }
func (s Set) setNumber(at, n int) { binary.LittleEndian.PutUint16(s[at:], uint16(n)) }
func (s Set) endAt(i int) int     { return tagsAt + s.number(slotsAt) + 2*i }
func (s Set) namesAt() int        { return tagsAt + slotSize*s.number(slotsAt) }

// Len returns the number of names.
func (s Set) Len() int {
	if len(s) == 0 {
		return 0
	}
	return s.number(countAt)
}

// offset returns where the name with an index starts, or for Len where the last one stops.
func (s Set) offset(i int) int {
	if i == 0 {
		return s.namesAt()
	}
	return s.namesAt() + s.number(s.endAt(i-1))
}

// At returns the name with an index, borrowed until the next Delete.
func (s Set) At(i int) string {
	name := s[s.offset(i):s.offset(i+1)]
	return view.String(name)
}

// Find returns a name's index, and whether it is there.
func (s Set) Find(name string) (int, bool) {
	tag := tagOf(name)
	for i, n := 0, s.Len(); i < n; i++ {
		skip := bytes.IndexByte(s[tagsAt+i:tagsAt+n], tag)
		if skip < 0 {
			break
		}
		i += skip
		if s.At(i) == name {
			return i, true
		}
	}
	return 0, false
}

// Add copies in a missing name, unless it reports that the Set has no room for it.
func (s *Set) Add(name string) bool {
	n, size := s.Len(), s.bytes()+len(name)
	if n == MaxLen || size > math.MaxUint16 {
		return false
	}
	switch {
	case n == 0:
		*s = Set(nil).withRoom(*s, 1, size)
	case n == s.number(slotsAt) || len(*s)+len(name) > cap(*s):
		*s = s.withRoom(nil, n+1, size)
	}
	*s = append(*s, name...)
	(*s)[tagsAt+n] = tagOf(name)
	s.setNumber(s.endAt(n), size)
	s.setNumber(countAt, n+1)
	return true
}

// withRoom returns a copy with room for a number of names of a total size, and for
// a quarter as many again of their like. It uses buf if that is large enough.
func (s Set) withRoom(buf Set, names, size int) Set {
	each := slotSize + size/names + 1
	buf = slices.Grow(buf[:0], tagsAt+each*(names+names/4))
	return s.appendWith(buf, min((cap(buf)-tagsAt)/each, MaxLen))
}

// appendWith appends a copy that has a number of slots.
func (s Set) appendWith(dst []byte, slots int) []byte {
	start, n := len(dst), s.Len()
	dst = slices.Grow(dst, tagsAt+slotSize*slots)[:start+tagsAt+slotSize*slots]
	clone := Set(dst[start:])
	clone.setNumber(countAt, n)
	clone.setNumber(slotsAt, slots)
	if n == 0 {
		return dst
	}
	copy(clone[tagsAt:], s[tagsAt:tagsAt+n])
	copy(clone[clone.endAt(0):], s[s.endAt(0):s.endAt(n)])
	return append(dst, s[s.namesAt():]...)
}

// PackedSize returns how many bytes Pack appends.
func (s Set) PackedSize() int { return tagsAt + slotSize*s.Len() + s.bytes() }

// bytes returns the total size of the names.
func (s Set) bytes() int {
	if s.Len() == 0 {
		return 0
	}
	return len(s) - s.namesAt()
}

// Pack appends the Set with no room to spare.
func (s Set) Pack(dst []byte) []byte { return s.appendWith(dst, s.Len()) }

// Unpack undoes Pack, in the Set's own buffer.
func (s *Set) Unpack(packed string) {
	from := Set(view.Bytes(packed))
	*s = from.withRoom(*s, from.Len()+1, from.bytes())
}

// Trimmed returns the Set, or a copy of it if its buffer is large and mostly unused.
func (s Set) Trimmed() Set {
	if room.IsRoomy(s.PackedSize(), cap(s)) {
		return s.Pack(nil)
	}
	return s
}

// Delete removes the name with an index.
func (s *Set) Delete(i int) {
	from, to, last := s.offset(i), s.offset(i+1), s.Len()-1
	copy((*s)[tagsAt+i:tagsAt+last], (*s)[tagsAt+i+1:])
	for at, stop := s.endAt(i), s.endAt(last); at < stop; at += 2 {
		s.setNumber(at, s.number(at+2)-(to-from))
	}
	s.setNumber(countAt, last)
	*s = slices.Delete(*s, from, to)
}
