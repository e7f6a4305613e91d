package resp

import (
	"slices"
	"sync"
)

// From this size a Writer's buffer doubles, or is swapped for one that a large reply has left.
const largeBuffer = 64 << 10

const maxSpareBytes = 4 << 20

// largeSpares holds, until the garbage collector takes them, the buffers that were too much for any Spares.
var largeSpares sync.Pool // of *[]byte

// Spares are the buffers that no connection is using, so that an idle one holds
// none. They total at most 4 MB. The zero Spares is empty, and is for one goroutine at a time.
type Spares struct {
	buffers [][]byte
	bytes   int
}

// Take returns an empty buffer, which may be nil.
func (s *Spares) Take() []byte {
	last := len(s.buffers) - 1
	if last < 0 {
		return nil
	}
	buf := s.buffers[last]
	s.buffers[last] = nil
	s.buffers = s.buffers[:last]
	s.bytes -= cap(buf)
	return buf
}

// Give takes a buffer that is no longer used.
func (s *Spares) Give(buf []byte) {
	switch {
	case cap(buf) == 0:
	case s.bytes+cap(buf) <= maxSpareBytes:
		s.buffers = append(s.buffers, buf[:0])
		s.bytes += cap(buf)
	case cap(buf) >= largeBuffer:
		large := buf
		largeSpares.Put(&large)
	}
}

// grow makes room for n more bytes in a large buffer, which append would copy again and again.
func (w *Writer) grow(n int) {
	if spare, ok := largeSpares.Get().(*[]byte); ok && cap(*spare) >= len(w.Buf)+n {
		w.Buf = append((*spare)[:0], w.Buf...)
	} else {
		w.Buf = slices.Grow(w.Buf, max(n, min(len(w.Buf), MaxUnsent-len(w.Buf))))
	}
}
