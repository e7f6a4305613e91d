// Package number reads and writes numbers in the forms that Redis does.
package number

import (
	"math"
	"strconv"
	"strings"
)

// ParseInt accepts only the canonical form of an int64: no plus sign, leading zero or space.
func ParseInt(s string) (int64, bool) {
	digits, limit := s, uint64(math.MaxInt64)
	if len(s) > 1 && s[0] == '-' {
		digits, limit = s[1:], limit+1
	}
	if digits == "" || len(digits) > 19 || digits[0] == '0' {
		return 0, s == "0"
	}
	var n uint64
	for i := range len(digits) {
		digit := digits[i] - '0'
		if digit > 9 {
			return 0, false
		}
		n = n*10 + uint64(digit)
	}
	if n > limit {
		return 0, false
	}
	if len(digits) < len(s) {
		n = -n
	}
	return int64(n), true
}

// ParseFloat accepts what C's strtod reads whole, except NaN, leading space, and
// numbers too large or too small for a float64.
func ParseFloat(s string) (float64, bool) {
	if n, ok := ParseInt(s); ok {
		return float64(n), true
	}
	if isHex(s) && !strings.ContainsAny(s, "pP") {
		s += "p0"
	}
	f, err := strconv.ParseFloat(s, 64)
	if err != nil || math.IsNaN(f) || strings.Contains(s, "_") || f == 0 && !isZero(s) {
		return 0, false
	}
	return f, true
}

func isHex(s string) bool {
	if s != "" && (s[0] == '+' || s[0] == '-') {
		s = s[1:]
	}
	return len(s) > 2 && s[0] == '0' && s[1]|0x20 == 'x'
}

// isZero reports whether a well-formed number has no significant digit.
func isZero(s string) bool {
	rest := strings.TrimLeft(s, "+-0.xX")
	return rest == "" || rest[0]|0x20 == 'p' || rest[0]|0x20 == 'e' && !isHex(s)
}
