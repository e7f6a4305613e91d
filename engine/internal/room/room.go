// Package room decides when a collection that has shrunk gives its memory back.
package room

import "slices"

// Trim returns a buffer, or a copy of it if it is large and mostly unused. The buffer itself is left as it is.
func Trim[Buffer ~[]byte](buf Buffer) Buffer {
	if IsRoomy(len(buf), cap(buf)) {
		return slices.Clone(buf)
	}
	return buf
}

// IsRoomy reports whether a buffer is worth trimming.
func IsRoomy(used, capacity int) bool { return capacity > 1024 && 3*used < capacity }

// IsSmall reports whether a collection in its large form should go back to the packed one.
// The limits are well under those at which it leaves that, so that it does not go to and fro.
func IsSmall(elements, bytes int) bool { return elements <= 64 && bytes <= 8<<10 }

// IsSparse reports whether a collection in its large form should be built anew. One with
// more elements is left as it is, since building it would keep clients waiting.
func IsSparse(elements, slots int) bool {
	return elements <= 4096 && 8*elements <= slots && slots > 256
}
