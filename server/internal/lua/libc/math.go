package libc

import "math"

// Fmod is C's fmod. It divides where there is no result, to get the NaN of the processor.
func Fmod(x, y float64) float64 {
	if y == 0 {
		return 0 / y
	}
	if a, b := Truncate(x), Truncate(y); float64(a) == x && float64(b) == y {
		return math.Copysign(float64(a%b), x) // package math is slow at this
	}
	return math.Mod(x, y)
}

// cosineOf returns the cosine that goes with a sine. Package math squares the sine, and so loses digits near 1.
func cosineOf(sine float64) float64 { return math.Sqrt((1 - sine) * (1 + sine)) }

// Asin is C's asin.
func Asin(x float64) float64 { return math.Atan2(x, cosineOf(x)) }

// Acos is C's acos.
func Acos(x float64) float64 { return math.Atan2(cosineOf(x), x) }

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
