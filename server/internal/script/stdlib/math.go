package stdlib

import (
	"math"

	"github.com/sellby-dev/sellby/server/internal/lua"
	"github.com/sellby-dev/sellby/server/internal/lua/libc"
)

func mathLibrary() *lua.Table {
	const radiansPerDegree = math.Pi / 180
	random := seeded(0x1234ABCD)
	library := functions{
		"random":     random.draw,
		"randomseed": func(c call) int { random = seeded(c.Int(1)); return 0 },
		"max":        extreme(func(n, best float64) bool { return n > best }),
		"min":        extreme(func(n, best float64) bool { return n < best }),
		"ldexp":      func(c call) int { return c.Return(lua.Number(math.Ldexp(c.Number(1), c.Int(2)))) },
		"frexp": func(c call) int {
			fraction, exponent := math.Frexp(c.Number(1))
			return c.Return(lua.Number(fraction), lua.Int(exponent))
		},
		"modf": func(c call) int {
			whole, fraction := math.Modf(c.Number(1))
			if math.IsInf(whole, 0) {
				fraction = math.Copysign(0, whole)
			}
			return c.Return(lua.Number(whole), lua.Number(fraction))
		},
	}
	for name, f := range map[string]func(float64) float64{
		"abs": math.Abs, "ceil": math.Ceil, "floor": math.Floor, "sqrt": math.Sqrt, "exp": libc.Exp, "log": libc.Log, "log10": libc.Log10,
		"sin": libc.Sin, "cos": libc.Cos, "tan": libc.Tan, "asin": libc.Asin, "acos": libc.Acos, "atan": libc.Atan,
		"sinh": libc.Sinh, "cosh": libc.Cosh, "tanh": math.Tanh,
		"deg": func(x float64) float64 { return x / radiansPerDegree },
		"rad": func(x float64) float64 { return x * radiansPerDegree },
	} {
		library[name] = func(c call) int { return c.ReturnNumber(f(c.Number(1))) }
	}
	for name, f := range map[string]func(x, y float64) float64{"atan2": libc.Atan2, "fmod": libc.Fmod, "mod": libc.Fmod, "pow": libc.Pow} {
		library[name] = func(c call) int { return c.Return(lua.Number(f(c.Number(1), c.Number(2)))) }
	}
	t := lua.NewLibrary(library)
	t.SetField("pi", lua.Number(math.Pi))
	t.SetField("huge", lua.Number(math.Inf(1)))
	return t
}

func extreme(beats func(n, best float64) bool) lua.Native {
	return func(c call) int {
		best := c.Number(1)
		for i := 2; i <= c.Top(); i++ {
			if n := c.Number(i); beats(n, best) {
				best = n
			}
		}
		return c.ReturnNumber(best)
	}
}

// A rand48 is POSIX's generator of that name, so that a seed gives the numbers that it gives in Redis.
type rand48 uint64

func seeded(seed int) rand48 { return rand48(uint32(seed))<<16 | 0x330E }

func (r *rand48) draw(c call) int {
	*r = (*r*0x5DEECE66D + 0xB) & (1<<48 - 1)
	fraction := float64(*r>>17%math.MaxInt32) / math.MaxInt32
	low, high := 1, 0
	switch c.Top() {
	case 0:
		return c.Return(lua.Number(fraction))
	case 1:
		high = int(int32(c.Int(1)))
	case 2:
		low, high = int(int32(c.Int(1))), int(int32(c.Int(2)))
	default:
		c.Fail("wrong number of arguments")
	}
	c.Require(low <= high, c.Top(), "interval is empty")
	return c.Return(lua.Number(math.Floor(fraction*float64(high-low+1)) + float64(low)))
}
