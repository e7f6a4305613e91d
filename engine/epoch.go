package engine

import "encoding/binary"

// An epoch counts the times that a collection has shrunk and given its elements new places. A scan's cursor
// carries it, so that a scan which began before starts again, and still returns all that was there throughout.
type epoch uint16

const (
	epochSize = 2
	placeBits = 32
)

func (e *epoch) advanceIf(moved bool) {
	if moved {
		*e++
	}
}

// place returns where a scan with a cursor goes on.
func (e epoch) place(cursor uint64) uint64 {
	if cursor>>placeBits != uint64(e) {
		return 0
	}
	return cursor & (1<<placeBits - 1)
}

// cursor is the inverse of place.
func (e epoch) cursor(place uint64) uint64 {
	if place == 0 {
		return 0
	}
	return uint64(e)<<placeBits | place
}

// pack appends the epoch to a packed collection.
func (e epoch) pack(dst []byte) []byte { return binary.LittleEndian.AppendUint16(dst, uint16(e)) }

// unpack undoes pack, and returns the rest.
func (e *epoch) unpack(packed string) string {
	end := len(packed) - epochSize
	*e = epoch(packed[end]) | epoch(packed[end+1])<<8
	return packed[:end]
}
