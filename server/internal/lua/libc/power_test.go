package libc

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
)

const exactBits = 300

func exact(x float64) *big.Float { return big.NewFloat(x).SetPrec(exactBits) }

func rounded(x *big.Float) float64 {
	f, _ := x.Float64()
	return f
}

// exactExp sums the series for a small part of x, and squares that.
func exactExp(x *big.Float) *big.Float {
	const halvings = 20
	part, total, term := exact(0).SetMantExp(x, -halvings), exact(1), exact(1)
	for n := 1.0; n < 25; n++ {
		total.Add(total, term.Quo(term.Mul(term, part), exact(n)))
	}
	for range halvings {
		total.Mul(total, total)
	}
	return total
}

// exactLog refines a rough logarithm by Newton's method.
func exactLog(x float64) *big.Float {
	fraction, exponent := math.Frexp(x)
	y := exact(math.Log(fraction) + float64(exponent)*math.Ln2)
	for range 3 {
		y.Sub(y.Add(y, exact(0).Quo(exact(x), exactExp(y))), exact(1))
	}
	return y
}

func TestPowersAndLogarithmsAreRoundedCorrectly(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		x, y := rng.Float64()*100, rng.Float64()*200-100
		got := Exp(y)
		assert.Equal(t, rounded(exactExp(exact(y))), got, "exp(%v)", y)
		assert.Equal(t, rounded(exactExp(exact(0).Mul(exactLog(x), exact(y)))), Pow(x, y), "%v^%v", x, y)
		for _, x := range []float64{x, 1 + math.Ldexp(y, -7-rng.IntN(44)), x * 1e-310} {
			assert.Equal(t, rounded(exactLog(x)), Log(x), "log(%v)", x)
		}
	}
}
