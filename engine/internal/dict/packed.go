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

// A record is a header, a name and a value. The header is the name's length in
// one byte, the value's length in two, and the deadline in six.
const (
	headerSize  = 9
	packedNever = 1<<48 - 1
)

// packed is a run of records, each addressed by its offset.
type packed []byte

func (p packed) nameLen(at int) int  { return int(p[at]) }
func (p packed) word(at int) uint64  { return binary.LittleEndian.Uint64(p[at+1:]) }
func (p packed) valueLen(at int) int { return int(uint16(p.word(at))) }
func (p packed) valueAt(at int) int  { return at + headerSize + p.nameLen(at) }
func (p packed) next(at int) int     { return p.valueAt(at) + p.valueLen(at) }

func (p packed) text(at, length int) string {
	return view.String(p[at : at+length])
}

func (p packed) name(at int) string  { return p.text(at+headerSize, p.nameLen(at)) }
func (p packed) value(at int) string { return p.text(p.valueAt(at), p.valueLen(at)) }

func (p packed) deadline(at int) table.Deadline {
	if d := p.word(at) >> 16; d != packedNever {
		return table.Deadline(d)
	}
	return table.Never
}

func (p packed) setDeadline(at int, d table.Deadline) {
	binary.LittleEndian.PutUint64(p[at+1:], uint64(d)<<16|uint64(p.valueLen(at)))
}

// find returns the offset of the name's record, or -1.
func (p packed) find(name string) int {
	for at := 0; at < len(p); at = p.next(at) {
		// Names tend to share a prefix, so the last byte rules out the most.
		if p.nameLen(at) == len(name) && (name == "" || p[p.valueAt(at)-1] == name[len(name)-1] && p.name(at) == name) {
			return at
		}
	}
	return -1
}

func (p packed) fits(name, value string) bool {
	return len(name) <= math.MaxUint8 && len(value) <= math.MaxUint16 &&
		len(p)+headerSize+len(name)+len(value) <= maxPackedBytes
}

func (p packed) add(name, value string) packed {
	p = append(p.grow(headerSize+len(name)+len(value)), byte(len(name)))
	p = binary.LittleEndian.AppendUint64(p, packedNever<<16|uint64(len(value)))
	return append(append(p, name...), value...)
}

func (p packed) setValue(at int, value string) packed {
	p = slices.Replace(p, p.valueAt(at), p.next(at), view.Bytes(value)...)
	binary.LittleEndian.PutUint16(p[at+1:], uint16(len(value)))
	return p
}
