// Package nameset holds a small set of strings in the order of insertion, in
// one allocation with three bytes for each beside its own.
package nameset

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"math"
	"slices"

	"github.com/sellby-dev/sellby/engine/view"
)

// MaxLen is the most names that a Set holds.
const MaxLen = 512

// A Set is a header, a tag for each slot, an end for each slot, and the names.
// The header counts the names and the slots. A tag is a byte of a name's hash,
// so a search reads little else. An end is where a name stops, counted from the
// start of the first. The nil Set is empty.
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
	if s == nil {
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
	n, size := s.Len(), len(name)
	if n > 0 {
		size += len(*s) - s.namesAt()
	}
	if n == MaxLen || size > math.MaxUint16 {
		return false
	}
	if *s == nil || n == s.number(slotsAt) || len(*s)+len(name) > cap(*s) {
		s.grow(n+1, size)
	}
	*s = append(*s, name...)
	(*s)[tagsAt+n] = tagOf(name)
	s.setNumber(s.endAt(n), size)
	s.setNumber(countAt, n+1)
	return true
}

// grow makes room for a number of names of a total size, and for a quarter as many again of their like.
func (s *Set) grow(names, size int) {
	each := slotSize + size/names + 1
	grown := slices.Grow(Set(nil), tagsAt+each*(names+names/4))
	slots := (cap(grown) - tagsAt) / each
	grown = grown[:tagsAt+slotSize*slots]
	grown.setNumber(slotsAt, slots)
	if old, n := *s, s.Len(); n > 0 {
		copy(grown[tagsAt:], old[tagsAt:tagsAt+n])
		copy(grown[grown.endAt(0):], old[old.endAt(0):old.endAt(n)])
		grown = append(grown, old[old.namesAt():]...)
	}
	*s = grown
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
