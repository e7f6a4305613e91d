package engine

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestBitOpAndBitCountAgreeWithSingleBits(t *testing.T) {
	e := New(Config{})
	defer e.Close()
	db, rng, keys := e.DB(0), rand.New(rand.NewPCG(1, 2)), []string{"a", "b", "c"}
	bit := func(key string, offset int64) bool {
		on, _ := db.GetBit(key, offset)
		return on
	}
	for round := range 200 {
		for _, key := range keys {
			text := make([]byte, 1+rng.IntN(100)+round/190*rng.IntN(2*pieceSize))
			for i := range text {
				text[i] = byte(rng.Uint32())
			}
			require.NoError(t, db.Set(key, string(text), NoExpiry))
		}
		op, sources := BitOperator(rng.IntN(8)), keys
		if op == BitNot {
			sources = keys[:1]
		}
		if rng.IntN(2) == 0 { // the target is a source too
			first, _ := db.Get("a")
			require.NoError(t, db.Set("result", first, NoExpiry))
			sources = append([]string{"result"}, sources[1:]...)
		}
		length, err := db.BitOp(op, "result", sources...)
		require.NoError(t, err)

		part, count := BitRange{Start: rng.Int64N(100), End: rng.Int64N(900), HasEnd: true, InBits: true}, int64(0)
		for offset := range 8 * int64(length) {
			a, b, c := bit("a", offset), bit("b", offset), bit("c", offset)
			want := [...]bool{
				BitAnd: a && b && c, BitOr: a || b || c, BitXor: a != b != c, BitNot: !a,
				BitDiff: a && !b && !c, BitDiff1: !a && (b || c), BitAndOr: a && (b || c),
				BitOne: a != b != c && (!a || !b),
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

func TestBitPosFindsOneBitAfterLongRuns(t *testing.T) {
	db, rng := NewChecked(t, Config{}).DB(0), rand.New(rand.NewPCG(1, 2))
	near := func() int64 { return max(0, 8*pieceSize*rng.Int64N(4)+rng.Int64N(20)-10) }
	for range 500 {
		on, offset, part := rng.IntN(2) == 0, near(), BitRange{Start: near(), End: near(), HasEnd: true, InBits: true}
		require.NoError(t, db.Set("k", strings.Repeat(map[bool]string{true: "\x00", false: "\xff"}[on], 4*pieceSize), NoExpiry))
		_, _ = db.SetBit("k", offset, on)
		got, _ := db.BitPos("k", on, part)
		if offset < part.Start || offset > part.End {
			offset = -1
		}
		require.Equal(t, offset, got, "%+v", part)
	}
}
