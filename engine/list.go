package engine

import (
	"cmp"
	"math"
	"unsafe"

	"github.com/sellby-dev/sellby/engine/internal/deque"
	"github.com/sellby-dev/sellby/engine/internal/keyspace"
)

// The errors of lists.
const (
	ErrIndexOutOfRange Error = "ERR index out of range"
	ErrNegativeMaxLen  Error = "ERR MAXLEN can't be negative"
	ErrNegativeMatches Error = "ERR COUNT can't be negative"
)

// A Side is an end of a list, or a side of an element.
type Side bool

// The sides. Index 0 is on the Left.
const (
	Left  = Side(deque.Front)
	Right = Side(deque.Back)
)

func (s Side) end() deque.End { return deque.End(s) }

// choose returns the argument on this side.
func (s Side) choose(left, right string) string {
	if s == Left {
		return left
	}
	return right
}

type list struct{ deque.Deque }

func (*list) Tag() uint8                       { return TypeList.tag() }
func (l *list) Size() int                      { return int(unsafe.Sizeof(*l)) + l.Deque.Size() }
func (l *list) Pack(dst []byte) ([]byte, bool) { return l.Deque.Pack(dst, keyspace.MaxPacked) }

func (l *list) clone() collection {
	c := new(list)
	l.CopyTo(&c.Deque)
	return c
}

func (l *list) encoding(limits *keyspace.Encodings) string {
	// A positive size counts elements, within 8 KB. The sizes -1 to -5 stand for 4 KB to 64 KB.
	elements, bytes := max(limits.ListSize, 1), 8<<10
	if limits.ListSize < 0 {
		elements, bytes = math.MaxInt, 2<<10<<min(-limits.ListSize, 5)
	}
	if l.Len() <= elements && l.Fits(bytes) {
		return "listpack"
	}
	return "quicklist"
}

// index resolves a position that may count from the end, and reports whether the list has it.
func (l *list) index(position int) (int, bool) {
	if position < 0 {
		position += l.Len()
	}
	return position, position >= 0 && position < l.Len()
}

// LLen returns the number of elements in a list, or 0.
func (db *DB) LLen(key string) (int, error) {
	ks := db.lock()
	defer db.unlock()
	l, err := reading[*list](ks, key)
	if l == nil {
		return 0, err
	}
	return l.Len(), nil
}

// LIndex returns the element at a position, or [ErrNotFound]. A negative position counts from the end.
func (db *DB) LIndex(key string, position int) (string, error) {
	ks := db.lock()
	defer db.unlock()
	l, err := reading[*list](ks, key)
	if l != nil {
		if index, ok := l.index(position); ok {
			return db.result(l.At(index)), nil
		}
	}
	return "", orNotFound(err)
}

// LRange returns the elements from start to stop inclusive. A negative position counts from the end.
func (db *DB) LRange(key string, start, stop int) ([]string, error) {
	ks := db.lock()
	defer db.unlock()
	l, err := reading[*list](ks, key)
	if l == nil {
		return nil, err
	}
	index, n := span(start, stop, l.Len())
	return db.resultsOf(l.AppendRange(results(db, &db.scratch().strings, n), index, n)), nil
}

// PosOptions narrows [DB.LPos]. The zero PosOptions finds every match, from the left.
type PosOptions struct {
	// Rank is the match to start at: 2 passes over the first. A negative one searches from the right.
	Rank int
	// Count, unless 0, is the most matches to return.
	Count int
	// MaxLen, unless 0, is the most elements to compare.
	MaxLen int
}

// LPos returns the indexes at which a list has an element, in the order in which they are found.
func (db *DB) LPos(key, element string, options PosOptions) (indexes []int, err error) {
	ks := db.lock()
	defer db.unlock()
	switch {
	case options.Count < 0:
		return nil, ErrNegativeMatches
	case options.MaxLen < 0:
		return nil, ErrNegativeMaxLen
	}
	l, err := reading[*list](ks, key)
	if l == nil {
		return nil, err
	}
	end, rank := searchFrom(options.Rank)
	for index := range l.Find(end, element, cmp.Or(options.MaxLen, math.MaxInt)) {
		rank--
		if rank > 0 {
			continue
		}
		indexes = append(indexes, index)
		if len(indexes) == options.Count {
			break
		}
	}
	return indexes, nil
}

// searchFrom splits a number whose sign gives the end at which a search starts.
func searchFrom(n int) (deque.End, int) {
	if n < 0 {
		return deque.Back, -max(n, -math.MaxInt)
	}
	return deque.Front, n
}
