package resp

import (
	"slices"
	"sync"
)

// From this size a Writer's buffer doubles, or is swapped for one that a large reply has left.
const largeBuffer = 64 << 10

var spareBuffers sync.Pool // of *[]byte

// Recycle offers a large buffer that is no longer used to the next large reply of any Writer.
func Recycle(buf []byte) { spareBuffers.Put(&buf) }

// grow makes room for n more bytes in a large buffer, which append would copy again and again.
func (w *Writer) grow(n int) {
	if spare, ok := spareBuffers.Get().(*[]byte); ok && cap(*spare) >= len(w.Buf)+n {
		w.Buf = append((*spare)[:0], w.Buf...)
	} else {
		w.Buf = slices.Grow(w.Buf, max(n, min(len(w.Buf), MaxUnsent-len(w.Buf))))
	}
}
