package number

import (
	"math"
	"strconv"
)

// AppendFloat appends the digits that Redis gives f, which read back as f. They
// are nearly always the fewest that do. It uses an exponent only where Redis does.
func AppendFloat(dst []byte, f float64) []byte {
	switch {
	case f == 0 || math.IsInf(f, 0) || math.IsNaN(f):
		return AppendFullFloat(dst, f)
	case f == math.Trunc(f) && math.Abs(f) <= 1<<62:
		return strconv.AppendInt(dst, int64(f), 10)
	case f < 0:
		dst, f = append(dst, '-'), -f
	}
	const zeros = "0000000000"
	var buf [20]byte
	significand, last := grisu(f)
	digits := strconv.AppendUint(buf[:0], significand, 10)
	point := len(digits) + last
	switch plain := -7 < last && last <= 7 || last < 0 && -3 < point && point <= 4; {
	case plain && last >= 0:
		return append(append(dst, digits...), zeros[:last]...)
	case plain && point > 0:
		return append(append(append(dst, digits[:point]...), '.'), digits[point:]...)
	case plain:
		return append(append(append(dst, "0."...), zeros[:-point]...), digits...)
	}
	dst = append(dst, digits[0])
	if len(digits) > 1 {
		dst = append(append(dst, '.'), digits[1:]...)
	}
	dst = append(dst, 'e')
	if point > 0 {
		dst = append(dst, '+')
	}
	return strconv.AppendInt(dst, int64(point-1), 10)
}

// AppendFullFloat appends f to 17 significant digits, as C's %.17g does.
func AppendFullFloat(dst []byte, f float64) []byte {
	switch {
	case math.IsNaN(f):
		return append(dst, "nan"...)
	case math.IsInf(f, 1):
		return append(dst, "inf"...)
	case math.IsInf(f, -1):
		return append(dst, "-inf"...)
	}
	return strconv.AppendFloat(dst, f, 'g', 17, 64)
}
