package engine

import (
	"math"
	"math/bits"
	"slices"
)

// The errors of [DB.LCS].
const (
	ErrLCSNotStrings Error = "ERR The specified keys must contain string values"
	ErrLCSTooLarge   Error = "ERR Insufficient memory, transient memory for LCS exceeds proto-max-bulk-len"
)

// A Subsequence is the longest one that two strings have in common.
type Subsequence struct {
	Text string
	// Matches are its unbroken runs, from the last to the first.
	Matches []Match
}

// A Match is a run of Len bytes at the offset A in one string and B in the other.
type Match struct {
	A, B, Len int
}

// LCS returns the longest common subsequence of the strings in two keys.
func (db *DB) LCS(keyA, keyB string) (Subsequence, error) {
	ks := db.lock()
	defer db.unlock()
	a, errA := ks.text(keyA)
	b, errB := ks.text(keyB)
	if errA != nil || errB != nil {
		return Subsequence{}, ErrLCSNotStrings
	}
	if (len(a)+1)*(len(b)+1)*4 > MaxValueSize {
		return Subsequence{}, ErrLCSTooLarge
	}
	return longestCommon(a, b), nil
}

// A plateaus has a bit for each prefix of one string and each byte of another. It is set
// where that byte adds nothing to their longest common subsequence.
type plateaus struct {
	rows  []uint64
	width int // of a row, in words
}

func (p plateaus) at(i, j int) bool { return p.rows[i*p.width+j/64]>>(j%64)&1 == 1 }

// findPlateaus works on 64 bytes of b at a time, by the bit-vector method of Crochemore and others.
// It also returns the length of the subsequence.
func findPlateaus(a, b string) (_ plateaus, length int) {
	width := (len(b) + 63) / 64
	var number [256]int // of each byte in a, from 1
	distinct := 0
	for i := range len(a) {
		if number[a[i]] == 0 {
			distinct++
			number[a[i]] = distinct
		}
	}
	places := make([]uint64, (distinct+1)*width) // in b, of each of those bytes
	for j := range len(b) {
		places[number[b[j]]*width+j/64] |= 1 << (j % 64)
	}
	rows, above := make([]uint64, len(a)*width), slices.Repeat([]uint64{math.MaxUint64}, width)
	for i := range len(a) {
		row, equal := rows[i*width:][:width], places[number[a[i]]*width:][:width]
		var sum, carry uint64
		for w, flat := range above {
			sum, carry = bits.Add64(flat, flat&equal[w], carry)
			row[w] = sum | flat&^equal[w]
		}
		above, length = row, length+int(carry)
	}
	return plateaus{rows, width}, length
}

func longestCommon(a, b string) Subsequence {
	flat, length := findPlateaus(a, b)
	text := make([]byte, length)
	var matches []Match
	for i, j, n := len(a)-1, len(b)-1, len(text); n > 0; {
		switch {
		case a[i] == b[j]:
			n--
			text[n] = a[i]
			if last := len(matches) - 1; last >= 0 && matches[last].A == i+1 && matches[last].B == j+1 {
				matches[last] = Match{i, j, matches[last].Len + 1}
			} else {
				matches = append(matches, Match{i, j, 1})
			}
			i, j = i-1, j-1
		case flat.at(i, j):
			j--
		default:
			i--
		}
	}
	return Subsequence{string(text), matches}
}
