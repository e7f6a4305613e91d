// Package number reads and writes numbers in the forms that Redis does.
package number

import (
	"bytes"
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
	s = strings.TrimLeft(s, "+-")
	return len(s) > 2 && s[0] == '0' && s[1]|0x20 == 'x'
}

// isZero reports whether a well-formed number has no significant digit.
func isZero(s string) bool {
	rest := strings.TrimLeft(s, "+-0.xX")
	return rest == "" || rest[0]|0x20 == 'p' || rest[0]|0x20 == 'e' && !isHex(s)
}

// AppendFloat appends the shortest digits that read back as f, with an exponent
// only where Redis uses one.
func AppendFloat(dst []byte, f float64) []byte {
	switch {
	case math.IsNaN(f):
		return append(dst, "nan"...)
	case math.IsInf(f, 1):
		return append(dst, "inf"...)
	case math.IsInf(f, -1):
		return append(dst, "-inf"...)
	case f != 0 && f == math.Trunc(f) && math.Abs(f) <= 1<<62:
		return strconv.AppendInt(dst, int64(f), 10)
	case math.Abs(f) >= 1e-3 && math.Abs(f) < 1e4:
		return strconv.AppendFloat(dst, f, 'f', -1, 64)
	}
	var buf [32]byte
	mantissa, power, _ := bytes.Cut(strconv.AppendFloat(buf[:0], f, 'e', -1, 64), []byte("e"))
	exponent, _ := strconv.Atoi(string(power))
	decimals := max(0, len(bytes.TrimPrefix(mantissa, []byte("-")))-2)
	if lastDigit := exponent - decimals; -7 < lastDigit && lastDigit <= 7 {
		return strconv.AppendFloat(dst, f, 'f', -1, 64)
	}
	dst = append(append(dst, mantissa...), 'e', power[0])
	return append(dst, bytes.TrimLeft(power[1:], "0")...)
}
