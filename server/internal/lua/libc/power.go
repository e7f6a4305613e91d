package libc

import (
	"math"
	"sync"
)

var ln2 = wide{math.Ln2, 2.3190468138462996e-17}

// scaled is [math.Ldexp], in one step where it can be.
func scaled(x float64, twos int) float64 {
	if twos < -1022 || twos > 1023 {
		return math.Ldexp(x, twos)
	}
	return x * math.Float64frombits(uint64(twos+1023)<<52)
}

// stepsPerDoubling is the number of powers of two, from 1 to 2, that exp starts from.
const stepsPerDoubling = 256

var powersOfTwo = sync.OnceValue(func() *[stepsPerDoubling]wide {
	var root wide // from the series of exp
	for n := 12.0; n > 0; n-- {
		root = root.times(ln2).over(wide{n * stepsPerDoubling, 0}).plus(wide{1, 0})
	}
	powers := [stepsPerDoubling]wide{{1, 0}}
	for i := 1; i < len(powers); i++ {
		powers[i] = powers[i-1].times(root)
	}
	return &powers
})

// exp returns e to the power of a, as a number near 1 and a power of two.
func (a wide) exp() (fraction wide, twos int) {
	steps := math.Floor(a.high*(stepsPerDoubling/math.Ln2) + 0.5)
	rest := a.plus(ln2.times(wide{-steps / stepsPerDoubling, 0}))
	r := rest.high // is so small that the series needs no more than a float from its square on
	tail := r * r * (1.0/2 + r*(1.0/6+r*(1.0/24+r*(1.0/120+r*(1.0/720)))))
	series := orderedSum(1, r)
	series = orderedSum(series.high, series.low+(rest.low+tail))
	return series.times(powersOfTwo()[int(steps)&(stepsPerDoubling-1)]), int(math.Floor(steps / stepsPerDoubling))
}

// wideLog takes one step of Newton's from the rough logarithm.
func wideLog(x float64) wide {
	if x < 0x1p-1000 { // package math is wrong for the numbers that have fewer bits
		return wideLog(x * 0x1p100).plus(ln2.times(wide{-100, 0}))
	}
	if d := x - 1; math.Abs(d) < 0x1p-30 { // where the step would cancel out
		return sum(d, d*d*(d/3-0.5))
	}
	rough := math.Log(x)
	inverse, twos := wide{-rough, 0}.exp()
	nearOne := inverse.times(wide{scaled(x, twos), 0})
	return orderedSum(rough, (nearOne.high-1)+nearOne.low)
}

// ordinary reports whether x is neither NaN nor near the ends of the range.
func ordinary(x float64) bool { return 0x1p-1020 < math.Abs(x) && math.Abs(x) <= math.MaxFloat64 }

// Exp is C's exp.
func Exp(x float64) float64 {
	if !(math.Abs(x) < 710) {
		return math.Exp(x)
	}
	result, twos := wide{x, 0}.exp()
	return scaled(result.high, twos)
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
	switch {
	case y == 2:
		return x * x
	case y == 0.5 && x > 0:
		return math.Sqrt(x)
	case x == 2 && y == math.Trunc(y), !ordinary(x), !ordinary(y), x < 0 && y != math.Trunc(y):
		return math.Pow(x, y)
	case x == math.Trunc(x) && y == math.Trunc(y) && y > 0:
		if exact := math.Pow(x, y); math.Abs(exact) < 1<<53 {
			return exact
		}
	}
	exponent := wideLog(math.Abs(x)).times(wide{y, 0})
	if !(math.Abs(exponent.high) < 750) {
		return math.Pow(x, y)
	}
	result, twos := exponent.exp()
	if x < 0 && math.Mod(y, 2) != 0 {
		return -scaled(result.high, twos)
	}
	return scaled(result.high, twos)
}
