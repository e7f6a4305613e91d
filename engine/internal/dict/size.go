package dict

import (
	"unsafe"

	"github.com/sellby-dev/sellby/engine/internal/room"
	"github.com/sellby-dev/sellby/engine/internal/table"
)

// Size returns about how many bytes the Dict takes beside its own struct.
func (d *Dict) Size() int {
	if d.large == nil {
		return cap(d.packed) + cap(d.deadlines)
	}
	size := int(unsafe.Sizeof(*d.large)) + d.large.Bytes() + d.Len()*table.ItemOverhead
	size += (d.large.Slots() - d.Len()) * table.ColumnOverhead
	if d.volatile > 0 {
		size += d.large.Slots() * table.ColumnOverhead
	}
	return size
}

// HasBecomeSmall reports whether a large Dict would be better packed.
func (d *Dict) HasBecomeSmall() bool { return d.large != nil && room.IsSmall(d.Len(), d.large.Bytes()) }

// Shrink gives back room that is mostly unused. It reports whether that moved the fields, which voids the cursors of scans.
func (d *Dict) Shrink() (moved bool) {
	switch {
	case d.large == nil:
		d.packed, d.deadlines = room.Trim(d.packed), room.Trim(d.deadlines)
		return false
	case d.HasBecomeSmall():
		var small Dict
		for f := range d.All() {
			small.SetDeadline(small.Add(d.Name(f), d.Value(f)), d.Deadline(f))
		}
		*d = small
		return true
	case room.IsSparse(d.Len(), d.large.Slots()):
		d.large = d.table()
		return true
	}
	return false
}

// Pack appends the Dict as bytes, unless it takes more than a limit of under 1 KB.
func (d *Dict) Pack(dst []byte, limit int) ([]byte, bool) {
	deadlines := d.deadlines
	if d.volatile == 0 {
		deadlines = nil
	}
	if d.large != nil || len(d.packed)+len(deadlines) > limit {
		return dst, false
	}
	dst = append(dst, byte(d.count), byte(d.volatile), byte(deadlines.len()))
	return append(append(dst, deadlines...), d.packed...), true
}

// VolatileIn returns the number of fields with a deadline in what Pack gave.
func VolatileIn(packed string) int { return int(packed[1]) }

// Unpack undoes Pack, in the Dict's own buffers.
func (d *Dict) Unpack(packed string) {
	d.Clear()
	d.count, d.volatile = int32(packed[0]), int32(packed[1])
	recordsAt := 3 + int(packed[2])*deadlineSize
	d.deadlines = append(d.deadlines, packed[3:recordsAt]...)
	d.packed = append(d.packed.grow(len(packed)-recordsAt), packed[recordsAt:]...)
	d.bound = d.deadlines.earliest()
}

// Clear empties the Dict, and keeps its buffers.
func (d *Dict) Clear() { *d = Dict{packed: d.packed[:0], deadlines: d.deadlines[:0]} }
