package rdb

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"

	"github.com/sellby-dev/sellby/engine/number"
	"github.com/sellby-dev/sellby/engine/view"
)

// ErrVersionTooOld is the cause of an error about data that came with a later version than the one being written.
var ErrVersionTooOld = errors.New("this version of the format cannot hold it")

// A Value is something to write.
type Value struct {
	Type Type
	Text string // of a string

	// Len is the number of Elements, which are those of a hash, a list, a set or a sorted set.
	Len      int
	Elements iter.Seq[Element]
	// Timed is set if any field of a hash has a deadline. Elements is then read twice.
	Timed bool

	Entries iter.Seq[Entry] // of a stream, which are also read twice
	Stream  *Stream
}

// An encoder writes values in the plain encodings, which Redis packs as it loads them.
// After the first failure it writes nothing more.
type encoder struct {
	out     io.Writer // nil if all is to stay in buf
	buf     []byte
	sum     uint64 // of what has left buf
	version Version
	err     error
}

func (e *encoder) fail(err error) {
	if e.err == nil {
		e.err = err
	}
}

func (e *encoder) checkVersion() {
	if e.version < Redis5 || e.version > Redis88 {
		e.fail(fmt.Errorf("only the versions %d to %d can be written, and not %d", Redis5, Redis88, e.version))
	}
}

func (e *encoder) require(version Version, what string) {
	if e.version < version {
		e.fail(fmt.Errorf("%s: %w", what, ErrVersionTooOld))
	}
}

// checkDeadline refuses a deadline that was left out, which would stand for 1970 and lose the data.
func (e *encoder) checkDeadline(deadline int64) {
	if deadline == 0 {
		e.fail(errors.New("a deadline is 0: what does not expire needs NoDeadline"))
	}
}

func (e *encoder) flush() {
	e.send(e.buf)
	e.buf = e.buf[:0]
}

func (e *encoder) send(data []byte) {
	if e.err == nil {
		e.sum = checksum(e.sum, data)
		_, e.err = e.out.Write(data)
	}
}

func (e *encoder) byte(b byte)   { e.buf = append(e.buf, b) }
func (e *encoder) int64(n int64) { e.buf = binary.LittleEndian.AppendUint64(e.buf, uint64(n)) }
func (e *encoder) count(n int)   { e.length(uint64(n)) }

func (e *encoder) length(n uint64) {
	switch {
	case n < 1<<6:
		e.byte(byte(n))
	case n < 1<<14:
		e.buf = binary.BigEndian.AppendUint16(e.buf, 1<<14|uint16(n))
	case n <= math.MaxUint32:
		e.buf = binary.BigEndian.AppendUint32(append(e.buf, length32), uint32(n))
	default:
		e.buf = binary.BigEndian.AppendUint64(append(e.buf, length64), n)
	}
}

// text writes a string, as an integer if it is one.
func (e *encoder) text(s string) {
	n, isInteger := number.ParseInt(s)
	switch {
	case !isInteger || n != int64(int32(n)):
		e.rawText(s)
	case n == int64(int8(n)):
		e.buf = append(e.buf, stringInt8, byte(n))
	case n == int64(int16(n)):
		e.buf = binary.LittleEndian.AppendUint16(append(e.buf, stringInt16), uint16(n))
	default:
		e.buf = binary.LittleEndian.AppendUint32(append(e.buf, stringInt32), uint32(n))
	}
	if e.out != nil && len(e.buf) >= bufferSize {
		e.flush()
	}
}

func (e *encoder) rawText(s string) {
	e.count(len(s))
	if e.out != nil && len(s) >= bufferSize {
		e.flush()
		e.send(view.Bytes(s))
	} else {
		e.buf = append(e.buf, s...)
	}
}

func (e *encoder) library(code string) {
	e.require(Redis70, "a library of functions")
	e.byte(opFunction)
	e.text(code)
}

// encodingOf returns the byte that starts a value.
func (e *encoder) encodingOf(v *Value) byte {
	switch {
	case v.Type == TypeStream:
		return byte(e.streamEncoding())
	case v.Type == TypeHash && v.Timed:
		e.require(Redis74, "the deadline of a field")
		return byte(encTimedHash)
	case v.Type < TypeString || v.Type > TypeStream:
		e.fail(fmt.Errorf("a value of type %s cannot be written", v.Type))
		return 0
	}
	plain := [...]encoding{TypeString: encString, TypeHash: encHash, TypeList: encList, TypeSet: encSet, TypeSortedSet: encSortedSet}
	return byte(plain[v.Type])
}

func (e *encoder) value(v *Value) {
	switch {
	case e.err != nil:
	case v.Type == TypeString:
		e.text(v.Text)
	case v.Type == TypeStream:
		e.stream(v.Entries, v.Stream)
	default:
		e.collection(v.Type, v.Len, v.Elements, v.Type == TypeHash && v.Timed)
	}
}

func (e *encoder) collection(t Type, n int, elements iter.Seq[Element], timed bool) {
	earliest := int64(NoDeadline)
	if timed {
		for element := range elements {
			earliest = min(earliest, element.Deadline)
		}
		e.checkDeadline(earliest)
		e.int64(earliest)
	}
	e.count(n)
	written := 0
	for element := range elements {
		written++
		if timed && element.Deadline == NoDeadline {
			e.length(0)
		} else if timed {
			e.length(uint64(element.Deadline - earliest + 1))
		}
		if t != TypeList {
			e.text(element.Name)
		}
		if t == TypeList || t == TypeHash {
			e.text(element.Value)
		}
		if t == TypeSortedSet {
			e.int64(int64(math.Float64bits(element.Score)))
		}
	}
	if written != n {
		e.fail(fmt.Errorf("a %s of %d elements gave %d", t, n, written))
	}
}
