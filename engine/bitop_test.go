package engine_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
)

func TestBitOpAndBitCountAgreeWithSingleBits(t *testing.T) {
	e := engine.New(engine.Config{})
	defer e.Close()
	db, rng, keys := e.DB(0), rand.New(rand.NewPCG(1, 2)), []string{"a", "b", "c"}
	bit := func(key string, offset int64) bool {
		on, _ := db.GetBit(key, offset)
		return on
	}
	for range 200 {
		for _, key := range keys {
			text := make([]byte, 1+rng.IntN(100))
			for i := range text {
				text[i] = byte(rng.Uint32())
			}
			require.NoError(t, db.Set(key, string(text), engine.NoExpiry))
		}
		op, sources := engine.BitOperator(rng.IntN(8)), keys
		if op == engine.BitNot {
			sources = keys[:1]
		}
		length, err := db.BitOp(op, "result", sources...)
		require.NoError(t, err)

		part, count := engine.BitRange{Start: rng.Int64N(100), End: rng.Int64N(900), HasEnd: true, InBits: true}, int64(0)
		for offset := range 8 * int64(length) {
			a, b, c := bit("a", offset), bit("b", offset), bit("c", offset)
			want := [...]bool{
				engine.BitAnd: a && b && c, engine.BitOr: a || b || c, engine.BitXor: a != b != c, engine.BitNot: !a,
				engine.BitDiff: a && !b && !c, engine.BitDiff1: !a && (b || c), engine.BitAndOr: a && (b || c),
				engine.BitOne: a != b != c && (!a || !b),
			}[op]
			if bit("result", offset) != want {
				t.Fatalf("%s: bit %d of %d bytes is not %t", op, offset, length, want)
			}
			if want && part.Start <= offset && offset <= part.End {
				count++
			}
		}
		got, err := db.BitCount("result", part)
		require.NoError(t, err)
		require.Equal(t, count, got)
	}
}
