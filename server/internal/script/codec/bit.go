package codec

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/sellby-dev/sellby/server/internal/lua"
)

func bitFunctions() functions {
	return functions{
		"tohex":   toHex,
		"tobit":   func(c call) int { return signed(c, word(c, 1)) },
		"bnot":    func(c call) int { return signed(c, ^word(c, 1)) },
		"bswap":   func(c call) int { return signed(c, bits.ReverseBytes32(word(c, 1))) },
		"band":    fold(func(a, b uint32) uint32 { return a & b }),
		"bor":     fold(func(a, b uint32) uint32 { return a | b }),
		"bxor":    fold(func(a, b uint32) uint32 { return a ^ b }),
		"lshift":  shift(func(a uint32, n int) uint32 { return a << n }),
		"rshift":  shift(func(a uint32, n int) uint32 { return a >> n }),
		"arshift": shift(func(a uint32, n int) uint32 { return uint32(int32(a) >> n) }),
		"rol":     shift(bits.RotateLeft32),
		"ror":     shift(func(a uint32, n int) uint32 { return bits.RotateLeft32(a, -n) }),
	}
}

// word rounds an argument and keeps 32 bits of it: the sum has them at the end of its mantissa.
func word(c call, i int) uint32 { return uint32(math.Float64bits(c.Number(i) + (1<<52 + 1<<51))) }

func signed(c call, w uint32) int { return c.ReturnNumber(float64(int32(w))) }

func fold(op func(a, b uint32) uint32) lua.Native {
	return func(c call) int {
		result := word(c, 1)
		for i := c.Top(); i > 1; i-- {
			result = op(result, word(c, i))
		}
		return signed(c, result)
	}
}

func shift(op func(a uint32, n int) uint32) lua.Native {
	return func(c call) int { return signed(c, op(word(c, 1), int(word(c, 2)%32))) }
}

func toHex(c call) int {
	w, layout, digits := word(c, 1), "%08x", int64(8)
	if c.Top() > 1 {
		digits = int64(int32(word(c, 2)))
	}
	if digits < 0 {
		layout, digits = "%08X", -digits
	}
	return c.ReturnString(fmt.Sprintf(layout, w)[8-min(8, digits):])
}
