package stream

import (
	"encoding/binary"
	"iter"
	"slices"

	"github.com/sellby-dev/sellby/engine/view"
)

// A Field is a name with its value.
type Field struct {
	Name, Value string
}

// A node packs a run of entries. Its data starts with the field names of its
// first entry. Each entry then has these numbers and texts:
//
//	size of the rest and flags | ms since the node's first ID | sequence | [name] value ...
//
// A deleted entry is only flagged, and its bytes leave with the node.
type node struct {
	first, last ID // of the entries ever added
	prev, next  *node
	data        []byte
	shared      bool // data is also a copy's, so it may only be appended to
	namesEnd    int
	start       int // no entry before this offset is live
	added, live int
	sought      ID  // the last seek, from which a reader that moves forward goes on
	soughtAt    int // no entry before this offset is live and at or above sought
	weight      int // the bytes that Redis takes for the same entries
}

const (
	deletedFlag   = 1 << iota
	sameNamesFlag // the entry has the node's field names, and leaves them out
	flagBits      = iota
)

// An Entry refers to an entry of a log, until the log changes.
type Entry struct {
	ID            ID
	node          *node
	at, body, end int
}

func (e Entry) is(flag byte) bool { return e.node.data[e.at]&flag != 0 }

// Fields yields the entry's names and values, which are borrowed.
func (e Entry) Fields() iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		names, rest := e.node.data[:e.node.namesEnd], e.node.data[e.body:e.end]
		for len(rest) > 0 {
			var name, value string
			if e.is(sameNamesFlag) {
				name, names = cutText(names)
			} else {
				name, rest = cutText(rest)
			}
			value, rest = cutText(rest)
			if !yield(name, value) {
				return
			}
		}
	}
}

// reset makes the node an empty one for entries that start with this one.
func (n *node) reset(id ID, fields []Field) {
	*n = node{first: id, data: n.data[:0], weight: emptyWeight(fields)}
	for _, f := range fields {
		n.data = appendText(n.data, f.Name)
	}
	n.namesEnd, n.start = len(n.data), len(n.data)
}

func (n *node) hasNames(fields []Field) bool {
	names := n.data[:n.namesEnd]
	for _, f := range fields {
		if len(names) == 0 {
			return false
		}
		var name string
		name, names = cutText(names)
		if name != f.Name {
			return false
		}
	}
	return len(names) == 0
}

func (n *node) append(id ID, fields []Field) {
	same, flags := n.hasNames(fields), uint64(0)
	if same {
		flags = sameNamesFlag
	}
	size := uvarintSize(id.Millis-n.first.Millis) + uvarintSize(id.Seq)
	for _, f := range fields {
		size += textSize(f.Value)
		if !same {
			size += textSize(f.Name)
		}
	}
	data := binary.AppendUvarint(n.data, uint64(size)<<flagBits|flags)
	data = binary.AppendUvarint(binary.AppendUvarint(data, id.Millis-n.first.Millis), id.Seq)
	for _, f := range fields {
		if !same {
			data = appendText(data, f.Name)
		}
		data = appendText(data, f.Value)
	}
	n.data, n.last = data, id
	n.weight += n.entryWeight(id, fields, same)
	n.added++
	n.live++
}

// entry decodes the entry at an offset, be it live or deleted.
func (n *node) entry(at int) Entry {
	header, body := n.uvarint(at)
	end := body + int(header>>flagBits)
	millis, body := n.uvarint(body)
	seq, body := n.uvarint(body)
	return Entry{ID{n.first.Millis + millis, seq}, n, at, body, end}
}

func (n *node) uvarint(at int) (x uint64, end int) {
	for shift := 0; ; shift += 7 { // unlike binary.Uvarint, this is inlined
		b := n.data[at]
		x, at = x|uint64(b&0x7f)<<(shift&63), at+1
		if b < 0x80 {
			return x, at
		}
	}
}

// entries yields the live entries from an offset, which may be deleted meanwhile.
func (n *node) entries(from int) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for at := from; at < len(n.data); {
			e := n.entry(at)
			at = e.end
			if !e.is(deletedFlag) && !yield(e) {
				return
			}
		}
	}
}

// appendOffsets appends the offsets of the live entries.
func (n *node) appendOffsets(dst []int) []int {
	for at := n.start; at < len(n.data); {
		header, body := n.uvarint(at)
		if header&deletedFlag == 0 {
			dst = append(dst, at)
		}
		at = body + int(header>>flagBits)
	}
	return dst
}

// seek returns the offset of the first live entry from an ID up.
func (n *node) seek(id ID) int {
	if n.last.Before(id) {
		return len(n.data)
	}
	from := n.start
	if !id.Before(n.sought) {
		from = max(from, n.soughtAt)
	}
	for e := range n.entries(from) {
		if !e.ID.Before(id) {
			if e.at > n.start { // a look at the oldest entry should not lose a reader's place
				n.sought, n.soughtAt = id, e.at
			}
			return e.at
		}
	}
	return len(n.data)
}

func (n *node) delete(e Entry) {
	if n.shared {
		n.data, n.shared = slices.Clone(n.data), false
	}
	n.data[e.at] |= deletedFlag
	n.live--
	if e.at == n.start {
		n.start = e.end
	}
}

func uvarintSize(x uint64) (size int) {
	for size = 1; x >= 0x80; x >>= 7 {
		size++
	}
	return size
}

func textSize(s string) int { return uvarintSize(uint64(len(s))) + len(s) }

func appendText(dst []byte, s string) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(s))), s...)
}

func cutText(data []byte) (text string, rest []byte) {
	length, size := binary.Uvarint(data)
	data = data[size:]
	return view.String(data[:length]), data[length:]
}
