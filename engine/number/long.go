package number

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"strconv"
	"strings"
)

// The x87 long double, in which Redis computes INCRBYFLOAT.
const (
	longPrecision   = 64
	longMaxExponent = 16384
	longMinExponent = -16444
	longMaxText     = 5119
)

// NewLong returns zero with the precision of a long double.
func NewLong() *big.Float { return new(big.Float).SetPrec(longPrecision) }

// MaxLong returns the largest finite long double.
func MaxLong() *big.Float {
	return NewLong().SetMantExp(NewLong().SetUint64(1<<longPrecision-1), longMaxExponent-longPrecision)
}

// ParseLong is [ParseFloat] for a long double.
func ParseLong(s string) (*big.Float, bool) {
	if f, ok := parsePlain(s); ok {
		return f, true
	}
	if len(s) > longMaxText || strings.Contains(s, "_") {
		return nil, false
	}
	s, base := strings.ToLower(s), 10
	if isHex(s) {
		base = 0
	} else if strings.Contains(s, "p") {
		return nil, false
	}
	infinite := strings.HasSuffix(s, "inf") || strings.HasSuffix(s, "infinity")
	if infinite {
		s = strings.TrimSuffix(s, "inity")
	}
	f, _, err := NewLong().Parse(s, base)
	if err != nil || f.IsInf() != infinite || f.Sign() == 0 && !isZero(s) {
		return nil, false
	}
	exponent := f.MantExp(nil)
	return f, longMinExponent <= exponent && exponent <= longMaxExponent
}

// parsePlain reads up to 19 digits on each side of a point, several times faster than math/big does.
func parsePlain(s string) (*big.Float, bool) {
	s, negative := strings.CutPrefix(s, "-")
	before, after, _ := strings.Cut(s, ".")
	if before == "" || max(len(before), len(after)) > 19 {
		return nil, false
	}
	whole, wholeErr := strconv.ParseUint(before, 10, 64)
	part, partErr := strconv.ParseUint(cmp.Or(after, "0"), 10, 64)
	if wholeErr != nil || partErr != nil {
		return nil, false
	}
	scale := uint64(math.Pow10(len(after)))
	high, rest := bits.Div64(part, 0, scale)
	low, rest := bits.Div64(rest, 0, scale)
	exponent := 0
	if whole == 0 {
		whole, high, low, exponent = high, low, 0, -64
	}
	shift := bits.LeadingZeros64(whole)
	mantissa := whole<<shift | high>>(64-shift)
	if roundsUp(mantissa, high<<shift, low|rest) {
		mantissa++
		if mantissa == 0 {
			mantissa, shift = 1, shift-64
		}
	}
	f := NewLong().SetUint64(mantissa)
	f.SetMantExp(f, exponent-shift)
	if negative {
		f.Neg(f)
	}
	return f, true
}

// roundsUp rounds half to even, given the 64 bits after an integer's point, and others that follow them.
func roundsUp(n, fraction, following uint64) bool {
	const half = 1 << 63
	return fraction > half || fraction == half && (following != 0 || n%2 == 1)
}

// FiniteLong reports whether f fits a long double and is not infinite.
func FiniteLong(f *big.Float) bool { return !f.IsInf() && f.MantExp(nil) <= longMaxExponent }

// FormatLong writes a finite f to 17 decimal places, without trailing zeros.
func FormatLong(f *big.Float) string {
	if f.IsInt() {
		n, _ := f.Int(nil)
		return n.String()
	}
	const scale = 1e17
	whole, high, low := split(f)
	places, fraction := bits.Mul64(high, scale)
	more, following := bits.Mul64(low, scale)
	fraction, carry := bits.Add64(fraction, more, 0)
	places += carry
	if roundsUp(places, fraction, following) {
		places++
	}
	text := make([]byte, 0, 40)
	if f.Sign() < 0 && whole|places != 0 {
		text = append(text, '-')
	}
	text = strconv.AppendUint(text, whole+places/scale, 10)
	point := len(text)
	text = strconv.AppendUint(text, scale+places%scale, 10) // whose leading one keeps the zeros after it
	text[point] = '.'
	return strings.TrimSuffix(strings.TrimRight(string(text), "0"), ".")
}

// split returns the magnitude of a long double that is not an integer: its whole part, and 128 bits of its fraction.
func split(f *big.Float) (whole, high, low uint64) {
	point := longPrecision - f.MantExp(nil)
	var scaled big.Float
	mantissa, _ := scaled.Abs(scaled.SetMantExp(f, point)).Uint64()
	if point <= 64 {
		return mantissa >> point, mantissa << (64 - point), 0
	}
	return 0, mantissa >> (point - 64), mantissa << max(0, 128-point) >> max(0, point-128)
}
