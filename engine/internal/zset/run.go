package zset

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/sellby-dev/sellby/engine/view"
)

// A record is the member's length in one byte, the score's length in one byte,
// the member and the score. A score is big-endian without its trailing zero
// bytes, so the whole numbers that most scores are take two to four.
const (
	headerSize = 2
	// A member this long has its length in four more bytes of header.
	longMember = math.MaxUint8
	// A run has this much spare capacity, so that any score is read in one load.
	scoreSize = 8
)

// A run is records in rank order.
type run []byte

// A spot is the position of a record in a run, or the run's end.
type spot struct {
	at    int // in bytes
	index int // in records
}

// bounds returns where a record's member starts and ends, and where the next record starts.
func (r run) bounds(at int) (start, end, next int) {
	start, length := at+headerSize, int(r[at])
	if length == longMember {
		start, length = start+4, int(binary.LittleEndian.Uint32(r[start:]))
	}
	return start, start + length, start + length + int(r[at+1])
}

func (r run) text(start, end int) string {
	return view.String(r[start:end])
}

func (r run) score(start, end int) float64 {
	return math.Float64frombits(binary.BigEndian.Uint64(r[start:start+scoreSize]) &^ (math.MaxUint64 >> uint(8*(end-start))))
}

func (r run) entry(at int) (e Entry, next int) {
	start, end, next := r.bounds(at)
	return Entry{r.text(start, end), r.score(end, next)}, next
}

func (r run) find(member string) (s spot, score float64, ok bool) {
	for ; s.at < len(r); s.index++ {
		start, end, next := r.bounds(s.at)
		// Members tend to share a prefix, so the last byte rules out the most.
		if end-start == len(member) && (member == "" || r[end-1] == member[len(member)-1] && r.text(start, end) == member) {
			return s, r.score(end, next), true
		}
		s.at = next
	}
	return s, 0, false
}

// seek returns the spot of the first record that is not before.
func (r run) seek(before func(Entry) bool) (s spot) {
	for ; s.at < len(r); s.index++ {
		e, next := r.entry(s.at)
		if !before(e) {
			break
		}
		s.at = next
	}
	return s
}

// spotFor is seek(e.follows), at twice the speed.
func (r run) spotFor(e Entry) (s spot) {
	for ; s.at < len(r); s.index++ {
		start, end, next := r.bounds(s.at)
		if score := r.score(end, next); score > e.Score || score == e.Score && r.text(start, end) >= e.Member {
			break
		}
		s.at = next
	}
	return s
}

func (r run) nth(index int) spot {
	at := 0
	for range index {
		_, _, at = r.bounds(at)
	}
	return spot{at, index}
}

// walk yields up to count records from one on, and reports whether yield wants more.
func (r run) walk(from, count int, yield func(Entry) bool) bool {
	for at := r.nth(from).at; count > 0 && at < len(r); count-- {
		var e Entry
		e, at = r.entry(at)
		if !yield(e) {
			return false
		}
	}
	return true
}

// walkScores yields the records with a score from low up to but not including
// high, and reports whether any that follow the run are wanted.
func (r run) walkScores(low, high float64, yield func(Entry) bool) bool {
	for at := 0; at < len(r); {
		start, end, next := r.bounds(at)
		if score := r.score(end, next); score >= high || score >= low && !yield(Entry{r.text(start, end), score}) {
			return false
		}
		at = next
	}
	return true
}

// withRoom copies a run to the smallest allocation that holds size bytes.
func (r run) withRoom(size int) run { return append(slices.Grow(run(nil), size+scoreSize), r...) }

// extended adds size bytes at the end. A run is short, so it does not grow by doubling.
func (r run) extended(size int) run {
	size += len(r)
	if size+scoreSize > cap(r) {
		r = r.withRoom(size)
	}
	return r[:size]
}

// trimmed gives back capacity that is mostly unused.
func (r run) trimmed() run {
	if cap(r) > 1024 && len(r) < cap(r)/4 {
		return r.withRoom(2 * len(r))
	}
	return r
}

func scoreLen(score float64) int { return scoreSize - bits.TrailingZeros64(math.Float64bits(score))/8 }

// size returns that of the entry's record.
func (e Entry) size() int {
	size := headerSize + len(e.Member) + scoreLen(e.Score)
	if len(e.Member) >= longMember {
		size += 4
	}
	return size
}

func (r run) insert(at int, e Entry) run {
	size := e.size()
	r = r.extended(size)
	copy(r[at+size:], r[at:])
	record := r[at : at+size]
	record[0], record[1] = byte(min(len(e.Member), longMember)), byte(scoreLen(e.Score))
	if len(e.Member) >= longMember {
		binary.LittleEndian.PutUint32(record[headerSize:], uint32(len(e.Member)))
	}
	var score [scoreSize]byte
	binary.BigEndian.PutUint64(score[:], math.Float64bits(e.Score))
	scoreAt := size - int(record[1])
	copy(record[scoreAt-len(e.Member):], e.Member)
	copy(record[scoreAt:], score[:])
	return r
}

func (r run) delete(at int) run {
	_, _, next := r.bounds(at)
	return r[:at+copy(r[at:], r[next:])].trimmed()
}

// warm loads the start of a run into the cache. Reading record after record
// would wait for each line in turn, whereas these loads overlap.
func (r run) warm() (loaded byte) {
	for at := 0; at < min(len(r), 16*cacheLine); at += cacheLine {
		loaded += r[at]
	}
	return loaded
}
