package engine

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestBitFieldOverflowAgreesWithExactArithmetic(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	number := func() int64 { return (math.MinInt64>>r.IntN(64) + r.Int64N(3) - 1) ^ -r.Int64N(2) }
	for range 20_000 {
		op := BitFieldOp{BitIncrBy, IntType{Bits: 1 + r.IntN(64)}, r.Int64N(20), number(), Overflow(r.IntN(3))}
		op.Type.Signed = op.Type.Bits == 64 || r.IntN(2) == 0
		size, lowest := new(big.Int).Lsh(big.NewInt(1), uint(op.Type.Bits)), new(big.Int)
		if op.Type.Signed {
			lowest.Neg(lowest.Rsh(size, 1))
		}
		old := op.Type.wrap(number())
		above := big.NewInt(old) // the sum, counted from the lowest
		above.Sub(above.Add(above, big.NewInt(op.Value)), lowest)
		fits := above.Sign() >= 0 && above.Cmp(size) < 0
		switch {
		case op.Overflow == OverflowWrap:
			above.Mod(above, size)
		case above.Sign() < 0:
			above.SetInt64(0)
		case !fits:
			above.Sub(size, big.NewInt(1))
		}

		n, ok := op.apply(old)
		require.Equal(t, fits || op.Overflow != OverflowFail, ok, "%d, %+v", old, op)
		require.Equal(t, above.Add(above, lowest).Int64(), n, "%d, %+v", old, op)
		b := make(bitmap, 11)
		op.write(b, n)
		require.Equal(t, n, op.read(b))
	}
}

func TestSaturatingSetKeepsTheSign(t *testing.T) {
	n, _ := BitFieldOp{Action: BitSet, Type: IntType{true, 8}, Value: math.MinInt64, Overflow: OverflowSaturate}.apply(0)
	assert.EqualValues(t, -128, n)
}

func TestBitsPastTheLongestStringCreateNothing(t *testing.T) {
	e := NewChecked(t, Config{})
	_, err := e.DB(0).SetBit("k", MaxBitOffset+1, true)
	assert.Equal(t, ErrBitOffset, err)
	_, err = e.DB(0).BitField("k", BitFieldOp{Action: BitSet, Type: IntType{Bits: 2}, Offset: MaxBitOffset})
	assert.Equal(t, ErrTooLong, err)
	assert.Zero(t, e.DB(0).Len())
}
