package libc

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
)

// exactSineAndCosine sums the series for a small part of x, and doubles that angle.
func exactSineAndCosine(x float64) (sine, cosine *big.Float) {
	const halvings = 50
	part := exact(math.Ldexp(x, -halvings))
	sine, cosine = exact(0), exact(1)
	term := exact(1)
	for n := 1.0; n < 16; n += 2 {
		sine.Add(sine, term.Quo(term.Mul(term, part), exact(n)))
		cosine.Add(cosine, term.Quo(term.Mul(term, part), exact(-n-1)))
	}
	for range halvings {
		square := exact(0).Mul(sine, sine)
		sine.Mul(sine.Add(sine, sine), cosine)
		cosine.Sub(cosine.Mul(cosine, cosine), square)
	}
	return sine, cosine
}

func TestSinesAndCosinesAreRoundedCorrectly(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for i := range 100 {
		for _, x := range []float64{rng.NormFloat64(), rng.NormFloat64() * 1e9, float64(i) * math.Pi / 2} {
			sine, cosine := exactSineAndCosine(x)
			assert.Equal(t, rounded(sine), Sin(x), "sin(%v)", x)
			assert.Equal(t, rounded(cosine), Cos(x), "cos(%v)", x)
			assert.Equal(t, rounded(sine.Quo(sine, cosine)), Tan(x), "tan(%v)", x)
		}
	}
}
