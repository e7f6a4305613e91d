package engine

import (
	"math"
	"slices"

	"github.com/sellby-dev/sellby/engine/internal/keyspace"
)

// ErrBitFieldType is the error of an [IntType] that is not valid.
const ErrBitFieldType Error = "ERR Invalid bitfield type. Use something like i16 u8. Note that u64 is not supported but i64 is."

// An IntType is the form of an integer in a string.
type IntType struct {
	Signed bool
	Bits   int
}

// Valid reports whether the type has from 1 to 64 bits if it is signed, or else to 63.
func (t IntType) Valid() bool { return t.Bits >= 1 && (t.Bits < 64 || t.Bits == 64 && t.Signed) }

func (t IntType) bounds() (lowest, highest int64) {
	if t.Signed {
		return math.MinInt64 >> (64 - t.Bits), math.MaxInt64 >> (64 - t.Bits)
	}
	return 0, math.MaxInt64 >> (63 - t.Bits)
}

// wrap returns the integer that the low bits of n stand for.
func (t IntType) wrap(n int64) int64 {
	if t.Signed {
		return n << (64 - t.Bits) >> (64 - t.Bits)
	}
	_, highest := t.bounds()
	return n & highest
}

// An Overflow is what happens to a number that its type cannot hold.
type Overflow uint8

// The ways to overflow.
const (
	OverflowWrap     Overflow = iota // keep the low bits
	OverflowSaturate                 // store the nearest number that fits
	OverflowFail                     // store nothing
)

// A BitAction is what a [BitFieldOp] does.
type BitAction uint8

// The actions.
const (
	BitGet    BitAction = iota // gives the integer
	BitSet                     // replaces it with Value, and gives the former one
	BitIncrBy                  // adds Value, and gives the sum
)

// A BitFieldOp is an action on one integer in a string.
type BitFieldOp struct {
	Action   BitAction
	Type     IntType
	Offset   int64 // of its highest bit
	Value    int64
	Overflow Overflow
}

// A BitFieldResult is what a [BitFieldOp] gave.
type BitFieldResult struct {
	Value  int64
	Failed bool // under [OverflowFail]
}

func (op BitFieldOp) read(b bitmap) int64 {
	index, skip := op.Offset>>3, op.Offset&7
	word := b.word(index)<<skip | b.word(index+8)>>(64-skip)
	return op.Type.wrap(int64(word >> (64 - op.Type.Bits)))
}

func (op BitFieldOp) write(b bitmap, n int64) {
	for i := range int64(op.Type.Bits) {
		b.setBit(op.Offset+int64(op.Type.Bits)-1-i, n>>i&1 != 0)
	}
}

// apply returns the number to store in place of old, unless it fails.
func (op BitFieldOp) apply(old int64) (n int64, ok bool) {
	if op.Action == BitSet {
		old = 0
	}
	lowest, highest := op.Type.bounds()
	sum, exact := add(old, op.Value)
	switch {
	case exact && lowest <= sum && sum <= highest:
		return sum, true
	case op.Overflow == OverflowWrap:
		return op.Type.wrap(old + op.Value), true
	case op.Value < 0 && (op.Type.Signed || op.Action == BitIncrBy): // Redis takes an unsigned field's new value as unsigned
		return lowest, op.Overflow == OverflowSaturate
	}
	return highest, op.Overflow == OverflowSaturate
}

// BitField runs actions on the integers in a string, in order. If any is a write,
// it first pads the string with zeros for all the writes. It keeps the TTL.
func (db *DB) BitField(key string, ops ...BitFieldOp) ([]BitFieldResult, error) {
	ks := db.lock()
	defer db.unlock()
	writes := slices.ContainsFunc(ops, func(op BitFieldOp) bool { return op.Action != BitGet })
	if writes && db.outOfMemory() {
		return nil, ErrOutOfMemory
	}
	b, grown, err := ks.bitFields(key, ops)
	if err != nil {
		return nil, err
	}
	outcomes, changed := make([]BitFieldResult, len(ops)), false
	for i, op := range ops {
		old := op.read(b)
		outcomes[i].Value = old
		if op.Action == BitGet {
			continue
		}
		n, ok := op.apply(old)
		if !ok {
			outcomes[i] = BitFieldResult{Failed: true}
			continue
		}
		op.write(b, n)
		if op.Action == BitIncrBy {
			outcomes[i].Value = n
		}
		changed = changed || grown || n != old
	}
	if changed {
		ks.Notify(keyspace.ClassString, "setbit", key)
	}
	return outcomes, nil
}

// bitFields vets actions, and returns the string for them as writeBits does.
func (ks *space) bitFields(key string, ops []BitFieldOp) (b bitmap, grown bool, err error) {
	last := int64(-1)
	for _, op := range ops {
		switch {
		case !op.Type.Valid():
			return nil, false, ErrBitFieldType
		case !validBitOffset(op.Offset):
			return nil, false, ErrBitOffset
		case op.Action != BitGet:
			last = max(last, op.Offset+int64(op.Type.Bits)-1)
		}
	}
	if last >= 0 {
		return ks.writeBits(key, last)
	}
	text, err := ks.text(key)
	return bitmapOf(text), false, err
}
