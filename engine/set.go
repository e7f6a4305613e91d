package engine

import (
	"iter"
	"math/rand/v2"
	"slices"
	"strconv"
	"unsafe"

	"github.com/sellby-dev/sellby/engine/internal/dict"
	"github.com/sellby-dev/sellby/engine/internal/intset"
	"github.com/sellby-dev/sellby/engine/number"
)

// Up to these sizes Redis keeps a set of integers sorted, and any other in the order of insertion.
const (
	maxIntMembers    = 512
	maxPackedMembers = 128
)

// A set keeps its members in ints until one does not fit there, and from then
// on in names. The nil set of a missing key can be read, and is empty.
type set struct {
	ints  intset.Set
	names dict.Dict
}

func (*set) kind() Type          { return TypeSet }
func (s *set) clone() collection { return &set{slices.Clone(s.ints), s.names.Clone()} }
func (s *set) size() int         { return 80 + cap(s.ints) + s.names.Size() }
func (s *set) numeric() bool     { return s.names.Len() == 0 }

func (s *set) Len() int {
	if s == nil {
		return 0
	}
	return s.ints.Len() + s.names.Len()
}

func (s *set) encoding() string {
	if s.numeric() {
		return "intset"
	}
	if !s.names.Packed() {
		return "hashtable"
	}
	for member := range s.members() {
		if len(member) > 64 {
			return "hashtable"
		}
	}
	return "listpack"
}

// findInt looks a member up in a numeric set.
func (s *set) findInt(member string) (int, bool) {
	if n, ok := number.ParseInt(member); ok {
		return s.ints.Find(n)
	}
	return 0, false
}

func (s *set) has(member string) (found bool) {
	switch {
	case s == nil:
	case s.numeric():
		_, found = s.findInt(member)
	default:
		_, found = s.names.Find(member)
	}
	return found
}

// add copies a member in, and reports whether it was new.
func (s *set) add(member string) bool {
	if !s.numeric() {
		if _, found := s.names.Find(member); found {
			return false
		}
	} else if n, ok := number.ParseInt(member); ok {
		i, found := s.ints.Find(n)
		if found {
			return false
		}
		if s.ints.Len() < maxIntMembers {
			s.ints.Insert(i, n)
			return true
		}
	}
	if s.ints != nil {
		for digits := range s.members() {
			s.names.Add(digits, "")
		}
		s.ints = nil
	}
	if s.names.Len() >= maxPackedMembers && s.names.Packed() {
		s.names.Unpack()
	}
	s.names.Add(member, "")
	return true
}

// remove reports whether the member was there.
func (s *set) remove(member string) bool {
	if s.numeric() {
		i, found := s.findInt(member)
		if found {
			s.ints.Delete(i)
		}
		return found
	}
	f, found := s.names.Find(member)
	if found {
		s.names.Delete(f)
	}
	return found
}

// members yields strings that hold until the set changes.
func (s *set) members() iter.Seq[string] {
	return func(yield func(string) bool) {
		switch {
		case s == nil:
		case s.numeric():
			digits := make([]byte, 0, 3*len(s.ints)) // a byte never makes more than three characters
			for i := range s.ints.Len() {
				start := len(digits)
				digits = strconv.AppendInt(digits, s.ints.At(i), 10)
				if !yield(unsafe.String(&digits[start], len(digits)-start)) {
					return
				}
			}
		default:
			for f := range s.names.All() {
				if !yield(s.names.Name(f)) {
					return
				}
			}
		}
	}
}

// random returns a uniformly chosen member of a set that is not empty.
func (s *set) random(rng *rand.Rand) string {
	if s.numeric() {
		return strconv.FormatInt(s.ints.At(rng.IntN(s.ints.Len())), 10)
	}
	return s.names.Name(s.names.Random(rng))
}

// draw picks members as SRANDMEMBER does.
func (s *set) draw(rng *rand.Rand, count int) ([]string, error) {
	return draw(rng, count, s.Len(),
		func() string { return s.random(rng) },
		func() []string { return slices.AppendSeq(make([]string, 0, s.Len()), s.members()) })
}

// Warm loads the start of a small set into the cache. The result means nothing.
func (s *set) Warm() byte { return byte(s.ints.Len()) + s.names.Warm() }
