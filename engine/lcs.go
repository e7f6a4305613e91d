package engine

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

func longestCommon(a, b string) Subsequence {
	// Two rows of lengths are enough if each cell keeps one bit: which way to step back from it.
	dropsA := make([]uint64, len(a)*len(b)/64+1)
	above, row := make([]uint32, len(b)+1), make([]uint32, len(b)+1)
	for i := range len(a) {
		for j := range len(b) {
			length := max(above[j+1], row[j])
			if a[i] == b[j] {
				length = above[j] + 1
			}
			row[j+1] = length
			cell := uint(i*len(b) + j)
			dropsA[cell/64] |= uint64((row[j]-above[j+1])>>31) << (cell % 64)
		}
		above, row = row, above
	}

	text := make([]byte, above[len(b)])
	var matches []Match
	for i, j, n := len(a)-1, len(b)-1, len(text); n > 0; {
		switch cell := uint(i*len(b) + j); {
		case a[i] == b[j]:
			n--
			text[n] = a[i]
			if last := len(matches) - 1; last >= 0 && matches[last].A == i+1 && matches[last].B == j+1 {
				matches[last] = Match{i, j, matches[last].Len + 1}
			} else {
				matches = append(matches, Match{i, j, 1})
			}
			i, j = i-1, j-1
		case dropsA[cell/64]>>(cell%64)&1 == 1:
			i--
		default:
			j--
		}
	}
	return Subsequence{string(text), matches}
}
