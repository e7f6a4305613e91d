package lua

import (
	"math"
	"slices"
	"sync"
)

// Package math is often one bit off in powers and logarithms, where C rounds
// correctly. A script passes all the bits to a command, so they are refined here.

// A wide is a number of about 106 bits: the sum of a float and one too small to change it.
type wide struct{ high, low float64 }

var ln2 = wide{math.Ln2, 2.3190468138462996e-17}

func sum(a, b float64) wide {
	s := a + b
	fromB := s - a
	return wide{s, (a - (s - fromB)) + (b - fromB)}
}

func (a wide) plus(b wide) wide {
	s := sum(a.high, b.high)
	return sum(s.high, s.low+a.low+b.low)
}

func (a wide) times(b wide) wide {
	p := float64(a.high * b.high)
	return sum(p, math.FMA(a.high, b.high, -p)+a.high*b.low+a.low*b.high)
}

func (a wide) over(b wide) wide {
	q := a.high / b.high
	return sum(q, a.plus(b.times(wide{-q, 0})).high/b.high)
}

// inverseFactorials are the coefficients of the series of exp.
var inverseFactorials = func() (c [21]wide) {
	c[0] = wide{1, 0}
	for n := 1; n < len(c); n++ {
		c[n] = c[n-1].over(wide{float64(n), 0})
	}
	return c
}()

// exp returns e to the power of a, as a number near 1 and a power of two.
func (a wide) exp() (series wide, twos int) {
	const wideTerms = 10 // the later ones are too small to need more than a float
	twos = int(math.Round(a.high / math.Ln2))
	rest := a.plus(ln2.times(wide{float64(-twos), 0}))
	for _, c := range slices.Backward(inverseFactorials[wideTerms:]) {
		series.high = float64(series.high*rest.high) + c.high
	}
	for _, c := range slices.Backward(inverseFactorials[:wideTerms]) {
		series = series.times(rest).plus(c)
	}
	return series, twos
}

// wideLog takes one step of Newton's from the rough logarithm.
func wideLog(x float64) wide {
	if x < 0x1p-1000 { // package math is wrong for the numbers that have fewer bits
		return wideLog(x * 0x1p100).plus(ln2.times(wide{-100, 0}))
	}
	rough := math.Log(x)
	inverse, twos := wide{-rough, 0}.exp()
	return inverse.times(wide{math.Ldexp(x, twos), 0}).plus(wide{-1, 0}).plus(wide{rough, 0})
}

// ordinary reports whether x is neither NaN nor near the ends of the range.
func ordinary(x float64) bool { return 0x1p-1020 < math.Abs(x) && math.Abs(x) <= math.MaxFloat64 }

// Exp is C's exp.
func Exp(x float64) float64 {
	if !(math.Abs(x) < 710) {
		return math.Exp(x)
	}
	result, twos := wide{x, 0}.exp()
	return math.Ldexp(result.high, twos)
}

// Log is C's log.
func Log(x float64) float64 {
	if !(0 < x && x <= math.MaxFloat64) {
		return math.Log(x)
	}
	return wideLog(x).high
}

var ln10 = sync.OnceValue(func() wide { return wideLog(10) })

// Log10 is C's log10.
func Log10(x float64) float64 {
	if !(0 < x && x <= math.MaxFloat64) {
		return math.Log10(x)
	}
	return wideLog(x).over(ln10()).high
}

// Pow is C's pow.
func Pow(x, y float64) float64 {
	if y == 2 {
		return x * x
	} else if y == 0.5 && x > 0 {
		return math.Sqrt(x)
	}
	rough := math.Pow(x, y)
	isExact := y == math.Trunc(y) && (x == 2 || y >= 0 && x == math.Trunc(x) && math.Abs(rough) < 1<<53)
	if isExact || !ordinary(x) || !ordinary(y) || !ordinary(rough) {
		return rough
	}
	result, twos := wideLog(math.Abs(x)).times(wide{y, 0}).exp()
	return math.Copysign(math.Ldexp(result.high, twos), rough)
}
