package rdb

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"strconv"
	"strings"

	"github.com/sellby-dev/sellby/engine/view"
)

const bufferSize = 64 << 10

var errCut = fmt.Errorf("the data is cut short: %w", io.ErrUnexpectedEOF)

// A source reads the format's numbers and strings. After the first failure it
// gives only zeros, so that err need be checked only before a result is used.
type source struct {
	in     io.Reader // nil if buf is all there is
	buf    []byte
	at     int
	before int64  // the bytes that came before buf
	sum    uint64 // of those
	err    *Error
	packed []byte // a compressed string
}

func (s *source) offset() int64 { return s.before + int64(s.at) }

func (s *source) fail(err error) {
	if err != nil && s.err == nil {
		s.err = &Error{Offset: s.offset(), Err: err}
		s.in, s.buf = nil, s.buf[:s.at]
	}
}

func (s *source) failf(format string, args ...any) { s.fail(fmt.Errorf(format, args...)) }

// has reports whether n more bytes, which must fit in the buffer, can be read.
func (s *source) has(n int) bool { return len(s.buf)-s.at >= n || s.refill(n) }

func (s *source) refill(n int) bool {
	if s.in == nil {
		return false
	}
	s.sum, s.before = checksum(s.sum, s.buf[:s.at]), s.offset()
	kept := copy(s.buf, s.buf[s.at:])
	read, err := io.ReadAtLeast(s.in, s.buf[kept:cap(s.buf)], n-kept)
	s.buf, s.at = s.buf[:kept+read], 0
	if !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		s.fail(err)
	}
	return err == nil
}

var zeros [math.MaxUint8]byte

// take returns up to 255 bytes, which hold until the next read.
func (s *source) take(n int) []byte {
	if !s.has(n) {
		s.fail(errCut)
		return zeros[:n]
	}
	s.at += n
	return s.buf[s.at-n : s.at]
}

func (s *source) byte() byte {
	if s.at >= len(s.buf) {
		return s.take(1)[0]
	}
	s.at++
	return s.buf[s.at-1]
}

func (s *source) int64() int64 { return int64(binary.LittleEndian.Uint64(s.take(8))) }

// length reads a number in the format's own variable width.
func (s *source) length() uint64 { return s.lengthFrom(s.byte()) }

func (s *source) lengthFrom(first byte) uint64 {
	switch {
	case first < 1<<6:
		return uint64(first)
	case first < 2<<6:
		return uint64(first&0x3F)<<8 | uint64(s.byte())
	case first == length32:
		return uint64(binary.BigEndian.Uint32(s.take(4)))
	case first == length64:
		return binary.BigEndian.Uint64(s.take(8))
	}
	s.failf("no length starts with the byte %#x", first)
	return 0
}

// counted reads a count, and yields that many times unless reading fails.
func (s *source) counted() iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for i := range s.length() {
			if s.err != nil || !yield(i) {
				return
			}
		}
	}
}

// bytes appends n bytes to *dst as they arrive, or passes over them if dst is nil.
func (s *source) bytes(dst *[]byte, n uint64) {
	for n > 0 {
		if !s.has(1) {
			s.fail(errCut)
			return
		}
		part := int(min(n, uint64(len(s.buf)-s.at)))
		if dst != nil {
			*dst = append(*dst, s.buf[s.at:s.at+part]...)
		}
		s.at += part
		n -= uint64(part)
	}
}

// text reads a string, and returns a view of it: in the input if all of that is in memory, and otherwise in a buffer.
func (s *source) text(buffer *[]byte) string {
	*buffer = (*buffer)[:0]
	switch first := s.byte(); first {
	case stringInt8, stringInt16, stringInt32:
		*buffer = strconv.AppendInt(*buffer, s.integer(first), 10)
	case stringLZF:
		packedSize, size := s.length(), s.length()
		s.packed = s.packed[:0]
		s.bytes(&s.packed, packedSize)
		var err error
		*buffer, err = decompress(*buffer, s.packed, size)
		s.fail(err)
	default:
		size := s.lengthFrom(first)
		if s.in == nil && size <= uint64(len(s.buf)-s.at) {
			s.at += int(size)
			return view.String(s.buf[s.at-int(size) : s.at])
		}
		s.bytes(buffer, size)
	}
	return view.String(*buffer)
}

// ownText reads a string that the caller may keep.
func (s *source) ownText() string { return strings.Clone(s.text(new([]byte))) }

// skipText passes over a string, and returns its length.
func (s *source) skipText() (size uint64) {
	switch first := s.byte(); first {
	case stringInt8, stringInt16, stringInt32:
		var digits [11]byte
		size = uint64(len(strconv.AppendInt(digits[:0], s.integer(first), 10)))
	case stringLZF:
		packedSize := s.length()
		size = s.length()
		s.bytes(nil, packedSize)
	default:
		size = s.lengthFrom(first)
		s.bytes(nil, size)
	}
	return size
}

func (s *source) integer(first byte) int64 { return signed(s.take(1 << (first - stringInt8))) }

// signed reads a little-endian integer of one to eight bytes.
func signed(b []byte) int64 {
	var n uint64
	for _, each := range b {
		n = n>>8 | uint64(each)<<56
	}
	return int64(n) >> (64 - 8*len(b))
}
