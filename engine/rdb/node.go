package rdb

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
)

// A node builds the listpack that [decoder.readNode] describes.
type node struct {
	padded bool // see endCell
	base   ID
	names  []string
	left   int // the entries still to come
	data   []byte
	cells  int
}

func (n *node) start(first Entry, entries int) {
	const headerSize = 6
	*n = node{padded: n.padded, base: first.ID, left: entries, data: append(n.data[:0], zeros[:headerSize]...)}
	n.integer(int64(entries))
	n.integer(0)
	n.integer(int64(len(first.Fields)))
	for _, f := range first.Fields {
		n.text(f.Name)
		n.names = append(n.names, strings.Clone(f.Name))
	}
	n.integer(0)
}

func (n *node) add(entry Entry) {
	n.left--
	before := n.cells
	sameNames := slices.EqualFunc(n.names, entry.Fields, func(name string, f Field) bool { return name == f.Name })
	if sameNames {
		n.integer(entrySameNames)
	} else {
		n.integer(0)
	}
	n.integer(int64(entry.ID.Millis - n.base.Millis))
	n.integer(int64(entry.ID.Seq - n.base.Seq))
	if !sameNames {
		n.integer(int64(len(entry.Fields)))
	}
	for _, f := range entry.Fields {
		if !sameNames {
			n.text(f.Name)
		}
		n.text(f.Value)
	}
	n.integer(int64(n.cells - before))
}

func (n *node) integer(i int64) {
	start := len(n.data)
	switch {
	case i >= 0 && i < 1<<7:
		n.data = append(n.data, byte(i))
	case i == int64(int16(i)):
		n.data = binary.LittleEndian.AppendUint16(append(n.data, 0xF1), uint16(i))
	case i == int64(int32(i)):
		n.data = binary.LittleEndian.AppendUint32(append(n.data, 0xF3), uint32(i))
	default:
		n.data = binary.LittleEndian.AppendUint64(append(n.data, 0xF4), uint64(i))
	}
	n.endCell(start)
}

func (n *node) text(s string) {
	start := len(n.data)
	switch {
	case len(s) < 1<<6:
		n.data = append(n.data, 0x80|byte(len(s)))
	case len(s) < 1<<12:
		n.data = binary.BigEndian.AppendUint16(n.data, 0xE000|uint16(len(s)))
	default:
		n.data = binary.LittleEndian.AppendUint32(append(n.data, 0xF0), uint32(len(s)))
	}
	n.data = append(n.data, s...)
	n.endCell(start)
}

// endCell appends the size of the cell. Redis 7.4 and earlier need a leading zero on
// a size of several bytes that has all its bits set, and Redis 8.8 needs none.
func (n *node) endCell(start int) {
	n.cells++
	size := len(n.data) - start
	width := (bits.Len(uint(size)) + 6) / 7
	if n.padded && width > 1 && size == 1<<(7*width)-1 {
		width++
	}
	n.data = append(n.data, byte(size>>(7*(width-1))))
	for i := width - 2; i >= 0; i-- {
		n.data = append(n.data, 0x80|byte(size>>(7*i)))
	}
}
