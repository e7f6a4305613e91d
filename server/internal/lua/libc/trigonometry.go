package libc

import (
	"math"
	"sync"
)

// Pi is the sum of three floats, so that an angle near one of its multiples keeps all its digits.
const piHigh, piMiddle, piLow = float64(math.Pi), 1.2246467991473532e-16, -2.9947698097183397e-33

const (
	stepsPerPi = 128  // the angles that sineAndCosine starts from
	largeAngle = 1e13 // has too many steps to count in a float, and is left to package math
)

// sines has the sine of each step of a full turn.
var sines = sync.OnceValue(func() *[2 * stepsPerPi]wide {
	var table [2 * stepsPerPi]wide
	for i := 1; i <= stepsPerPi/2; i++ {
		angle := wide{piHigh, piMiddle}.times(wide{float64(i) / stepsPerPi, 0})
		var series wide
		for n := 35.0; n > 1; n -= 2 {
			series = series.times(angle).times(angle).over(wide{-n * (n - 1), 0}).plus(wide{1, 0})
		}
		sine := series.times(angle)
		table[i], table[stepsPerPi-i] = sine, sine
		table[stepsPerPi+i], table[2*stepsPerPi-i] = sine.negated(), sine.negated()
	}
	return &table
})

// sineAndCosine turns from the nearest step by the rest of the angle, which is small enough for a short series.
func sineAndCosine(x float64) (sine, cosine wide) {
	steps := math.Floor(x*(stepsPerPi/math.Pi) + 0.5)
	pis := steps / stepsPerPi
	most := product(pis, piHigh)
	rest := sum(x-most.high, -most.low).plus(product(-pis, piMiddle)).plus(wide{-pis * piLow, 0})
	r2 := rest.high * rest.high
	restSine := orderedSum(rest.high, rest.low-rest.high*r2*(1.0/6-r2*(1.0/120-r2*(1.0/5040-r2/362880))))
	restCosine := orderedSum(1, -rest.high*rest.low-r2*(1.0/2-r2*(1.0/24-r2*(1.0/720-r2/40320))))

	step := int(int64(steps) & (2*stepsPerPi - 1))
	stepSine, stepCosine := sines()[step], sines()[(step+stepsPerPi/2)%(2*stepsPerPi)]
	sine = stepSine.times(restCosine).plus(stepCosine.times(restSine))
	cosine = stepCosine.times(restCosine).plus(stepSine.times(restSine).negated())
	return sine, cosine
}

// ofAngle returns a function of an angle. Package math's serves for 0, whose sign it keeps, and for large angles.
func ofAngle(x float64, rough func(float64) float64, exact func(sine, cosine wide) wide) float64 {
	switch {
	case math.IsInf(x, 0) || math.IsNaN(x):
		return x * 0 // the NaN of the processor
	case x == 0 || math.Abs(x) > largeAngle:
		return rough(x)
	}
	return exact(sineAndCosine(x)).high
}

// Sin is C's sin.
func Sin(x float64) float64 { return ofAngle(x, math.Sin, func(sine, _ wide) wide { return sine }) }

// Cos is C's cos.
func Cos(x float64) float64 { return ofAngle(x, math.Cos, func(_, cosine wide) wide { return cosine }) }

// Tan is C's tan.
func Tan(x float64) float64 { return ofAngle(x, math.Tan, wide.over) }

// angleOf corrects the rough angle of a point by what is left when the point is turned back by it.
func angleOf(y, x wide) float64 {
	moderate := func(a wide) bool { return 1e-100 < math.Abs(a.high) && math.Abs(a.high) < 1e100 }
	rough := math.Atan2(y.high, x.high)
	if !moderate(x) || !moderate(y) {
		return rough
	}
	sine, cosine := sineAndCosine(rough)
	across := y.times(cosine).plus(x.times(sine).negated())
	return rough + across.high/(x.high*cosine.high+y.high*sine.high)
}

// otherLeg returns the root of 1 - x². Package math squares x first, and so loses digits near 1.
func otherLeg(x float64) wide {
	square := sum(1, -x).times(sum(1, x))
	root := math.Sqrt(square.high)
	if !(root > 0) {
		return wide{root, 0}
	}
	return orderedSum(root, square.plus(product(-root, root)).high/(2*root))
}

// Asin is C's asin.
func Asin(x float64) float64 { return angleOf(wide{x, 0}, otherLeg(x)) }

// Acos is C's acos.
func Acos(x float64) float64 { return angleOf(otherLeg(x), wide{x, 0}) }

// Atan is C's atan.
func Atan(x float64) float64 { return Atan2(x, 1) }

// Atan2 is C's atan2.
func Atan2(y, x float64) float64 { return angleOf(wide{y, 0}, wide{x, 0}) }
