package codec

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sellby-dev/sellby/server/internal/lua/libc"

	"github.com/sellby-dev/sellby/server/internal/lua"
)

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

func newLayout(c call) *layout {
	c.SpendBytes(len(c.Text(1)))
	return &layout{call: c, format: libc.String(c.Text(1)), alignment: 1}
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
			if l.size > 32 {
				l.Fail("integral size %d is larger than limit of 32", l.size)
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
	rest := strings.TrimLeft(l.format, "0123456789")
	digits := l.format[:len(l.format)-len(rest)]
	l.format = rest
	if digits == "" {
		return otherwise
	}
	n, err := strconv.ParseInt(digits, 10, 32)
	if err != nil {
		l.Fail("integral size overflow")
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
	size := 0
	for l := newLayout(c); l.next(); size += l.padding(size) + l.size {
		c.Require(l.kind != 's', 1, "option 's' has no fixed size")
		c.Require(l.kind != 'c' || l.size > 0, 1, "option 'c0' has no fixed size")
	}
	return c.Return(lua.Int(size))
}

func structPack(c call) int {
	out := c.NewBuffer()
	c.Return(lua.Nil) // so a missing argument is called nil, as it is in Redis
	for l, arg := newLayout(c), 2; l.next(); {
		field := "\x00"
		if l.kind != 'x' {
			field, arg = l.pack(arg), arg+1
		}
		out.AddBytes(make([]byte, l.padding(len(out.Bytes())))...)
		out.Add(field)
	}
	return c.Return(out.Finish())
}

func (l *layout) pack(arg int) string {
	var bits uint64
	switch l.kind {
	case 's':
		return l.Text(arg) + "\x00"
	case 'c':
		s := l.Text(arg)
		l.Require(len(s) >= l.size, arg+1, "string too short")
		return s[:cmp.Or(l.size, len(s))]
	case 'f':
		bits = uint64(math.Float32bits(float32(l.Number(arg))))
	case 'd':
		bits = math.Float64bits(l.Number(arg))
	default:
		bits = libc.TruncateUnsigned(l.Number(arg))
	}
	return string(l.ordered(bigEndian(nil, bits, l.size)))
}

func structUnpack(c call) int {
	l, data, at := newLayout(c), c.Text(2), c.IntOr(3, 1)-1
	c.Require(at != -1, 3, "offset must be 1 or greater")
	var values []lua.Value
	for ; l.next(); at += l.size {
		at += l.padding(at)
		c.Require(at >= 0 && at <= len(data)-l.size, 2, "data string too short")
		if len(values)+c.Top()+2 > lua.MaxValues {
			c.Fail("stack overflow (too many results)")
		}
		values = l.unpack(values, data[at:])
	}
	return c.Return(values...) + c.Return(lua.Int(at+1))
}

// unpack appends the field at the start of data, and sets its size if that was open.
func (l *layout) unpack(values []lua.Value, data string) []lua.Value {
	switch {
	case l.kind == 'x':
		return values
	case l.kind == 's':
		s, _, ended := strings.Cut(data, "\x00")
		l.size = len(s) + 1
		if !ended {
			l.Fail("unfinished string in data")
		}
		return append(values, l.NewString(s))
	case l.kind == 'c' && l.size == 0:
		var size float64
		var ok bool
		if len(values) > 0 {
			size, ok = l.ToNumber(values[len(values)-1])
		}
		if !ok {
			l.Fail("format 'c0' needs a previous size")
		}
		l.Require(size > -1 && size < float64(len(data)+1), 2, "data string too short")
		l.size, values = int(size), values[:len(values)-1]
		fallthrough
	case l.kind == 'c':
		return append(values, l.NewString(data[:l.size]))
	}
	return append(values, lua.Number(l.number(fromBigEndian(string(l.ordered([]byte(data[:l.size])))))))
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
