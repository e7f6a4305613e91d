package stream

import (
	"iter"
	"slices"
	"unsafe"
)

// A Log is the entries of a stream, in a chain of nodes. The zero Log is empty.
type Log struct {
	LastID     ID    // no new entry may be at or below it
	MaxDeleted ID    // the greatest that Delete has removed
	Added      int64 // counts the entries that the log has ever had

	length     int
	bytes      int // of the nodes' data
	head, tail *node
	nodes      Index[node] // by first ID
	spare      *node       // lets a capped log run without allocating
}

// Len returns the number of entries.
func (l *Log) Len() int { return l.length }

// Nodes returns the number of nodes.
func (l *Log) Nodes() int { return l.nodes.Len() }

// Size returns about how many bytes the entries take.
func (l *Log) Size() int {
	if l.tail == nil {
		return 0
	}
	const roundedUp = 12 // the allocator adds about one part in so many
	full := l.bytes - len(l.tail.data)
	return l.Nodes()*int(unsafe.Sizeof(node{})) + full + full/roundedUp + cap(l.tail.data)
}

// Append adds an entry with at least one field and an ID above LastID.
func (l *Log) Append(id ID, fields []Field, limits NodeLimits) {
	if l.tail != nil && !l.tail.last.Before(id) {
		l.rewind(id)
	}
	if l.tail == nil || !l.tail.hasRoom(fields, limits) {
		n := l.newNode()
		n.reset(id, fields)
		l.link(n)
	}
	before := len(l.tail.data)
	l.tail.append(id, fields)
	l.bytes += len(l.tail.data) - before
	l.LastID = id
	l.Added++
	l.length++
}

// rewind keeps the nodes in order after LastID was set back below entries that are gone.
func (l *Log) rewind(id ID) {
	for l.tail != nil && !l.tail.first.Before(id) {
		l.unlink(l.tail)
	}
	if l.tail != nil && id.Before(l.tail.last) {
		l.tail.last = id
	}
}

func (l *Log) newNode() (n *node) {
	n, l.spare = l.spare, nil
	if n != nil {
		return n
	}
	n = new(node)
	if l.tail != nil {
		n.data = slices.Grow(n.data, min(len(l.tail.data), usualNodeBytes))
	}
	return n
}

func (l *Log) link(n *node) {
	n.prev, n.next = l.tail, nil
	if l.tail == nil {
		l.head = n
	} else {
		l.tail.next = n
	}
	l.tail = n
	l.nodes.set(n.first, n)
	l.bytes += len(n.data)
}

func (l *Log) unlink(n *node) {
	if n == l.head {
		l.head = n.next
	} else {
		n.prev.next = n.next
	}
	if n == l.tail {
		l.tail = n.prev
	} else {
		n.next.prev = n.prev
	}
	n.prev, n.next = nil, nil
	l.nodes.delete(n.first)
	l.length -= n.live
	l.bytes -= len(n.data)
	if cap(n.data) <= 2*usualNodeBytes && !n.shared {
		l.spare = n
	}
}

// nodeFor returns the last node that starts at or below an ID, or else the first one.
func (l *Log) nodeFor(id ID) *node {
	switch {
	case l.head == nil || !l.head.first.Before(id):
		return l.head
	case !id.Before(l.tail.first):
		return l.tail
	}
	return l.nodes.Floor(id)
}

// Ascend yields the entries from one ID up to another, both included.
func (l *Log) Ascend(from, to ID) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for n := l.nodeFor(from); n != nil; n = n.next {
			for e := range n.entries(n.seek(from)) {
				if to.Before(e.ID) || !yield(e) {
					return
				}
			}
		}
	}
}

// Descend yields the entries from one ID down to another, both included.
func (l *Log) Descend(from, to ID) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for n := l.nodeFor(from); n != nil; n = n.prev {
			offsets := make([]int, 0, usualNodeEntries)
			for _, at := range slices.Backward(n.appendOffsets(offsets)) {
				if e := n.entry(at); e.ID.Before(to) || !from.Before(e.ID) && !yield(e) {
					return
				}
			}
		}
	}
}

// Find returns the entry with an ID.
func (l *Log) Find(id ID) (Entry, bool) {
	for e := range l.Ascend(id, id) {
		return e, true
	}
	return Entry{}, false
}

// Oldest returns the ID of the first entry, or the zero ID.
func (l *Log) Oldest() ID {
	for e := range l.Ascend(ID{}, MaxID) {
		return e.ID
	}
	return ID{}
}

// Newest returns the ID of the last entry, or the zero ID.
func (l *Log) Newest() ID {
	for e := range l.Descend(MaxID, ID{}) {
		return e.ID
	}
	return ID{}
}

// Delete removes an entry, and reports whether it was there.
func (l *Log) Delete(id ID) bool {
	e, ok := l.Find(id)
	if !ok {
		return false
	}
	e.node.delete(e)
	l.length--
	if e.node.live == 0 {
		l.unlink(e.node)
	}
	if l.MaxDeleted.Before(id) {
		l.MaxDeleted = id
	}
	return true
}

// A Cut says how far a trim goes.
type Cut struct {
	MaxLen     int // stop at this many entries
	MinID      ID  // stop at this ID, if ByID is set
	ByID       bool
	WholeNodes bool // leave a node alone unless all of it is to go
	Limit      int  // unless 0, stop before a node that could take the removals above it
}

func (c Cut) keeps(id ID) bool { return c.ByID && !id.Before(c.MinID) }

// Trim removes the oldest entries, and returns how many. Unless release is nil,
// it is asked about each of them, and one that it refuses stays. As in
// Redis, the trim still ends with the first node that is not to go as a whole.
func (l *Log) Trim(cut Cut, release func(ID) bool) int {
	before := l.length
	for n := l.head; n != nil && l.length > cut.MaxLen; {
		if cut.Limit > 0 && before-l.length+n.live > cut.Limit {
			break
		}
		next, whole := n.next, l.length-n.live >= cut.MaxLen && !cut.keeps(n.last)
		if release != nil || !whole && !cut.WholeNodes {
			l.trimWithin(n, cut, release)
		}
		if !whole {
			break
		}
		if release == nil || n.live == 0 {
			l.unlink(n)
		}
		n = next
	}
	return before - l.length
}

func (l *Log) trimWithin(n *node, cut Cut, release func(ID) bool) {
	for e := range n.entries(n.start) {
		if cut.keeps(e.ID) {
			return
		}
		if release == nil || release(e.ID) {
			n.delete(e)
			l.length--
			if l.length <= cut.MaxLen {
				return
			}
		}
	}
}

// Preload loads what appending and trimming read into the cache. The result means nothing.
func (l *Log) Preload() byte {
	if l.head == nil {
		return 0
	}
	const ahead = 48 // where the next entry will be written
	oldest, newest := l.head.data, l.tail.data
	beyond := newest[:min(len(newest)+ahead, cap(newest))]
	return oldest[min(l.head.start, len(oldest)-1)] + newest[0] + newest[len(newest)-1] + beyond[len(beyond)-1] +
		byte(l.head.weight+l.tail.weight) + byte(l.head.first.Seq+l.tail.first.Seq)
}

// Clone returns an independent copy. Each node's bytes are copied only when they change.
func (l *Log) Clone() Log {
	clone := Log{LastID: l.LastID, MaxDeleted: l.MaxDeleted, Added: l.Added, length: l.length}
	for n := l.head; n != nil; n = n.next {
		n.shared = true
		copied := *n
		copied.data = slices.Clip(n.data)
		clone.link(&copied)
	}
	return clone
}
