package audit

import (
	"strings"

	"github.com/sellby-dev/sellby/engine/rdb"
)

// What Redis spends beside the bytes of a key's name and value, about.
const (
	keyOverhead           = 32
	packedElementOverhead = 2
	// maxPackedBytes is the longest element that a hash or a set keeps packed by default.
	maxPackedBytes = 64
	// maxIntegerSet is the largest set of integers that Redis keeps in an array by default.
	maxIntegerSet = 512
)

// tables has the types that Redis keeps in a table beyond so many elements by default, and what each element then costs.
var tables = map[rdb.Type]struct{ beyond, overhead int }{
	rdb.TypeHash: {512, 32}, rdb.TypeSet: {128, 32}, rdb.TypeSortedSet: {128, 64},
}

// A valueReader learns the size and the deadlines of each value in a file.
type valueReader struct {
	reader  *rdb.Reader
	visitor rdb.Visitor

	// These are of the value that is being read.
	bytes, longest int
	hasWords       bool // some name is no integer
	deadlines      []int64
}

func newValueReader(reader *rdb.Reader) *valueReader {
	v := &valueReader{reader: reader}
	v.visitor.FieldDeadline = func(deadline int64) { v.deadlines = append(v.deadlines, deadline) }
	v.visitor.Element = func(e rdb.Element) error {
		v.bytes += len(e.Name) + len(e.Value) + packedElementOverhead
		v.longest = max(v.longest, len(e.Name), len(e.Value))
		v.hasWords = v.hasWords || strings.Trim(e.Name, "-0123456789") != ""
		return nil
	}
	v.visitor.Entry = func(e rdb.Entry) error {
		for _, field := range e.Fields { // entries mostly share the names of their fields
			v.bytes += len(field.Value) + packedElementOverhead
		}
		return nil
	}
	return v
}

// describe reads the value of a key. The file may hold it compressed, so its size there is only the least that it can take.
func (v *valueReader) describe(k *Key, kind rdb.Type) error {
	v.bytes, v.longest, v.hasWords, v.deadlines = 0, 0, false, v.deadlines[:0]
	visitor := v.visitor
	if kind == rdb.TypeString { // its length is known without expanding it
		visitor = rdb.Visitor{}
	}
	summary, err := v.reader.Value(visitor)
	if err != nil {
		return err
	}
	if kind == rdb.TypeHash {
		k.Fields, k.FieldDeadlines = summary.Len, v.deadlines
	}
	table, mayBeTable := tables[kind]
	switch {
	case kind == rdb.TypeString:
		v.bytes = summary.Len
	case kind == rdb.TypeSet && !v.hasWords && summary.Len <= maxIntegerSet:
		v.bytes = 0 // the file holds the same array
	case mayBeTable && (summary.Len > table.beyond || v.longest > maxPackedBytes):
		v.bytes += summary.Len * table.overhead
	}
	k.Bytes = keyOverhead + max(summary.Size, int64(len(k.Name)+v.bytes))
	return nil
}
