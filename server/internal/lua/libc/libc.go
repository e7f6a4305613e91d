// Package libc is what Lua takes from C, where Go's library gives other results: numbers as text, casts, and mathematics.
package libc

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/sellby-dev/sellby/engine/number"
)

func isSpace(b byte) bool { return b == ' ' || '\t' <= b && b <= '\r' }

// TrimSpace removes from both ends what C takes for white space.
func TrimSpace(s string) string {
	for s != "" && isSpace(s[0]) {
		s = s[1:]
	}
	for s != "" && isSpace(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return s
}

// String is what C sees of s, which ends at a zero byte.
func String(s string) string {
	s, _, _ = strings.Cut(s, "\x00")
	return s
}

// IsDigit is C's isdigit.
func IsDigit(b byte) bool { return b-'0' < 10 }

// IsLetter is C's isalpha.
func IsLetter(b byte) bool { return b|0x20-'a' < 26 }

// FormatNumber writes a number as C's %g does with a precision.
func FormatNumber(f float64, precision int) string {
	return string(AppendNumber(make([]byte, 0, 32), f, precision))
}

// AppendNumber is [FormatNumber] for a buffer.
func AppendNumber(dst []byte, f float64, precision int) []byte {
	switch {
	case f == math.Trunc(f) && f != 0 && math.Abs(f) < 1e14 && precision >= 14:
		return strconv.AppendInt(dst, int64(f), 10)
	case !math.IsInf(f, 0) && !math.IsNaN(f):
		return strconv.AppendFloat(dst, f, 'g', precision, 64)
	case math.Signbit(f):
		dst = append(dst, '-')
	}
	if math.IsNaN(f) {
		return append(dst, "nan"...)
	}
	return append(dst, "inf"...)
}

// ParseNumber accepts what C's strtod reads whole.
func ParseNumber(s string) (float64, bool) {
	if n, ok := number.ParseInt(s); ok {
		return float64(n), true
	}
	if s == "" || strings.IndexByte("0123456789.+-iInN", s[0]) < 0 { // spares package strconv the making of an error
		return 0, false
	}
	digits := s
	if s[0] == '-' || s[0] == '+' {
		digits = s[1:]
	}
	switch {
	case strings.EqualFold(s, "-nan"):
		return math.Copysign(math.NaN(), -1), true
	case strings.EqualFold(digits, "nan"):
		return math.NaN(), true
	case len(digits) > 2 && digits[1]|0x20 == 'x' && !strings.ContainsAny(digits, "pP"):
		s += "p0"
	}
	f, err := strconv.ParseFloat(s, 64)
	return f, (err == nil || errors.Is(err, strconv.ErrRange)) && !strings.Contains(s, "_")
}

// Truncate converts as C does on x86-64, where what is out of range becomes the least integer.
func Truncate(f float64) int64 {
	if math.Abs(f) < 1<<63 {
		return int64(f)
	}
	return math.MinInt64
}

// TruncateUnsigned is [Truncate] for C's unsigned long, to which a negative number wraps around.
func TruncateUnsigned(f float64) uint64 {
	if f >= 1<<63 {
		return uint64(Truncate(f-1<<63)) ^ 1<<63
	}
	return uint64(Truncate(f))
}
