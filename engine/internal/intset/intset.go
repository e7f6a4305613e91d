// Package intset holds a small set of integers in order, each in as few bytes as the widest needs.
package intset

import (
	"encoding/binary"
	"slices"
)

// A Set is sorted integers. The nil Set is empty.
type Set []byte // the base-2 logarithm of the width, then the integers

// Len returns the number of integers.
func (s Set) Len() int {
	if len(s) == 0 {
		return 0
	}
	return (len(s) - 1) >> s[0]
}

func (s Set) offset(i int) int { return 1 + i<<s[0] }

// At returns the integer that has i smaller ones.
func (s Set) At(i int) int64 {
	switch s[0] {
	case 1:
		return int64(int16(binary.LittleEndian.Uint16(s[1+2*i:])))
	case 2:
		return int64(int32(binary.LittleEndian.Uint32(s[1+4*i:])))
	}
	return int64(binary.LittleEndian.Uint64(s[1+8*i:]))
}

// Find returns the index that an integer has or would have, and whether it is there.
func (s Set) Find(n int64) (int, bool) {
	low, high := 0, s.Len()
	if high > 0 && s.At(high-1) < n { // as when numbers are added in order
		return high, false
	}
	for low < high {
		if middle := (low + high) >> 1; s.At(middle) < n {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low, low < s.Len() && s.At(low) == n
}

// Insert adds a missing integer at the index that Find gave.
func (s *Set) Insert(i int, n int64) {
	width := logWidth(n)
	if len(*s) == 0 {
		*s = append(*s, width)
	}
	if s.width() < width {
		wider := append(make(Set, 0, 1+(s.Len()+1)<<width), width)
		for j := range s.Len() {
			wider.Insert(j, s.At(j))
		}
		*s = wider
	}
	if len(*s)+1<<(*s)[0] > cap(*s) { // grow by less than append does
		*s = append(slices.Grow(Set(nil), len(*s)+len(*s)/4+8), *s...)
	}
	var bytes [8]byte
	binary.LittleEndian.PutUint64(bytes[:], uint64(n))
	*s = slices.Insert(*s, s.offset(i), bytes[:1<<(*s)[0]]...)
}

// Union returns the integers that either Set has.
func Union(a, b Set) Set { return merge(a, b, true) }

// Intersection returns the integers that both Sets have.
func Intersection(a, b Set) Set { return merge(a, b, false) }

func merge(a, b Set, unshared bool) Set {
	width, i, j, m, n := max(a.width(), b.width()), 0, 0, a.Len(), b.Len()
	merged := append(make(Set, 0, 1+(m+n)<<width+8), width)
	add := func(x int64) { merged = binary.LittleEndian.AppendUint64(merged, uint64(x))[:len(merged)+1<<width] }
	for i < m && j < n {
		x, y := a.At(i), b.At(j)
		if x <= y {
			i++
		}
		if y <= x {
			j++
		}
		if x == y || unshared {
			add(min(x, y))
		}
	}
	for ; unshared && i < m; i++ {
		add(a.At(i))
	}
	for ; unshared && j < n; j++ {
		add(b.At(j))
	}
	return merged
}

func (s Set) width() byte {
	if len(s) == 0 {
		return 0
	}
	return s[0]
}

// Delete removes the integer at an index.
func (s *Set) Delete(i int) { *s = slices.Delete(*s, s.offset(i), s.offset(i+1)) }

func logWidth(n int64) byte {
	switch n {
	case int64(int16(n)):
		return 1
	case int64(int32(n)):
		return 2
	}
	return 3
}
