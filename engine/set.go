package engine

import (
	"iter"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/sellby-dev/sellby/engine/internal/dict"
	"github.com/sellby-dev/sellby/engine/internal/intset"
	"github.com/sellby-dev/sellby/engine/internal/keyspace"
	"github.com/sellby-dev/sellby/engine/internal/nameset"
	"github.com/sellby-dev/sellby/engine/number"
	"github.com/sellby-dev/sellby/engine/view"
)

// A setForm is the encoding that Redis would give a set. It only ever changes to a later one.
type setForm uint8

const (
	formIntset setForm = iota
	formListpack
	formHashtable
)

// manyMembers is the number from which members that are added at once go straight into a large set.
const manyMembers = 512

// A set keeps its members in one of its fields, and moves them to a later one
// when a member does not fit. The nil set of a missing key can be read, and is empty.
type set struct {
	ints  intset.Set
	names nameset.Set
	large *dict.Dict
	count int32 // kept here so that reading it costs no second cache miss
	epoch epoch
	form  setForm
}

func (*set) Tag() uint8 { return TypeSet.tag() }

func (s *set) Len() int {
	if s == nil {
		return 0
	}
	return int(s.count)
}

func (s *set) encoding(*keyspace.Encodings) string {
	return [...]string{formIntset: "intset", formListpack: "listpack", formHashtable: "hashtable"}[s.form]
}

// find returns a member's index in a set that is not large.
func (s *set) find(member string) (int, bool) {
	if len(s.names) > 0 {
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
func (s *set) add(member string, limits *keyspace.Encodings) bool {
	if s.form == formIntset {
		n, isInteger := number.ParseInt(member)
		if isInteger && s.Len() < limits.SetIntEntries {
			i, found := s.ints.Find(n)
			if !found {
				s.ints.Insert(i, n)
				s.count++
			}
			return !found
		}
		if s.has(member) {
			return false
		}
		if isInteger && s.count > 0 {
			s.leaveIntset(formHashtable)
		} else {
			s.leaveIntset(formListpack)
		}
	} else if s.has(member) {
		return false
	}
	s.addName(member)
	if s.Len() > limits.SetEntries || len(member) > limits.SetValue {
		s.form = formHashtable
	}
	return true
}

func (s *set) leaveIntset(form setForm) {
	s.form = form
	if s.count < nameset.MaxLen {
		s.moveTo(set{})
	} else { // too many for names, so they need not be moved twice
		s.moveTo(set{large: dict.Large()})
	}
}

// addName adds a missing member to a set that has no ints.
func (s *set) addName(member string) {
	if s.large == nil && !s.names.Add(member) {
		s.moveTo(set{large: dict.Large()})
	}
	s.count++
	if s.large != nil {
		s.large.Add(member, "")
	}
}

// expect prepares for being given some members at once. Like Redis, it counts those that repeat.
func (s *set) expect(members []string, limits *keyspace.Encodings) {
	n := len(members)
	if s.form == formIntset && s.count > 0 && n > limits.SetIntEntries {
		s.leaveIntset(formHashtable)
	}
	if s.count == 0 {
		if _, isInteger := number.ParseInt(members[0]); !isInteger || n > limits.SetIntEntries {
			s.form = formListpack
		}
	}
	if s.form == formListpack && n > limits.SetEntries {
		s.form = formHashtable
	}
	if s.form != formIntset && s.large == nil && n > manyMembers {
		s.moveTo(set{large: dict.Large()})
	}
}

// moveTo replaces the set with an empty one that keeps its members in a later field, and gives it those.
func (s *set) moveTo(empty set) {
	old := *s
	*s = empty
	s.form, s.epoch = old.form, old.epoch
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
	s.count--
	if len(s.names) > 0 {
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
		case len(s.names) > 0:
			for i := range s.names.Len() {
				if !yield(s.names.At(i)) {
					return
				}
			}
		default:
			decimals(s.ints)(yield)
		}
	}
}

// decimals yields integers as text.
func decimals(ints intset.Set) iter.Seq[string] {
	return func(yield func(string) bool) {
		digits := make([]byte, 0, 3*len(ints)) // a byte never makes more than three characters
		for i := range ints.Len() {
			start := len(digits)
			digits = strconv.AppendInt(digits, ints.At(i), 10)
			if !yield(view.String(digits[start:])) {
				return
			}
		}
	}
}

// random returns a uniformly chosen member of a set that is not empty.
func (s *set) random(rng *rand.Rand) string {
	switch {
	case s.large != nil:
		return s.large.Name(s.large.Random(rng))
	case len(s.names) > 0:
		return s.names.At(rng.IntN(s.Len()))
	}
	return strconv.FormatInt(s.ints.At(rng.IntN(s.Len())), 10)
}

// draw picks members as SRANDMEMBER does.
func (s *set) draw(rng *rand.Rand, count int) ([]string, error) {
	return draw(rng, count, s.Len(), false,
		func() string { return s.random(rng) },
		func() []string { return slices.AppendSeq(make([]string, 0, s.Len()), s.members()) })
}

// Preload loads what adding to a small set reads into the cache. The result means nothing.
func (s *set) Preload() (loaded byte) {
	const cacheLine = 64
	packed := []byte(s.ints)
	if len(s.names) > 0 {
		packed, loaded = s.names[:3*s.count], s.names[len(s.names)-1]
	}
	for at := 0; at < min(len(packed), 16*cacheLine); at += cacheLine {
		loaded += packed[at]
	}
	return loaded
}

// PrefetchMembers implements [keyspace.MemberPrefetcher].
func (s *set) PrefetchMembers(members []string, _ []float64) {
	if s.large != nil {
		s.large.Prefetch(members)
	}
}

func (s *set) clone() collection {
	if s.large != nil {
		large := s.large.Clone()
		return &set{large: &large, count: s.count, form: s.form}
	}
	return &set{ints: slices.Clone(s.ints), names: slices.Clone(s.names), count: s.count, form: s.form}
}
