package engine

import (
	"iter"
	"math/rand/v2"
	"slices"
	"strconv"
	"unsafe"

	"github.com/sellby-dev/sellby/engine/internal/dict"
	"github.com/sellby-dev/sellby/engine/internal/intset"
	"github.com/sellby-dev/sellby/engine/internal/nameset"
	"github.com/sellby-dev/sellby/engine/number"
)

// Up to this size Redis keeps a set of integers sorted.
const maxIntMembers = 512

// A set keeps its members in one of its fields, and moves them to a later one
// when a member does not fit. The nil set of a missing key can be read, and is empty.
type set struct {
	ints  intset.Set
	names nameset.Set
	large *dict.Dict
	count int // kept here so that reading it costs no second cache miss
}

func (*set) kind() Type { return TypeSet }

func (s *set) clone() collection {
	if s.large != nil {
		return &set{large: new(s.large.Clone()), count: s.count}
	}
	return &set{ints: slices.Clone(s.ints), names: slices.Clone(s.names), count: s.count}
}

func (s *set) size() int {
	if s.large != nil {
		return 112 + s.large.Size()
	}
	return 64 + cap(s.ints) + cap(s.names)
}

func (s *set) Len() int {
	if s == nil {
		return 0
	}
	return s.count
}

func (s *set) encoding() string {
	if s.ints != nil {
		return "intset"
	}
	for member := range s.members() {
		if s.Len() > 128 || len(member) > 64 {
			return "hashtable"
		}
	}
	return "listpack"
}

// find returns a member's index in a set that is not large.
func (s *set) find(member string) (int, bool) {
	if s.names != nil {
		return s.names.Find(member)
	}
	if n, ok := number.ParseInt(member); ok {
		return s.ints.Find(n)
	}
	return 0, false
}

func (s *set) has(member string) (found bool) {
	switch {
	case s == nil:
	case s.large != nil:
		_, found = s.large.Find(member)
	default:
		_, found = s.find(member)
	}
	return found
}

// add copies a member in, and reports whether it was new.
func (s *set) add(member string) bool {
	if s.names == nil && s.large == nil {
		if n, ok := number.ParseInt(member); ok && s.count < maxIntMembers {
			i, found := s.ints.Find(n)
			if !found {
				s.ints.Insert(i, n)
				s.count++
			}
			return !found
		}
	}
	if s.has(member) {
		return false
	}
	if s.ints != nil {
		s.moveTo(set{})
	}
	s.addName(member)
	return true
}

// addName adds a missing member to a set that has no ints.
func (s *set) addName(member string) {
	if s.large == nil && !s.names.Add(member) {
		s.moveTo(set{large: new(dict.Dict)})
	}
	if s.count++; s.large != nil {
		s.large.Add(member, "")
	}
}

// moveTo replaces the set with an empty one of a later form, and gives that its members.
func (s *set) moveTo(empty set) {
	old := *s
	*s = empty
	for member := range old.members() {
		s.addName(member)
	}
}

// remove reports whether the member was there.
func (s *set) remove(member string) bool {
	if s.large != nil {
		f, found := s.large.Find(member)
		if found {
			s.large.Delete(f)
			s.count--
		}
		return found
	}
	i, found := s.find(member)
	if !found {
		return false
	}
	if s.count--; s.names != nil {
		s.names.Delete(i)
	} else {
		s.ints.Delete(i)
	}
	return true
}

// members yields strings that hold until the set changes.
func (s *set) members() iter.Seq[string] {
	return func(yield func(string) bool) {
		switch {
		case s == nil:
		case s.large != nil:
			for f := range s.large.All() {
				if !yield(s.large.Name(f)) {
					return
				}
			}
		case s.names != nil:
			for i := range s.names.Len() {
				if !yield(s.names.At(i)) {
					return
				}
			}
		default:
			digits := make([]byte, 0, 3*len(s.ints)) // a byte never makes more than three characters
			for i := range s.ints.Len() {
				start := len(digits)
				digits = strconv.AppendInt(digits, s.ints.At(i), 10)
				if !yield(unsafe.String(&digits[start], len(digits)-start)) {
					return
				}
			}
		}
	}
}

// random returns a uniformly chosen member of a set that is not empty.
func (s *set) random(rng *rand.Rand) string {
	switch {
	case s.large != nil:
		return s.large.Name(s.large.Random(rng))
	case s.names != nil:
		return s.names.At(rng.IntN(s.Len()))
	}
	return strconv.FormatInt(s.ints.At(rng.IntN(s.Len())), 10)
}

// draw picks members as SRANDMEMBER does.
func (s *set) draw(rng *rand.Rand, count int) ([]string, error) {
	return draw(rng, count, s.Len(),
		func() string { return s.random(rng) },
		func() []string { return slices.AppendSeq(make([]string, 0, s.Len()), s.members()) })
}

// Warm loads what adding to a small set reads into the cache. The result means nothing.
func (s *set) Warm() (warmth byte) {
	const cacheLine = 64
	packed := []byte(s.ints)
	if s.names != nil {
		packed, warmth = s.names[:3*s.count], s.names[len(s.names)-1]
	}
	for at := 0; at < min(len(packed), 16*cacheLine); at += cacheLine {
		warmth += packed[at]
	}
	return warmth
}
