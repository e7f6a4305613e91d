package hll

import "slices"

// A run is a number of registers with one rank. A sparse sketch writes it as one of:
//
//	00nnnnnn           n+1 zeros
//	01nnnnnn nnnnnnnn  n+1 zeros
//	1rrrrrnn           n+1 registers of rank r+1
type run struct {
	rank   uint8
	length int
}

const (
	longZerosBit, rankBit = 0x40, 0x80

	maxShortZeros = 64
	maxSparseRank = 32
	maxRankRun    = 4
)

// shortRuns has the run that each byte stands for, or an empty one if it takes two.
var shortRuns = func() (runs [256]struct{ rank, length uint8 }) {
	for b := range uint8(maxShortZeros) {
		runs[b].length = b + 1
	}
	for b := range uint8(rankBit) {
		runs[rankBit|b].rank, runs[rankBit|b].length = b/maxRankRun+1, b%maxRankRun+1
	}
	return runs
}()

// runAt decodes the run at an offset. One that is cut short has too many registers for any sketch.
func (s Sketch) runAt(at int) (r run, next int) {
	switch short := shortRuns[s[at]]; {
	case short.length > 0:
		return run{short.rank, int(short.length)}, at + 1
	case at+1 < len(s):
		return run{0, int(s[at]&^longZerosBit)<<8 + int(s[at+1]) + 1}, at + 2
	}
	return run{0, registerCount + 1}, at + 1
}

func (r run) appendTo(dst []byte) []byte {
	switch {
	case r.rank > 0:
		for left := r.length; left > 0; left -= maxRankRun {
			dst = append(dst, rankBit|(r.rank-1)<<2|byte(min(left, maxRankRun)-1))
		}
	case r.length > maxShortZeros:
		dst = append(dst, longZerosBit|byte((r.length-1)>>8), byte(r.length-1))
	case r.length > 0:
		dst = append(dst, byte(r.length-1))
	}
	return dst
}

// seek returns the offsets of the run that holds a register and of the one before, and the former's first register.
func (s Sketch) seek(index int) (previous, at, first int) {
	for previous, at = headerSize, headerSize; at < len(s); {
		length, next := int(shortRuns[s[at]].length), at+1
		if length == 0 {
			var long run
			long, next = s.runAt(at)
			length = long.length
		}
		if first+length > index {
			break
		}
		previous, at, first = at, next, first+length
	}
	return previous, at, first
}

// raiseSparse splits the run that holds a register, or makes the sketch dense if there is no room for that.
func (s Sketch) raiseSparse(index int, rank uint8, maxSparseSize int) (_ Sketch, changed, ok bool) {
	if previous, at, first := s.seek(index); at < len(s) {
		r, next := s.runAt(at)
		if r.rank >= rank {
			return s, false, true
		}
		split := run{r.rank, index - first}.appendTo(make([]byte, 0, 8))
		split = run{rank, 1}.appendTo(split)
		split = run{r.rank, first + r.length - index - 1}.appendTo(split)
		growth := len(split) - (next - at)
		if rank <= maxSparseRank && (growth <= 0 || len(s)+growth <= maxSparseSize) && r.length <= registerCount {
			return slices.Replace(s, at, next, split...).coalesce(previous), true, true
		}
	}
	u := new(Union)
	if !u.Include(s) {
		return s, false, false
	}
	return u.dense(s).raise(index, rank, maxSparseSize)
}

// coalesce joins the runs that a split after this offset has left side by side with one rank.
func (s Sketch) coalesce(at int) Sketch {
	const touchedRuns = 5 // the three of a split, and a neighbour on each side
	for range touchedRuns {
		r, next := s.runAt(at)
		if next == len(s) {
			break
		}
		following, end := s.runAt(next)
		r.length += following.length
		if r.rank > 0 && r.rank == following.rank && r.length <= maxRankRun {
			s = slices.Replace(s, at, end, r.appendTo(make([]byte, 0, 1))...)
		} else {
			at = next
		}
	}
	return s
}

func (u *Union) includeSparse(s Sketch) bool {
	index := 0
	for at := headerSize; at < len(s); {
		var r run
		r, at = s.runAt(at)
		if index+r.length > registerCount {
			return false
		}
		for i := index; r.rank > 0 && i < index+r.length; i++ {
			if old := u.registers().register(i); old < r.rank {
				u.registers().setRegister(i, r.rank)
				u.raised[old]--
				u.raised[r.rank]++
			}
		}
		index += r.length
	}
	return index == registerCount
}

func (u *Union) sparse(header Sketch) Sketch {
	s, r := slices.Clone(header[:headerSize]), run{}
	extend := func(rank uint8, length int) {
		if rank != r.rank {
			s, r = r.appendTo(s), run{rank, 0}
		}
		r.length += length
	}
	for i := range octetCount {
		octet, left := octetOf(octetAt(&u.bytes, i)), 8
		for ; octet != 0; octet, left = octet>>registerBits, left-1 {
			extend(uint8(octet&registerMask), 1)
		}
		if left > 0 {
			extend(0, left)
		}
	}
	return r.appendTo(s)
}
