// Package hll reads and writes HyperLogLog sketches in Redis's string format.
//
// A sketch is a header of 16 bytes, then 16,384 registers of 6 bits, dense or
// run-length encoded. The header holds "HYLL", the encoding, three unused bytes
// and the last count in little-endian order, whose top bit marks it as stale.
package hll

import (
	"encoding/binary"
	"strings"
)

const (
	indexBits     = 14
	registerCount = 1 << indexBits
	registerBits  = 6
	registerMask  = 1<<registerBits - 1

	magic      = "HYLL"
	encodingAt = 4
	countAt    = 8
	headerSize = 16
	staleBit   = 0x80 // of the header's last byte

	dense, sparse = 0, 1
)

// MaxSize is the size of a dense sketch.
const MaxSize = headerSize + registerCount*registerBits/8

// Empty is the sketch of no elements.
const Empty = magic + "\x01\x00\x00\x00" + "\x00\x00\x00\x00\x00\x00\x00\x00" + "\x7f\xff"

// A Sketch is the bytes of a string for which [Valid] holds. If it is sparse, it may still be corrupt.
type Sketch []byte

// Valid reports whether a string has the header and the size of a sketch.
func Valid(s string) bool {
	return len(s) >= headerSize && strings.HasPrefix(s, magic) &&
		(s[encodingAt] == sparse || s[encodingAt] == dense && len(s) == MaxSize)
}

// Dense reports whether the sketch has its full and final size.
func (s Sketch) Dense() bool { return s[encodingAt] == dense }

// Cached returns the count that [Sketch.Cache] noted, unless the sketch has changed since.
func (s Sketch) Cached() (count int64, ok bool) {
	count = int64(binary.LittleEndian.Uint64(s[countAt:]))
	return count, count >= 0
}

// Cache notes the sketch's count in it.
func (s Sketch) Cache(count int64) { binary.LittleEndian.PutUint64(s[countAt:], uint64(count)) }

// Invalidate marks the noted count as stale.
func (s Sketch) Invalidate() { s[headerSize-1] |= staleBit }

// Add counts an element. Like append, it returns the sketch, which is changed in
// place if it is dense. It turns dense past maxSparseSize bytes. ok is false if it is corrupt.
func (s Sketch) Add(element string, maxSparseSize int) (_ Sketch, changed, ok bool) {
	index, rank := locate(element)
	return s.raise(index, rank, maxSparseSize)
}

func (s Sketch) raise(index int, rank uint8, maxSparseSize int) (_ Sketch, changed, ok bool) {
	if !s.Dense() {
		return s.raiseSparse(index, rank, maxSparseSize)
	}
	changed = s.register(index) < rank
	if changed {
		s.setRegister(index, rank)
	}
	return s, changed, true
}

// The registers of a dense sketch fill each byte from its lowest bit, four of them to three bytes.
func (s Sketch) quad(index int) (bytes []byte, bits uint32) {
	bytes = s[headerSize+index/4*3:][:3]
	return bytes, uint32(bytes[0]) | uint32(bytes[1])<<8 | uint32(bytes[2])<<16
}

func (s Sketch) register(index int) uint8 {
	_, bits := s.quad(index)
	return uint8(bits>>(index%4*registerBits)) & registerMask
}

func (s Sketch) setRegister(index int, rank uint8) {
	bytes, bits := s.quad(index)
	shift := index % 4 * registerBits
	bits = bits&^(registerMask<<shift) | uint32(rank)<<shift
	bytes[0], bytes[1], bytes[2] = byte(bits), byte(bits>>8), byte(bits>>16)
}
