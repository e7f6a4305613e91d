package codec

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/sellby-dev/sellby/server/internal/script/lua51"
)

// maxPackDepth is the nesting at which cmsgpack writes nil for a table.
const maxPackDepth = 16

// The first bytes of MessagePack. Each of the sized ones is followed by those for sizes twice as large.
const (
	fixMap, fixArray, fixString        = 0x80, 0x90, 0xa0
	packedNil, packedFalse, packedTrue = 0xc0, 0xc2, 0xc3
	float32Tag, float64Tag             = 0xca, 0xcb
	uint8Tag, int8Tag                  = 0xcc, 0xd0
	string8, array16, map16            = 0xd9, 0xdc, 0xde
)

func msgpackFunctions() functions {
	return functions{
		"pack":         msgpackPack,
		"unpack":       func(c call) int { return msgpackUnpack(c, 0, 0) },
		"unpack_one":   func(c call) int { return msgpackUnpack(c, 1, c.IntOr(2, 0)) },
		"unpack_limit": func(c call) int { return msgpackUnpack(c, c.Int(2), c.IntOr(3, 0)) },
	}
}

type packer struct {
	call
	out []byte
}

func msgpackPack(c call) int {
	c.Require(c.Top() > 0, 0, "MessagePack pack needs input.")
	p := packer{c, make([]byte, 0, initialOutput)}
	for _, v := range c.From(1) {
		p.value(v, 0)
	}
	return c.ReturnString(string(p.out))
}

func (p *packer) add(tag byte, n uint64, size int) {
	p.Grow(len(p.out), 1+size)
	p.out = bigEndian(append(p.out, tag), n, size)
}

// sized writes n in as few bytes as hold magnitude, from the size that goes with tag up.
func (p *packer) sized(tag byte, size int, n, magnitude uint64) {
	for size < 8 && magnitude>>(8*size) != 0 {
		tag, size = tag+1, size*2
	}
	p.add(tag, n, size)
}

func (p *packer) header(n int, fixed byte, fixedLimit int, tag byte, size int) {
	if n < fixedLimit {
		p.add(fixed|byte(n), 0, 0)
	} else {
		p.sized(tag, size, uint64(n), uint64(n))
	}
}

func (p *packer) value(value lua.LValue, depth int) {
	switch v := value.(type) {
	case lua.LString:
		p.header(len(v), fixString, 32, string8, 1)
		p.Grow(len(p.out), len(v))
		p.out = append(p.out, v...)
	case lua.LNumber:
		p.number(float64(v))
	case lua.LBool:
		if v {
			p.add(packedTrue, 0, 0)
		} else {
			p.add(packedFalse, 0, 0)
		}
	default:
		if t, ok := v.(*lua51.Table); ok && depth < maxPackDepth {
			p.table(t, depth+1)
		} else {
			p.add(packedNil, 0, 0)
		}
	}
}

func (p *packer) number(f float64) {
	switch n := lua51.Truncate(f); {
	case float64(n) != f && float64(float32(f)) == f:
		p.add(float32Tag, uint64(math.Float32bits(float32(f))), 4)
	case float64(n) != f:
		p.add(float64Tag, math.Float64bits(f), 8)
	case -32 <= n && n < 128:
		p.add(byte(n), 0, 0)
	case n > 0:
		p.sized(uint8Tag, 1, uint64(n), uint64(n))
	default:
		p.sized(int8Tag, 1, uint64(n), uint64(^n)<<1)
	}
}

func (p *packer) table(t *lua51.Table, depth int) {
	count, greatest := shape(p.call, t)
	if count == greatest {
		p.header(count, fixArray, 16, array16, 2)
		for i := range count {
			p.value(t.At(i+1), depth)
		}
		return
	}
	p.header(count, fixMap, 16, map16, 2)
	for key, v := range t.All() {
		p.value(key, depth)
		p.value(v, depth)
	}
}

type unpacker struct {
	call
	rest string
}

// msgpackUnpack returns all values if limit and offset are 0. Otherwise the next offset comes first.
func msgpackUnpack(c call, limit, offset int) int {
	input, all := c.Text(1), limit == 0 && offset == 0
	if offset < 0 || limit < 0 {
		c.Fail("Invalid request to unpack with offset of %d and limit of %d.", offset, len(input))
	} else if offset > len(input) {
		c.Fail("Start offset %d greater than input length %d.", offset, len(input))
	}
	u, values := unpacker{c, input[offset:]}, []lua.LValue{lua.LNumber(-1)}
	for u.rest != "" && (all || len(values) <= limit) {
		if len(values) == lua51.MaxValues {
			c.Fail("stack overflow (too many return values at once; use unpack_one or unpack_limit instead.)")
		}
		values = append(values, u.value(1))
	}
	if all {
		values = values[1:]
	} else if u.rest != "" {
		values[0] = lua.LNumber(len(input) - len(u.rest))
	}
	return c.Return(values...)
}

func (u *unpacker) take(n uint64) (s string) {
	if n > uint64(len(u.rest)) {
		u.Fail("Missing bytes in input.")
	}
	s, u.rest = u.rest[:n], u.rest[n:]
	return s
}

func (u *unpacker) uint(size uint64) uint64 { return fromBigEndian(u.take(size)) }

func (u *unpacker) value(depth int) lua.LValue {
	if u.Spend(8); depth > maxNesting {
		u.Fail("stack overflow (MessagePack may nest %d deep)", maxNesting)
	}
	switch tag := u.uint(1); {
	case int8(tag) >= -32:
		return u.Value(float64(int8(tag)))
	case tag < fixArray:
		return u.entries(tag-fixMap, depth)
	case tag < fixString:
		return u.elements(tag-fixArray, depth)
	case tag < packedNil:
		return lua.LString(u.take(tag - fixString))
	case tag == packedNil:
		return lua.LNil
	case tag == packedFalse || tag == packedTrue:
		return lua.LBool(tag == packedTrue)
	case tag == float32Tag:
		return lua.LNumber(math.Float32frombits(uint32(u.uint(4))))
	case tag == float64Tag:
		return lua.LNumber(math.Float64frombits(u.uint(8)))
	case tag-uint8Tag < 4:
		return lua.LNumber(int64(u.uint(1 << (tag - uint8Tag)))) // the largest wrap around, as in Redis
	case tag-int8Tag < 4:
		return lua.LNumber(signExtend(u.uint(1<<(tag-int8Tag)), 1<<(tag-int8Tag)))
	case tag-string8 < 3:
		return lua.LString(u.take(u.uint(1 << (tag - string8))))
	case tag-array16 < 2:
		return u.elements(u.uint(2<<(tag-array16)), depth)
	case tag-map16 < 2:
		return u.entries(u.uint(2<<(tag-map16)), depth)
	}
	u.Fail("Bad data format in input.")
	return nil
}

func (u *unpacker) elements(n uint64, depth int) lua.LValue {
	t := new(lua51.Table)
	for i := range n {
		t.SetAt(int(i+1), u.value(depth+1))
	}
	return t
}

func (u *unpacker) entries(n uint64, depth int) lua.LValue {
	t := new(lua51.Table)
	for range n {
		u.Set(t, u.value(depth+1), u.value(depth+1))
	}
	return t
}
