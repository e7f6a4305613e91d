// Package deque holds the elements of a list, packed into chunks of a few
// kilobytes with no pointer or allocation for any one element.
//
// The strings that a Deque returns are borrowed. They outlast Pop, but no other
// change, and must not be passed to a method that changes the same Deque.
package deque

import (
	"iter"
	"slices"
	"strings"

	"github.com/sellby-dev/sellby/engine/internal/room"
)

// chunkSize bounds the bytes that a change in the middle moves, and the records that finding an index reads.
const chunkSize = 4096

// An End is one of the two ends of a Deque.
type End bool

// The ends. Index 0 is at the Front.
const (
	Front End = false
	Back  End = true
)

// of returns the index that lies i steps from this end of n items.
func (end End) of(i, n int) int {
	if end == Front {
		return i
	}
	return n - 1 - i
}

// A Deque is a sequence of strings. The zero Deque is empty. It must not be copied.
type Deque struct {
	chunks span[chunk] // none of them empty, unless Pop has emptied the Deque
	length int
	bytes  int      // of the records
	first  [1]chunk // backs chunks while there is one, which saves a short list an allocation
}

// Len returns the number of elements.
func (d *Deque) Len() int { return d.length }

// chunk returns the chunk that lies i steps from an end.
func (d *Deque) chunk(end End, i int) *chunk { return &d.chunks.items()[end.of(i, d.chunks.len())] }

// replaceChunks puts others in place of the n chunks that lie skip steps from an end.
func (d *Deque) replaceChunks(end End, skip, n int, others ...chunk) {
	if end == Back {
		skip = d.chunks.len() - skip - n
	}
	if d.chunks.buf == nil {
		d.chunks.buf = d.first[:0]
	}
	copy(d.chunks.splice(skip, skip+n, len(others)), others)
	if cap(d.chunks.buf) > 8*(d.chunks.len()+1) {
		d.chunks = span[chunk]{buf: slices.Clone(d.chunks.items())}
	}
}

// Push adds a copy of an element at an end.
func (d *Deque) Push(end End, element string) {
	size := recordSize(element)
	d.bytes += size
	if d.length == 0 {
		d.restart(end, size)
	} else if c := d.chunk(end, 0); c.room(end) < size && c.len()+size > chunkSize/2 {
		d.replaceChunks(end, 0, 0, newChunk(end, size))
	}
	d.chunk(end, 0).push(end, element)
	d.length++
}

// restart gives an empty Deque a chunk for a record, with the bytes that Pop has left if they suit it.
func (d *Deque) restart(end End, size int) {
	var buf []byte
	if d.chunks.len() > 0 && !d.chunk(Front, 0).shared {
		buf = d.chunk(Front, 0).buf
	}
	if cap(buf) < size || room.IsRoomy(size, cap(buf)) {
		buf = allocate[byte](size)
	}
	d.replaceChunks(end, 0, d.chunks.len(), emptyChunk(end, buf))
}

// Pop removes and returns the element at an end of a Deque that is not empty.
func (d *Deque) Pop(end End) string {
	c := d.chunk(end, 0)
	element := c.pop(end)
	d.length--
	d.bytes -= recordSize(element)
	if c.count == 0 && d.length > 0 {
		d.replaceChunks(end, 0, 1)
	}
	return element
}

// Move pops the element at one end and pushes it on an end of any Deque, this one included. It returns the element.
func (d *Deque) Move(from End, to *Deque, end End) string {
	c := *d.chunk(from, 0)
	if c.count > 1 || c.len() < chunkSize {
		element := d.Pop(from)
		if to == d {
			element = strings.Clone(element) // the push may overwrite it
		}
		to.Push(end, element)
		return element
	}
	// A long element takes its chunk along.
	d.replaceChunks(from, 0, 1)
	d.length--
	d.bytes -= c.len()
	leftOver := 0
	if to.length == 0 {
		leftOver = to.chunks.len()
	}
	to.replaceChunks(end, 0, leftOver, c)
	to.length++
	to.bytes += c.len()
	element, _ := c.records().cut(Front)
	return element
}

// Drop removes n elements, at most Len, from an end.
func (d *Deque) Drop(end End, n int) {
	whole := 0
	for d.length -= n; n > 0 && d.chunk(end, whole).count <= n; whole++ {
		n -= d.chunk(end, whole).count
		d.bytes -= d.chunk(end, whole).len()
	}
	if whole > 0 {
		d.replaceChunks(end, 0, whole)
	}
	for range n {
		d.bytes -= recordSize(d.chunk(end, 0).pop(end))
	}
}

// locate returns the number of the chunk that holds an index, and the index within it.
func (d *Deque) locate(index int) (number, within int) {
	end := End(index > d.length/2)
	steps := end.of(index, d.length)
	for ; steps >= d.chunk(end, number).count; number++ {
		steps -= d.chunk(end, number).count
	}
	return end.of(number, d.chunks.len()), end.of(steps, d.chunk(end, number).count)
}

// At returns the element at an index below Len.
func (d *Deque) At(index int) string {
	number, within := d.locate(index)
	c := d.chunk(Front, number)
	element, _ := c.records()[c.offset(within):].cut(Front)
	return element
}

// AppendRange appends the n elements that start at an index.
func (d *Deque) AppendRange(dst []string, index, n int) []string {
	if n == 0 {
		return dst
	}
	number, within := d.locate(index)
	c := d.chunk(Front, number)
	r := c.records()[c.offset(within):]
	for range n {
		if len(r) == 0 {
			number++
			r = d.chunk(Front, number).records()
		}
		element, rest := r.cut(Front)
		dst, r = append(dst, element), rest
	}
	return dst
}

// All yields the elements from the front.
func (d *Deque) All() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, c := range d.chunks.items() {
			for r := c.records(); len(r) > 0; {
				element, rest := r.cut(Front)
				r = rest
				if !yield(element) {
					return
				}
			}
		}
	}
}

// Find yields the indexes of the elements equal to one, among the first limit from an end.
func (d *Deque) Find(end End, wanted string, limit int) iter.Seq[int] {
	return func(yield func(int) bool) {
		var r records
		for seen, number := 0, 0; seen < min(limit, d.length); seen++ {
			if len(r) == 0 {
				r = d.chunk(end, number).records()
				number++
			}
			element, rest := r.cut(end)
			r = rest
			if element == wanted && !yield(end.of(seen, d.length)) {
				return
			}
		}
	}
}

// Set replaces the element at an index below Len.
func (d *Deque) Set(index int, element string) { d.write(index, 1, element) }

// Insert adds an element so that it has an index of at most Len.
func (d *Deque) Insert(index int, element string) {
	if index == 0 || index == d.length {
		d.Push(index > 0, element)
	} else {
		d.write(index, 0, element)
	}
}

// write puts an element in place of the 0 or 1 at an index.
func (d *Deque) write(index, replaced int, element string) {
	number, within := d.locate(index)
	c := d.chunk(Front, number)
	from := c.offset(within)
	to := from
	if replaced == 1 {
		old, _ := c.records()[from:].cut(Front)
		to += recordSize(old)
	}
	writeRecord(c.splice(from, to, recordSize(element)), element)
	c.count += 1 - replaced
	d.length += 1 - replaced
	d.bytes += recordSize(element) - (to - from)
	d.tidy(Front, number, 1)
}

// Remove deletes up to limit elements equal to one, starting at an end, and returns how many.
func (d *Deque) Remove(end End, unwanted string, limit int) (removed int) {
	seen := 0
	for ; seen < d.chunks.len() && removed < limit; seen++ {
		removed += d.chunk(end, seen).remove(end, unwanted, limit-removed)
	}
	d.length -= removed
	d.bytes -= removed * recordSize(unwanted)
	if removed > 0 {
		d.tidy(end, 0, seen)
	}
	return removed
}

// tidy packs anew the n chunks that lie skip steps from an end, if one is empty
// or overgrown, or if they are mostly spare room.
func (d *Deque) tidy(end End, skip, n int) {
	spare, misshapen := -chunkSize, false
	for i := range n {
		c := d.chunk(end, skip+i)
		spare += cap(c.buf) - 2*c.len()
		misshapen = misshapen || c.count == 0 || c.count > 1 && c.len() > 2*chunkSize
	}
	if spare <= 0 && !misshapen {
		return
	}
	var packed Deque
	for i := range n {
		for c := d.chunk(end, skip+i); c.count > 0; {
			packed.Push(!end, c.pop(end))
		}
	}
	d.replaceChunks(end, skip, n, packed.chunks.items()...)
}

// CopyTo makes an empty Deque an independent copy of this one. Each chunk's bytes are copied only when they change.
func (d *Deque) CopyTo(empty *Deque) {
	for i := range d.chunks.len() {
		d.chunk(Front, i).shared = true
	}
	empty.replaceChunks(Back, 0, empty.chunks.len(), d.chunks.items()...)
	empty.length, empty.bytes = d.length, d.bytes
}

// Preload loads the ends of a Deque that is not empty into the cache. The result means nothing.
func (d *Deque) Preload() byte {
	const ahead = 48 // where a push will write
	first, last := d.chunk(Front, 0), d.chunk(Back, 0).buf
	beyond := last[:min(len(last)+ahead, cap(last))]
	return first.buf[first.head] + first.buf[max(first.head-ahead, 0)] + last[len(last)-1] + beyond[len(beyond)-1]
}
