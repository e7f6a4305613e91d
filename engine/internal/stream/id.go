// Package stream holds a log of entries, its consumer groups and its memory of idempotent writes.
package stream

import (
	"math"
	"strconv"
)

// An ID names an entry. The entries of a stream are in the order of their IDs.
type ID struct {
	Millis, Seq uint64
}

// MaxID is the greatest ID. The least is the zero ID, which no entry has.
var MaxID = ID{math.MaxUint64, math.MaxUint64}

// Before reports whether id is less than other.
func (id ID) Before(other ID) bool {
	return id.Millis < other.Millis || id.Millis == other.Millis && id.Seq < other.Seq
}

// Next returns the least ID above id, and whether there is one.
func (id ID) Next() (ID, bool) {
	if id.Seq < math.MaxUint64 {
		return ID{id.Millis, id.Seq + 1}, true
	}
	return ID{id.Millis + 1, 0}, id != MaxID
}

// Previous returns the greatest ID below id, and whether there is one.
func (id ID) Previous() (ID, bool) {
	if id.Seq > 0 {
		return ID{id.Millis, id.Seq - 1}, true
	}
	return ID{id.Millis - 1, math.MaxUint64}, id != ID{}
}

// AppendTo appends the form "1526919030474-55".
func (id ID) AppendTo(dst []byte) []byte {
	return strconv.AppendUint(append(strconv.AppendUint(dst, id.Millis, 10), '-'), id.Seq, 10)
}

func (id ID) String() string { return string(id.AppendTo(nil)) }
