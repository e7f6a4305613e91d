package engine

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/sellby-dev/sellby/engine/internal/keyspace"
	"github.com/sellby-dev/sellby/engine/view"
)

// MaxBitOffset is the offset of the last bit of the longest string. Offset 0 is the first byte's highest bit.
const MaxBitOffset = 8*MaxValueSize - 1

// ErrBitOffset is the error of an offset that is negative or above [MaxBitOffset].
const ErrBitOffset Error = "ERR bit offset is not an integer or out of range"

func validBitOffset(offset int64) bool { return 0 <= offset && offset <= MaxBitOffset }

// A bitmap is a string's bytes, followed by as many zeros as anyone reads.
type bitmap []byte

// bitmapOf gives a view that must not be written.
func bitmapOf(text string) bitmap { return view.Bytes(text) }

func (b bitmap) bit(offset int64) bool {
	return offset>>3 < int64(len(b)) && b[offset>>3]&(0x80>>(offset&7)) != 0
}

func (b bitmap) setBit(offset int64, on bool) {
	if b.bit(offset) != on {
		b[offset>>3] ^= 0x80 >> (offset & 7)
	}
}

// word returns the eight bytes at an index, with the first as the highest.
func (b bitmap) word(index int64) uint64 {
	if index+8 <= int64(len(b)) {
		return binary.BigEndian.Uint64(b[index:])
	}
	var padded [8]byte
	copy(padded[:], b[min(index, int64(len(b))):])
	return binary.BigEndian.Uint64(padded[:])
}

// count returns the number of bits that are set.
func (b bitmap) count() (n int64) {
	for ; len(b) >= 32; b = b[32:] { // the compiler unrolls no loop
		count := func(at int) int { return bits.OnesCount64(binary.NativeEndian.Uint64(b[at:32])) }
		n += int64(count(0) + count(8) + count(16) + count(24))
	}
	for _, last := range b {
		n += int64(bits.OnesCount8(last))
	}
	return n
}

// skipRun passes over most of the bytes, from an index and before an end, that are all fill.
func (b bitmap) skipRun(fill byte, index, end int64) int64 {
	run := allZeros
	if fill != 0 {
		run = allOnes
	}
	for index+pieceSize <= end && bytes.Equal(b[index:][:pieceSize], run) {
		index += pieceSize
	}
	return index
}

// within keeps those bits of the word that starts at an offset that lie in a half-open range.
func within(word uint64, offset, from, to int64) uint64 {
	const ones = ^uint64(0)
	if offset < from {
		word &= ones >> (from - offset)
	}
	if to < offset+64 {
		word &^= ones >> (to - offset)
	}
	return word
}

// GetBit returns one bit of a string. Past its end, or for a missing key, that is false.
func (db *DB) GetBit(key string, offset int64) (bool, error) {
	ks := db.lock()
	defer db.unlock()
	if !validBitOffset(offset) {
		return false, ErrBitOffset
	}
	text, err := ks.text(key)
	return bitmapOf(text).bit(offset), err
}

// SetBit changes one bit of a string, padding it with zeros up to there and
// keeping its TTL, and returns what the bit was.
func (db *DB) SetBit(key string, offset int64, on bool) (was bool, err error) {
	ks := db.lock()
	defer db.unlock()
	if db.outOfMemory() {
		return false, ErrOutOfMemory
	}
	if !validBitOffset(offset) {
		return false, ErrBitOffset
	}
	b, grown, err := ks.writeBits(key, offset)
	if err != nil {
		return false, err
	}
	was = b.bit(offset)
	if grown || was != on {
		b.setBit(offset, on)
		ks.Notify(keyspace.ClassString, "setbit", key)
	}
	return was, nil
}

// writeBits returns a string to change in place, made long enough for the bit at an offset.
func (ks *space) writeBits(key string, last int64) (b bitmap, grown bool, err error) {
	it, err := ks.write(key, TypeString)
	if err != nil {
		return nil, false, err
	}
	if last > MaxBitOffset {
		return nil, false, ErrTooLong
	}
	length := int(last>>3) + 1
	grown = length > len(textOf(it))
	return ks.extend(it, key, length), grown, nil
}

// A BitRange is a part of a string. The zero BitRange is all of it.
type BitRange struct {
	// Start and End are inclusive, and count from the end of the string if they are negative.
	Start, End int64
	// HasEnd makes End apply.
	HasEnd bool
	// InBits makes the positions count bits, and not bytes.
	InBits bool
}

// resolve returns the half-open range of bits in a string of a length.
func (r BitRange) resolve(length int) (from, to int64) {
	unit := int64(8)
	if r.InBits {
		unit = 1
	}
	units := 8 * int64(length) / unit
	if !r.HasEnd {
		r.End = units
	}
	if r.Start < 0 {
		r.Start = max(0, r.Start+units) // so that two negative positions are clamped before they are compared
	}
	from, to = byteRange(r.Start, r.End, units)
	return from * unit, to * unit
}

// BitCount returns the number of bits that are set in a part of a string.
func (db *DB) BitCount(key string, part BitRange) (int64, error) {
	ks := db.lock()
	defer db.unlock()
	text, err := ks.text(key)
	if part.HasEnd && part.End < part.Start && part.Start < 0 {
		return 0, err
	}
	from, to := part.resolve(len(text))
	if from >= to {
		return 0, err
	}
	b := bitmapOf(text)[from>>3 : (to+7)>>3]
	before, after := b[0]&^(0xff>>(from&7)), b[len(b)-1]&^(0xff<<(-to&7))
	return b.count() - int64(bits.OnesCount8(before)+bits.OnesCount8(after)), nil
}

// BitPos returns the offset of the first bit with a value in a part of a
// string, or -1. Unless the part has an end, zeros follow the string. A missing key is all zeros.
func (db *DB) BitPos(key string, on bool, part BitRange) (int64, error) {
	ks := db.lock()
	defer db.unlock()
	it, err := ks.read(key, TypeString)
	if !it.Exists() && !on {
		return 0, err
	}
	b, flip := bitmapOf(textOf(it)), uint64(0)
	if !on {
		flip = ^flip
	}
	from, to := part.resolve(len(b))
	for offset := 8 * b.skipRun(byte(flip), from>>3, to>>3); offset < to; offset += 64 {
		if word := within(b.word(offset>>3)^flip, offset, from, to); word != 0 {
			return offset + int64(bits.LeadingZeros64(word)), nil
		}
	}
	if !on && !part.HasEnd && from < to {
		return to, nil
	}
	return -1, err
}
