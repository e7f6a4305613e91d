package libc

import "math"

// Fmod is C's fmod. It divides where there is no result, to get the NaN of the processor.
func Fmod(x, y float64) float64 {
	if y == 0 || math.IsInf(x, 0) {
		return x * 0 / y
	}
	if a, b := Truncate(x), Truncate(y); float64(a) == x && float64(b) == y {
		return math.Copysign(float64(a%b), x) // package math is slow at this
	}
	return math.Mod(x, y)
}

// Above largeExponent, package math overflows on the way to a hyperbolic function that does not.
const largeExponent = 709

// Cosh is C's cosh.
func Cosh(x float64) float64 {
	if math.Abs(x) > largeExponent {
		root := Exp(math.Abs(x) / 2)
		return root / 2 * root
	}
	return math.Cosh(x)
}

// Sinh is C's sinh.
func Sinh(x float64) float64 {
	if math.Abs(x) > largeExponent {
		return math.Copysign(Cosh(x), x)
	}
	return math.Sinh(x)
}
