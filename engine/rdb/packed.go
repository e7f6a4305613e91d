package rdb

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"

	"github.com/sellby-dev/sellby/engine/number"
	"github.com/sellby-dev/sellby/engine/view"
)

// A packing is a way in which Redis puts many small elements into one string.
type packing string

const (
	listpack packing = "listpack"
	ziplist  packing = "ziplist"
	zipmap   packing = "zipmap"
	intset   packing = "intset"
)

const packEnd = 0xFF

// A cell is an element of a pack: a text, or else an integer.
type cell struct {
	text      []byte
	integer   int64
	isInteger bool
}

// A pack reads the cells of a string. It reports damage to its source.
type pack struct {
	source  *source
	packing packing
	rest    []byte // without the end mark
	width   int    // of an intset's cells
	cells   int    // read so far
	stated  int    // how many cells the header says there are, or -1
	digits  []byte // of the integers that text has given since more was called
}

func (p *pack) open(s *source, packing packing, data []byte) {
	*p = pack{source: s, packing: packing, rest: data, stated: -1, digits: p.digits}
	switch packing {
	case intset:
		p.width, p.stated = int(p.uint32()), int(p.uint32())
		p.check(p.width == 2 || p.width == 4 || p.width == 8)
		return
	case zipmap:
		p.take(1)
	case listpack, ziplist:
		p.check(int(p.uint32()) == len(data))
		if packing == ziplist {
			p.take(4) // where the last cell is
		}
		if count := binary.LittleEndian.Uint16(p.take(2)); count < math.MaxUint16 {
			p.stated = int(count)
		}
	}
	last := len(p.rest) - 1
	if p.check(last >= 0 && p.rest[last] == packEnd) {
		p.rest = p.rest[:last]
	}
}

func (p *pack) check(ok bool) bool {
	if !ok {
		p.damaged()
	}
	return ok
}

func (p *pack) damaged() {
	if p.source.err == nil {
		p.source.failf("the %s that ends here is damaged", p.packing)
	}
	p.rest = nil
}

// more reports whether a cell is left. It ends the loan of the strings that text gave.
func (p *pack) more() bool {
	p.digits = p.digits[:0]
	if len(p.rest) == 0 {
		p.check(p.stated < 0 || p.stated == p.cells)
	}
	return len(p.rest) > 0 && p.source.err == nil
}

func (p *pack) take(n int) (taken []byte) {
	if uint(n) > uint(len(p.rest)) {
		p.damaged()
		return zeros[:8]
	}
	taken, p.rest = p.rest[:n], p.rest[n:]
	return taken
}

func (p *pack) byte() int      { return int(p.take(1)[0]) }
func (p *pack) uint32() uint32 { return binary.LittleEndian.Uint32(p.take(4)) }

func (p *pack) textCell(size int) cell    { return cell{text: p.take(size)} }
func (p *pack) integerCell(size int) cell { return integerCell(signed(p.take(size))) }
func integerCell(n int64) cell            { return cell{integer: n, isInteger: true} }

func (p *pack) next() cell {
	p.cells++
	switch p.packing {
	case listpack:
		before := len(p.rest)
		c := p.listpackCell()
		p.skipBackLength(before - len(p.rest))
		return c
	case ziplist:
		return p.ziplistCell()
	case zipmap:
		return p.zipmapCell()
	}
	return p.integerCell(p.width)
}

func (p *pack) listpackCell() cell {
	first := p.byte()
	switch {
	case first < 0x80:
		return integerCell(int64(first))
	case first < 0xC0:
		return p.textCell(first & 0x3F)
	case first < 0xE0:
		return integerCell(int64(first<<8|p.byte()) << 51 >> 51)
	case first < 0xF0:
		return p.textCell(first&0x0F<<8 | p.byte())
	case first == 0xF0:
		return p.textCell(int(p.uint32()))
	case first < 0xF4:
		return p.integerCell(first - 0xF1 + 2)
	}
	p.check(first == 0xF4)
	return p.integerCell(8)
}

// skipBackLength passes over the size that follows a listpack's cell, which has seven
// bits to a byte. Some servers lead it with a zero where all its bits are set.
func (p *pack) skipBackLength(cellSize int) {
	size := (bits.Len(uint(cellSize)) + 6) / 7
	if len(p.rest) > 0 && p.rest[0] == 0 {
		size++
	}
	p.take(size)
}

// longLength is a byte, or four more if that is 254.
func (p *pack) longLength() int {
	if n := p.byte(); n < 254 {
		return n
	}
	return int(p.uint32())
}

func (p *pack) ziplistCell() cell {
	p.longLength() // of the cell before
	first := p.byte()
	switch {
	case first < 0x40:
		return p.textCell(first)
	case first < 0x80:
		return p.textCell(first&0x3F<<8 | p.byte())
	case first < 0xC0:
		return p.textCell(int(binary.BigEndian.Uint32(p.take(4))))
	case first == 0xC0:
		return p.integerCell(2)
	case first == 0xD0:
		return p.integerCell(4)
	case first == 0xE0:
		return p.integerCell(8)
	case first == 0xF0:
		return p.integerCell(3)
	case first == 0xFE:
		return p.integerCell(1)
	}
	p.check(first > 0xF0 && first < 0xFE)
	return integerCell(int64(first - 0xF1))
}

func (p *pack) zipmapCell() cell {
	size, unused := p.longLength(), 0
	if isValue := p.cells%2 == 0; isValue {
		unused = p.byte()
	}
	c := p.textCell(size)
	p.take(unused)
	return c
}

func (p *pack) text() string { return p.textOf(p.next()) }

func (p *pack) textOf(c cell) string {
	if !c.isInteger {
		return view.String(c.text)
	}
	start := len(p.digits)
	p.digits = strconv.AppendInt(p.digits, c.integer, 10)
	return view.String(p.digits[start:])
}

func (p *pack) integer() int64 {
	c := p.next()
	if c.isInteger {
		return c.integer
	}
	n, ok := number.ParseInt(view.String(c.text))
	p.check(ok)
	return n
}

func (p *pack) score() float64 {
	c := p.next()
	if c.isInteger {
		return float64(c.integer)
	}
	score, err := strconv.ParseFloat(view.String(c.text), 64)
	p.check(err == nil)
	return score
}
