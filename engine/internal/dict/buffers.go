package dict

import (
	"math/bits"
	"sync"
	"unsafe"
)

// Small hashes are many, and often grow a field at a time. Doubling would leave
// each a third empty and as much again in garbage, so a packed Dict grows by
// about an eighth and hands its old buffer on to the next that needs one.

// outgrown holds the first bytes of unused buffers, by size class.
var outgrown [8 * 16]sync.Pool

// sizeClass rounds a size up to one of eight steps between two powers of two, and to at least 16 bytes a step.
func sizeClass(size int) (class, rounded int) {
	shift := max(bits.Len(uint(size-1))-4, 4)
	steps := (size-1)>>shift + 1
	return 8*(shift-4) + steps, steps << shift
}

// grow returns p with room for n more bytes, and ends the life of what was borrowed from it.
func (p packed) grow(n int) packed {
	if len(p)+n <= cap(p) {
		return p
	}
	class, size := sizeClass(len(p) + n)
	var grown packed
	if first, ok := outgrown[class].Get().(*byte); ok {
		grown = unsafe.Slice(first, size)[:0]
	} else {
		grown = make(packed, 0, size)
	}
	grown = append(grown, p...)
	if class, size := sizeClass(max(cap(p), 1)); size == cap(p) {
		outgrown[class].Put(unsafe.SliceData(p))
	}
	return grown
}
