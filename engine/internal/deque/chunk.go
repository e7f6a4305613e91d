package deque

import (
	"encoding/binary"
	"slices"

	"github.com/sellby-dev/sellby/engine/view"
)

// A record is an element with its length on both sides, so that it can be read
// from either. A length is one byte, or the byte long with four more on its inner side.
const (
	long      = 255
	longFrame = 5
)

func frameSize(length int) int {
	if length < long {
		return 1
	}
	return longFrame
}

func recordSize(element string) int { return len(element) + 2*frameSize(len(element)) }

func writeRecord(record []byte, element string) {
	mark, last := byte(min(len(element), long)), len(record)-1
	record[0], record[last] = mark, mark
	if mark == long {
		binary.LittleEndian.PutUint32(record[1:], uint32(len(element)))
		binary.LittleEndian.PutUint32(record[last-4:], uint32(len(element)))
	}
	copy(record[frameSize(len(element)):], element)
}

// records is a run of whole records.
type records []byte

// cut returns the element at an end, and the other records.
func (r records) cut(end End) (string, records) {
	if end == Front {
		length, frame := int(r[0]), 1
		if length == long {
			length, frame = int(binary.LittleEndian.Uint32(r[1:])), longFrame
		}
		return view.String(r[frame : frame+length]), r[length+2*frame:]
	}
	length, frame := int(r[len(r)-1]), 1
	if length == long {
		length, frame = int(binary.LittleEndian.Uint32(r[len(r)-longFrame:])), longFrame
	}
	return view.String(r[len(r)-frame-length : len(r)-frame]), r[:len(r)-length-2*frame]
}

// A chunk holds the records of neighbouring elements.
type chunk struct {
	span[byte]
	count  int
	shared bool // with a copy of the Deque, so the bytes must not change
}

// own makes the chunk's bytes its own to change.
func (c *chunk) own() {
	if c.shared {
		c.span, c.shared = span[byte]{buf: slices.Clone(c.items())}, false
	}
}

func (c *chunk) splice(from, to, n int) []byte {
	c.own()
	return c.span.splice(from, to, n)
}

// newChunk returns a chunk for as many records of a size as fit.
func newChunk(end End, size int) chunk {
	return emptyChunk(end, allocate[byte](max(1, chunkSize/size)*size))
}

// emptyChunk returns a chunk that records fill from the other end of buf towards this one.
func emptyChunk(end End, buf []byte) (c chunk) {
	c.buf = buf[:0]
	if end == Front {
		c.buf, c.head = buf[:cap(buf)], cap(buf)
	}
	return c
}

func (c *chunk) records() records { return c.items() }

// offset returns where the record with an index starts, or for the count where the last one ends.
func (c *chunk) offset(index int) int {
	r := c.records()
	if index <= c.count/2 {
		for range index {
			_, r = r.cut(Front)
		}
		return c.len() - len(r)
	}
	for range c.count - index {
		_, r = r.cut(Back)
	}
	return len(r)
}

func (c *chunk) push(end End, element string) {
	size := recordSize(element)
	c.own()
	if c.room(end) < size {
		c.makeRoom(end, size)
	}
	c.count++
	if end == Front {
		c.head -= size
		writeRecord(c.buf[c.head:][:size], element)
	} else {
		c.buf = c.buf[:len(c.buf)+size]
		writeRecord(c.buf[len(c.buf)-size:], element)
	}
}

// pop leaves the element's bytes as they are, for the caller to read.
func (c *chunk) pop(end End) string {
	element, rest := c.records().cut(end)
	c.count--
	if end == Front {
		c.head = len(c.buf) - len(rest)
	} else {
		c.buf = c.buf[:c.head+len(rest)]
	}
	return element
}

// remove deletes up to limit elements equal to one, starting at an end, and returns how many.
func (c *chunk) remove(end End, unwanted string, limit int) (removed int) {
	for r := c.records(); len(r) > 0 && removed < limit; {
		element, rest := r.cut(end)
		r = rest
		if element != unwanted {
			continue
		}
		size := recordSize(element)
		removed++
		if end == Front {
			at := c.len() - len(rest) - size
			c.splice(at, at+size, 0)
			r = c.records()[at:]
		} else {
			c.splice(len(rest), len(rest)+size, 0)
			r = c.records()[:len(rest)]
		}
	}
	c.count -= removed
	return removed
}
