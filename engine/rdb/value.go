package rdb

import (
	"errors"
	"math"
	"strconv"

	"github.com/sellby-dev/sellby/engine/view"
)

// A decoder reads values, from a file or a payload.
type decoder struct {
	source
	version Version
	record  Record
	enc     encoding

	visitor     Visitor
	count       int // the elements of this value so far
	pack        pack
	name, value []byte
	node        nodeBuffers
}

// begin notes the encoding of the value that comes next.
func (d *decoder) begin(first byte) {
	d.enc, d.record.Type = encoding(first), typeOfEncoding[first]
	d.record.Packed = d.enc == encSortedSetZiplist || d.enc == encSortedSetListpack
	switch {
	case first == opKeyMetadata:
		d.failf("a module's metadata on a key, or a slot's migration, cannot be read")
	case d.record.Type == 0, d.version == Valkey9 && d.enc > encValkeyTimedHash:
		d.failf("unknown type of value %d", first)
	}
}

// readValue returns the number of elements.
func (d *decoder) readValue(v Visitor) int {
	d.visitor, d.count = v, 0
	switch d.record.Type {
	case TypeString, TypeFunction:
		d.readString()
	case TypeStream:
		d.readStream()
	case TypeArray:
		d.skipArray()
	case TypeModule, TypeModuleAux:
		d.skipModule()
	default:
		d.readCollection()
	}
	return d.count
}

func (d *decoder) readString() {
	if d.visitor.Element == nil {
		d.count = int(min(d.skipText(), math.MaxInt))
		return
	}
	text := d.text(&d.value)
	d.emit(Element{Value: text, Deadline: NoDeadline})
	d.count = len(text)
}

func (d *decoder) emit(e Element) {
	if math.IsNaN(e.Score) {
		d.fail(errors.New("a score is not a number"))
	}
	if d.err != nil {
		return
	}
	d.count++
	if e.Deadline != NoDeadline && d.visitor.FieldDeadline != nil {
		d.visitor.FieldDeadline(e.Deadline)
	}
	if d.visitor.Element != nil {
		d.fail(d.visitor.Element(e))
	}
}

// wanted reads a string if the visitor is to have it.
func (d *decoder) wanted(buffer *[]byte) string {
	if d.visitor.Element == nil {
		d.skipText()
		return ""
	}
	return d.text(buffer)
}

func (d *decoder) readCollection() {
	switch d.enc {
	case encHashZipmap:
		d.readPack(zipmap)
	case encIntset:
		d.readPack(intset)
	case encListZiplist, encSortedSetZiplist, encHashZiplist:
		d.readPack(ziplist)
	case encHashListpack, encSortedSetListpack, encSetListpack, encEarlyTimedListpack:
		d.readPack(listpack)
	case encTimedListpack:
		d.int64() // the earliest deadline
		d.readPack(listpack)
	case encListOfZiplists:
		for range d.counted() {
			d.readPack(ziplist)
		}
	case encListOfListpacks:
		for range d.counted() {
			d.readListNode()
		}
	default:
		d.readPlain()
	}
}

func (d *decoder) readListNode() {
	const single, packed = 1, 2
	switch kind := d.length(); kind {
	case single:
		d.emit(Element{Value: d.wanted(&d.value), Deadline: NoDeadline})
	case packed:
		d.readPack(listpack)
	default:
		d.failf("unknown kind of list node %d", kind)
	}
}

func (d *decoder) openPack(packing packing) *pack {
	d.pack.open(&d.source, packing, view.Bytes(d.text(&d.value)))
	return &d.pack
}

func (d *decoder) readPack(packing packing) {
	for p := d.openPack(packing); p.more(); {
		e := Element{Deadline: NoDeadline}
		switch d.record.Type {
		case TypeList:
			e.Value = p.text()
		case TypeSet:
			e.Name = p.text()
		case TypeSortedSet:
			e.Name, e.Score = p.text(), p.score()
		default:
			e.Name, e.Value = p.text(), p.text()
		}
		if d.enc == encTimedListpack || d.enc == encEarlyTimedListpack {
			e.Deadline = deadlineUnless(p.integer(), 0)
		}
		d.emit(e)
	}
}

// deadlineUnless turns the number that an encoding has for no deadline into NoDeadline.
func deadlineUnless(deadline, none int64) int64 {
	if deadline == none {
		return NoDeadline
	}
	return min(deadline, NoDeadline-1)
}

// readPlain reads a count, and then each element by itself.
func (d *decoder) readPlain() {
	earliest := int64(1)
	if d.enc == encTimedHash {
		earliest = d.int64()
	}
	timedFirst := d.enc == encTimedHash || d.enc == encEarlyTimedHash && d.version != Valkey9
	for range d.counted() {
		e := Element{Deadline: NoDeadline}
		if timedFirst {
			if rank := int64(d.length()); rank != 0 { // the earliest deadline is written as 1
				e.Deadline = earliest + rank - 1
			}
		}
		if d.record.Type != TypeList {
			e.Name = d.wanted(&d.name)
		}
		if d.record.Type == TypeList || d.record.Type == TypeHash {
			e.Value = d.wanted(&d.value)
		}
		switch {
		case d.enc == encSortedSet:
			e.Score = math.Float64frombits(uint64(d.int64()))
		case d.enc == encSortedSetText:
			e.Score = d.textScore()
		case d.enc == encValkeyTimedHash && !timedFirst:
			e.Deadline = deadlineUnless(d.int64(), -1)
		}
		d.emit(e)
	}
}

func (d *decoder) textScore() float64 {
	size := d.byte()
	switch size {
	case 253:
		return math.NaN()
	case 254:
		return math.Inf(1)
	case 255:
		return math.Inf(-1)
	}
	score, err := strconv.ParseFloat(view.String(d.take(int(size))), 64)
	if err != nil {
		return math.NaN()
	}
	return score
}
