package lua

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/sellby-dev/sellby/engine/number"
)

// Spaces are the bytes that C takes for white space.
const Spaces = " \t\n\v\f\r"

// Precision is the number of digits that a number has as a string.
const Precision = 14

// ToString converts a string or a number.
func ToString(v Value) (string, bool) {
	if v.isNumber() {
		return v.String(), true
	}
	return v.Text()
}

// ToNumber converts a number, or a string that holds one.
func (vm *VM) ToNumber(v Value) (float64, bool) {
	if !v.isString() {
		return v.Number()
	}
	vm.Spend(v.length())
	s, _, _ := strings.Cut(v.text(), "\x00")
	return ParseNumber(strings.Trim(s, Spaces))
}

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
