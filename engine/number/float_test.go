package number

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAPrintedFloatReadsBack(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	floats := []float64{math.MaxFloat64, math.SmallestNonzeroFloat64}
	for range 20_000 {
		floats = append(floats, math.Float64frombits(rng.Uint64N(math.Float64bits(math.Inf(1)))),
			-float64(rng.IntN(1000))*math.Pow10(rng.IntN(50)-25), math.Ldexp(1, rng.IntN(2098)-1074))
	}
	for _, f := range floats {
		back, err := strconv.ParseFloat(string(AppendFloat(nil, f)), 64)
		require.NoError(t, err)
		require.Equal(t, f, back)
	}
}
