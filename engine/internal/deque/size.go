package deque

import (
	"slices"
	"unsafe"

	"github.com/sellby-dev/sellby/engine/internal/room"
)

// Fits reports whether the elements, with two bytes or so for each, take at most a number of bytes.
func (d *Deque) Fits(bytes int) bool { return d.bytes <= bytes }

// Size returns about how many bytes a Deque that is not empty takes beside its own struct.
func (d *Deque) Size() int {
	size := d.bytes + d.chunk(Front, 0).spare() + (cap(d.chunks.buf)-1)*int(unsafe.Sizeof(chunk{}))
	if d.chunks.len() > 1 {
		size += d.chunk(Back, 0).spare()
	}
	return size
}

func (c *chunk) spare() int { return cap(c.buf) - c.len() }

// Shrink gives back the room of chunks at the ends that are mostly unused. The others are tidied as they change.
func (d *Deque) Shrink() {
	for _, end := range [...]End{Front, Back} {
		c := d.chunk(end, 0)
		filling := d.bytes > chunkSize/2 && cap(c.buf) <= 2*chunkSize
		if !filling && room.IsRoomy(c.len(), cap(c.buf)) {
			c.span, c.shared = span[byte]{buf: slices.Clone(c.items())}, false
		}
	}
}

// Pack appends the Deque as bytes, unless its records take more than a limit of under 512.
func (d *Deque) Pack(dst []byte, limit int) ([]byte, bool) {
	if d.bytes > limit {
		return dst, false
	}
	dst = append(dst, byte(d.length))
	for i := range d.chunks.len() {
		dst = append(dst, d.chunk(Front, i).items()...)
	}
	return dst, true
}

// Unpack undoes Pack, in the Deque's own buffer, with the spare room at both ends.
func (d *Deque) Unpack(packed string) {
	d.Clear()
	d.length, d.bytes = int(packed[0]), len(packed)-1
	c := d.chunk(Front, 0)
	if cap(c.buf) < d.bytes {
		c.buf = allocate[byte](d.bytes + d.bytes/4)
	}
	c.head, c.count = (cap(c.buf)-d.bytes)/2, d.length
	c.buf = append(c.buf[:c.head], packed[1:]...)
}

// Clear empties the Deque, and keeps the buffer of its first chunk.
func (d *Deque) Clear() {
	var buf []byte
	if d.chunks.len() > 0 && !d.chunk(Front, 0).shared {
		buf = d.chunk(Front, 0).buf
	}
	*d = Deque{first: [1]chunk{emptyChunk(Back, buf)}}
	d.chunks.buf = d.first[:]
}
