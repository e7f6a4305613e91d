package number

import (
	"math"
	"math/big"
	"math/bits"
	"sync"
)

// This is Grisu2, from Florian Loitsch's "Printing Floating-Point Numbers Quickly and
// Accurately with Integers". Redis prints by it, so strconv's digits, which are
// the shortest and closest, would differ from Redis's now and then.

// A powerOfTen is 10^decimal, which is about fraction * 2^binary.
type powerOfTen struct {
	fraction        uint64
	binary, decimal int
}

// powersOfTen has every eighth one, which is enough to scale any float64.
var powersOfTen = sync.OnceValue(func() (powers []powerOfTen) {
	for decimal := -348; decimal <= 340; decimal += 8 {
		exact := new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(max(decimal, -decimal))), nil))
		if decimal < 0 {
			exact.Inv(exact)
		}
		rounded := new(big.Float).SetPrec(64).SetRat(exact)
		binary := rounded.MantExp(nil) - 64
		fraction, _ := rounded.SetMantExp(rounded, -binary).Uint64()
		powers = append(powers, powerOfTen{fraction, binary, decimal})
	}
	return powers
})

// times returns the rounded upper half of a product.
func (p powerOfTen) times(n uint64) uint64 {
	high, low := bits.Mul64(n, p.fraction)
	return high + low>>63
}

// neighbourhood returns f, and the points halfway to the floats on each side, as multiples of 2^binary.
func neighbourhood(f float64) (low, middle, high uint64, binary int) {
	const hidden = 1 << 52
	fraction, binary := math.Float64bits(f)%hidden, int(math.Float64bits(f)/hidden)
	if binary > 0 {
		fraction, binary = fraction+hidden, binary-1
	}
	low, middle, high = 4*fraction-2, 4*fraction, 4*fraction+2
	if fraction == hidden { // floats lie twice as close below a power of two
		low++
	}
	shift := bits.LeadingZeros64(high)
	return low << shift, middle << shift, high << shift, binary - 1076 - shift
}

// grisu returns a positive, finite f as significand * 10^exponent.
func grisu(f float64) (significand uint64, exponent int) {
	const mostFractionBits = 60 // so that a fraction can be multiplied by ten
	low, middle, high, binary := neighbourhood(f)
	powers := powersOfTen()
	least := -binary - 64 - mostFractionBits
	i := (least - powers[0].binary) / 27 // neighbours are at most so many bits apart
	for powers[i].binary < least {
		i++
	}
	scale := powers[i]
	point := uint(-(binary + scale.binary + 64)) % 64

	// The digits are those of the upper bound, cut as soon as the rest is less than the slack.
	high = scale.times(high) - 1
	slack, excess := high-scale.times(low)-1, high-scale.times(middle)
	unit := uint64(1) << point
	significand, rest, exponent := high>>point, high%unit, -scale.decimal
	for rest <= slack && significand >= 10 && rest+significand%10*unit <= slack {
		significand, rest, unit, exponent = significand/10, rest+significand%10*unit, 10*unit, exponent+1
	}
	for more := rest > slack; more; more = rest >= slack {
		exponent--
		significand, rest, slack, excess = 10*significand+10*rest>>point, 10*rest&(unit-1), 10*slack, 10*excess
	}
	// Step down towards f for as long as that comes closer and stays within the bounds.
	for rest < excess && slack-rest >= unit && (rest+unit < excess || excess-rest > rest+unit-excess) {
		significand, rest = significand-1, rest+unit
	}
	return significand, exponent
}
