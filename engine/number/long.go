package number

import (
	"math/big"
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
	if n, ok := ParseInt(s); ok {
		return NewLong().SetInt64(n), true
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

// FiniteLong reports whether f fits a long double and is not infinite.
func FiniteLong(f *big.Float) bool { return !f.IsInf() && f.MantExp(nil) <= longMaxExponent }

// FormatLong writes a finite f to 17 decimal places, without trailing zeros.
func FormatLong(f *big.Float) string {
	if f.IsInt() {
		n, _ := f.Int(nil)
		return n.String()
	}
	s := strings.TrimSuffix(strings.TrimRight(f.Text('f', 17), "0"), ".")
	if s == "-0" {
		return "0"
	}
	return s
}
