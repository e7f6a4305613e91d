package codec

import (
	"math"

	"github.com/sellby-dev/sellby/server/internal/lua"
	"github.com/sellby-dev/sellby/server/internal/lua/libc"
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
	out    lua.Buffer
	packed map[nestedTable]span
}

// A table that contains itself is packed again at each depth, which takes exponential time.
// So what has been written for a table at this depth or more is remembered, and copied.
const rememberedDepth = 6

type nestedTable struct {
	table *lua.Table
	depth int
}

type span struct{ start, end int }

func msgpackPack(c call) int {
	c.Require(c.Top() > 0, 0, "MessagePack pack needs input.")
	p := packer{call: c, out: c.NewBuffer()}
	for _, v := range c.From(1) {
		p.value(v, 0)
	}
	return c.Return(p.out.Finish())
}

func (p *packer) add(tag byte, n uint64, size int) {
	encoded := [9]byte{tag}
	p.out.AddBytes(bigEndian(encoded[:1], n, size)...)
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

func (p *packer) value(v lua.Value, depth int) {
	switch kind := v.Kind(); {
	case kind == lua.StringKind:
		s, _ := v.Text()
		p.header(len(s), fixString, 32, string8, 1)
		p.out.Add(s)
	case kind == lua.NumberKind:
		n, _ := v.Number()
		p.number(n)
	case v == lua.True:
		p.out.AddBytes(packedTrue)
	case v == lua.False:
		p.out.AddBytes(packedFalse)
	case kind == lua.TableKind && depth < rememberedDepth:
		p.table(v.Table(), depth+1)
	case kind == lua.TableKind && depth < maxPackDepth:
		p.deepTable(nestedTable{v.Table(), depth + 1})
	default:
		p.out.AddBytes(packedNil)
	}
}

func (p *packer) deepTable(t nestedTable) {
	if earlier, ok := p.packed[t]; ok {
		p.out.AddBytes(p.out.Bytes()[earlier.start:earlier.end]...)
		return
	}
	if p.packed == nil {
		p.packed = map[nestedTable]span{}
	}
	start := len(p.out.Bytes())
	p.table(t.table, t.depth)
	p.packed[t] = span{start, len(p.out.Bytes())}
}

func (p *packer) number(f float64) {
	switch n := libc.Truncate(f); {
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

func (p *packer) table(t *lua.Table, depth int) {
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
	u, count := unpacker{c, input[offset:]}, 0
	for ; u.rest != "" && (all || count < limit); count++ {
		if count+1 == lua.MaxValues {
			c.Fail("stack overflow (too many return values at once; use unpack_one or unpack_limit instead.)")
		}
		c.Push(u.value(1))
	}
	if all {
		return count
	} else if u.rest == "" {
		return c.Prepend(lua.Int(-1), count)
	}
	return c.Prepend(lua.Int(len(input)-len(u.rest)), count)
}

func (u *unpacker) take(n uint64) (s string) {
	if n > uint64(len(u.rest)) {
		u.Fail("Missing bytes in input.")
	}
	s, u.rest = u.rest[:n], u.rest[n:]
	return s
}

func (u *unpacker) uint(size uint64) uint64 { return fromBigEndian(u.take(size)) }

func (u *unpacker) value(depth int) lua.Value {
	u.Spend(8)
	if depth > maxNesting {
		u.Fail("stack overflow (MessagePack may nest %d deep)", maxNesting)
	}
	switch tag := u.uint(1); {
	case int8(tag) >= -32:
		return lua.Number(float64(int8(tag)))
	case tag < fixArray:
		return u.entries(tag-fixMap, depth)
	case tag < fixString:
		return u.elements(tag-fixArray, depth)
	case tag < packedNil:
		return u.NewString(u.take(tag - fixString))
	case tag == packedNil:
		return lua.Nil
	case tag == packedFalse || tag == packedTrue:
		return lua.Bool(tag == packedTrue)
	case tag == float32Tag:
		return lua.Number(float64(math.Float32frombits(uint32(u.uint(4)))))
	case tag == float64Tag:
		return lua.Number(math.Float64frombits(u.uint(8)))
	case tag-uint8Tag < 4:
		return lua.Number(float64(int64(u.uint(1 << (tag - uint8Tag))))) // the largest wrap around, as in Redis
	case tag-int8Tag < 4:
		return lua.Number(float64(signExtend(u.uint(1<<(tag-int8Tag)), 1<<(tag-int8Tag))))
	case tag-string8 < 3:
		return u.NewString(u.take(u.uint(1 << (tag - string8))))
	case tag-array16 < 2:
		return u.elements(u.uint(2<<(tag-array16)), depth)
	case tag-map16 < 2:
		return u.entries(u.uint(2<<(tag-map16)), depth)
	}
	u.Fail("Bad data format in input.")
	return lua.Nil
}

func (u *unpacker) elements(n uint64, depth int) lua.Value {
	t := u.NewTable(0, 0)
	u.Push(t.Value()) // so that its memory is counted while it is filled
	for i := range n {
		u.SetAt(t, int(i+1), u.value(depth+1))
	}
	return u.Pop()
}

func (u *unpacker) entries(n uint64, depth int) lua.Value {
	t := u.NewTable(0, 0)
	u.Push(t.Value()) // so that its memory is counted while it is filled
	for range n {
		u.Push(u.value(depth + 1))
		v := u.value(depth + 1)
		u.Set(t, u.Pop(), v)
	}
	return u.Pop()
}
