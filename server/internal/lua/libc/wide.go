package libc

import "math"

// Package math is often one bit off where C rounds correctly. A script passes all the bits to a
// command, so powers, logarithms and angles are worked out in wider numbers.

// A wide is a number of about 106 bits: the sum of a float and one too small to change it.
type wide struct{ high, low float64 }

func sum(a, b float64) wide {
	s := a + b
	fromB := s - a
	return wide{s, (a - (s - fromB)) + (b - fromB)}
}

// orderedSum is sum for a b that is no larger than a.
func orderedSum(a, b float64) wide {
	s := a + b
	return wide{s, b - (s - a)}
}

func product(a, b float64) wide {
	p := float64(a * b)
	return wide{p, math.FMA(a, b, -p)}
}

func (a wide) negated() wide { return wide{-a.high, -a.low} }

func (a wide) plus(b wide) wide {
	s := sum(a.high, b.high)
	return orderedSum(s.high, s.low+a.low+b.low)
}

func (a wide) times(b wide) wide {
	p := product(a.high, b.high)
	return orderedSum(p.high, p.low+a.high*b.low+a.low*b.high)
}

func (a wide) over(b wide) wide {
	q := a.high / b.high
	return sum(q, a.plus(b.times(wide{-q, 0})).high/b.high)
}
