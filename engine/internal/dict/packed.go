package dict

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/sellby-dev/sellby/engine/internal/table"
	"github.com/sellby-dev/sellby/engine/view"
)

// MaxDeadline is the latest deadline that a field can have, as in Redis.
const MaxDeadline table.Deadline = 1<<46 - 1

// Whatever Redis keeps in insertion order, 512 fields with names and values of
// up to 64 bytes, stays packed here too.
const (
	maxPackedFields = 512
	maxPackedBytes  = 72 << 10
)

// A record is the name's length in two bytes, the value's length in two, the name and the value.
const headerSize = 4

// packed is a run of records, each addressed by its offset.
type packed []byte

func (p packed) nameLen(at int) int  { return int(binary.LittleEndian.Uint16(p[at:])) }
func (p packed) valueLen(at int) int { return int(binary.LittleEndian.Uint16(p[at+2:])) }
func (p packed) valueAt(at int) int  { return at + headerSize + p.nameLen(at) }
func (p packed) next(at int) int     { return p.valueAt(at) + p.valueLen(at) }

func (p packed) text(at, length int) string {
	return view.String(p[at : at+length])
}

func (p packed) name(at int) string  { return p.text(at+headerSize, p.nameLen(at)) }
func (p packed) value(at int) string { return p.text(p.valueAt(at), p.valueLen(at)) }

func (p packed) find(name string) (f Field, ok bool) {
	for ; f.at < len(p); f.index++ {
		header := binary.LittleEndian.Uint32(p[f.at:])
		length := int(uint16(header))
		end := f.at + headerSize + length
		// Names tend to share a prefix, so the last byte rules out the most.
		if length == len(name) && (name == "" || p[end-1] == name[length-1] && p.text(end-length, length) == name) {
			return f, true
		}
		f.at = end + int(header>>16)
	}
	return f, false
}

func (p packed) fits(name, value string) bool {
	return max(len(name), len(value)) <= math.MaxUint16 && len(p)+headerSize+len(name)+len(value) <= maxPackedBytes
}

func (p packed) add(name, value string) packed {
	p = p.grow(headerSize + len(name) + len(value))
	p = binary.LittleEndian.AppendUint32(p, uint32(len(value)<<16|len(name)))
	return append(append(p, name...), value...)
}

func (p packed) setValue(at int, value string) packed {
	p = slices.Replace(p, p.valueAt(at), p.next(at), view.Bytes(value)...)
	binary.LittleEndian.PutUint16(p[at+2:], uint16(len(value)))
	return p
}

// A deadline takes six bytes.
const (
	deadlineSize = 6
	packedNever  = 1<<(8*deadlineSize) - 1
)

// A column holds the deadlines of the first records, in their order. The rest have none.
type column []byte

func (c column) len() int { return len(c) / deadlineSize }

func (c column) get(index int) table.Deadline {
	at := index * deadlineSize
	if at >= len(c) {
		return table.Never
	}
	d := uint64(binary.LittleEndian.Uint32(c[at:])) | uint64(binary.LittleEndian.Uint16(c[at+4:]))<<32
	if d == packedNever {
		return table.Never
	}
	return table.Deadline(d)
}

func (c column) set(index int, d table.Deadline) column {
	at := index * deadlineSize
	if at >= len(c) && d == table.Never {
		return c
	}
	for len(c) <= at {
		c = append(c, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff)
	}
	binary.LittleEndian.PutUint32(c[at:], uint32(d))
	binary.LittleEndian.PutUint16(c[at+4:], uint16(d>>32))
	return c
}

func (c column) delete(index int) column {
	at := index * deadlineSize
	if at >= len(c) {
		return c
	}
	return slices.Delete(c, at, at+deadlineSize)
}

func (c column) earliest() table.Deadline {
	earliest := table.Never
	for i := range c.len() {
		earliest = min(earliest, c.get(i))
	}
	return earliest
}
