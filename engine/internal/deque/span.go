package deque

import "slices"

// A span is a slice with spare room at both ends. The zero span is empty.
type span[T any] struct {
	buf  []T // the items are buf[head:]
	head int
}

func (s *span[T]) items() []T { return s.buf[s.head:] }
func (s *span[T]) len() int   { return len(s.buf) - s.head }

// room returns how many items an end can take without moving any.
func (s *span[T]) room(end End) int {
	if end == Front {
		return s.head
	}
	return cap(s.buf) - len(s.buf)
}

// splice replaces items[from:to] with n slots, and returns them to be filled. It moves the shorter side.
func (s *span[T]) splice(from, to, n int) []T {
	growth, end := n-(to-from), Back
	if after := s.len() - to; from < after || from == after && s.head >= growth {
		end = Front
	}
	if s.room(end) < growth {
		s.makeRoom(end, growth)
	}
	old, vacated := s.items(), max(0, -growth)
	if end == Front {
		s.head -= growth
		copy(s.items(), old[:from])
		clear(old[:vacated])
	} else {
		s.buf = s.buf[:len(s.buf)+growth]
		copy(s.items()[from+n:], old[to:])
		clear(old[len(old)-vacated:])
	}
	return s.items()[from : from+n]
}

// makeRoom moves the items so that an end can take n more, in amortized constant time an item.
func (s *span[T]) makeRoom(end End, n int) {
	old, buf, need := s.items(), s.buf[:cap(s.buf)], s.len()+n
	grows := len(buf) < need+need/8
	if grows {
		buf = allocate[T](need + need/2)
	}
	// The other end keeps some of its room, or pushing at both in turn would move everything each time.
	head := min(s.room(!end), (len(buf)-need)/4)
	if end == Front {
		head = len(buf) - head - len(old)
	}
	tail := head + copy(buf[head:], old)
	if grows {
		clear(old)
	} else {
		clear(buf[:head])
		clear(buf[tail:])
	}
	s.buf, s.head = buf[:tail], head
}

// allocate returns at least n items: all that the allocator sets aside for them.
func allocate[T any](n int) []T {
	buf := slices.Grow([]T(nil), n)
	return buf[:cap(buf)]
}
