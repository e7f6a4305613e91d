package codec

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sellby-dev/sellby/server/internal/lua"
	"github.com/sellby-dev/sellby/server/internal/lua/libc"
)

const maxIntegerSize = 32

// A layout reads the format of a struct, with the sizes and byte order of x86-64.
type layout struct {
	call
	format    string
	bigEndian bool
	alignment int

	// The latest field.
	kind byte
	size int
}

func newLayout(c call) layout {
	c.SpendBytes(len(c.Text(1)))
	return layout{call: c, format: libc.String(c.Text(1)), alignment: 1}
}

// next moves to the next field, if there is one.
func (l *layout) next() bool {
	for l.format != "" {
		l.Spend(1)
		l.kind, l.format = l.format[0], l.format[1:]
		if i := strings.IndexByte("sxbBhHflLTd", l.kind); i >= 0 {
			l.size = [...]int{0, 1, 1, 1, 2, 2, 4, 8, 8, 8, 8}[i]
			return true
		}
		switch l.kind {
		case 'c':
			l.size = l.numberOr(1)
			return true
		case 'i', 'I':
			l.size = l.numberOr(4)
			if l.size > maxIntegerSize {
				l.Fail("integral size %d is larger than limit of %d", l.size, maxIntegerSize)
			}
			return true
		case '!':
			l.alignment = l.numberOr(8)
			if l.alignment == 0 || l.alignment&(l.alignment-1) != 0 {
				l.Fail("alignment %d is not a power of 2", l.alignment)
			}
		case '<', '>':
			l.bigEndian = l.kind == '>'
		case ' ':
		default:
			l.BadArg(1, fmt.Sprintf("invalid format option '%s'", []byte{l.kind}))
		}
	}
	return false
}

func (l *layout) numberOr(otherwise int) int {
	if l.format == "" || !libc.IsDigit(l.format[0]) {
		return otherwise
	}
	var n int64
	for ; l.format != "" && libc.IsDigit(l.format[0]); l.format = l.format[1:] {
		n = n*10 + int64(l.format[0]-'0')
		if n > math.MaxInt32 {
			l.Fail("integral size overflow")
		}
	}
	return int(n)
}

// padding returns the number of bytes that go before the field, at an offset.
func (l *layout) padding(offset int) int {
	if l.size == 0 || l.kind == 'c' {
		return 0
	}
	unit := min(l.size, l.alignment)
	return (unit - offset&(unit-1)) & (unit - 1)
}

// ordered turns the bytes of a number from big-endian into the layout's order, or back.
func (l *layout) ordered(b []byte) []byte {
	if !l.bigEndian {
		slices.Reverse(b)
	}
	return b
}

func structSize(c call) int {
	l, size := newLayout(c), 0
	for ; l.next(); size += l.padding(size) + l.size {
		c.Require(l.kind != 's', 1, "option 's' has no fixed size")
		c.Require(l.kind != 'c' || l.size > 0, 1, "option 'c0' has no fixed size")
	}
	return c.Return(lua.Int(size))
}

func structPack(c call) int {
	out := c.NewBuffer()
	c.Push(lua.Nil) // so a missing argument is called nil, as it is in Redis
	l := newLayout(c)
	for arg := 2; l.next(); {
		for range l.padding(len(out.Bytes())) {
			out.AddBytes(0)
		}
		if l.kind == 'x' {
			out.AddBytes(0)
		} else {
			l.pack(out, arg)
			arg++
		}
	}
	return c.Return(out.Finish())
}

func (l *layout) pack(out lua.Buffer, arg int) {
	switch l.kind {
	case 's':
		out.Add(l.Text(arg))
		out.AddBytes(0)
	case 'c':
		s := l.Text(arg)
		l.Require(len(s) >= l.size, arg+1, "string too short")
		out.Add(s[:cmp.Or(l.size, len(s))])
	default:
		var field [maxIntegerSize]byte
		out.AddBytes(l.ordered(bigEndian(field[:0], l.bits(l.Number(arg)), l.size))...)
	}
}

func (l *layout) bits(n float64) uint64 {
	switch l.kind {
	case 'f':
		return uint64(math.Float32bits(float32(n)))
	case 'd':
		return math.Float64bits(n)
	}
	return libc.TruncateUnsigned(n)
}

func structUnpack(c call) int {
	l, data, at := newLayout(c), c.Text(2), c.IntOr(3, 1)-1
	c.Require(at != -1, 3, "offset must be 1 or greater")
	arguments := c.Top()
	for ; l.next(); at += l.size {
		at += l.padding(at)
		c.Require(at >= 0 && at <= len(data)-l.size, 2, "data string too short")
		if c.Top()+2 > lua.MaxValues {
			c.Fail("stack overflow (too many results)")
		}
		l.unpack(data[at:], c.Top() > arguments)
	}
	c.Push(lua.Int(at + 1))
	return c.Top() - arguments
}

// unpack pushes the field at the start of data, and sets its size if that was open.
func (l *layout) unpack(data string, followsValue bool) {
	switch l.kind {
	case 'x':
	case 's':
		s, _, ended := strings.Cut(data, "\x00")
		if !ended {
			l.Fail("unfinished string in data")
		}
		l.size = len(s) + 1
		l.Push(l.NewString(s))
	case 'c':
		if l.size == 0 {
			size, isNumber := l.ToNumber(l.Pop())
			if !isNumber || !followsValue {
				l.Fail("format 'c0' needs a previous size")
			}
			l.Require(size > -1 && size < float64(len(data)+1), 2, "data string too short")
			l.size = int(size)
		}
		l.Push(l.NewString(data[:l.size]))
	default:
		field := l.ordered([]byte(data[:l.size]))
		l.Push(lua.Number(l.number(fromBigEndian(string(field)))))
	}
}

func (l *layout) number(bits uint64) float64 {
	switch l.kind {
	case 'f':
		return float64(math.Float32frombits(uint32(bits)))
	case 'd':
		return math.Float64frombits(bits)
	case 'b', 'h', 'i', 'l':
		return float64(signExtend(bits, l.size))
	}
	return float64(bits)
}
