package engine

import (
	"crypto/subtle"
	"encoding/binary"
	"slices"
)

// A BitOperator combines strings bit by bit.
type BitOperator uint8

// The operators. Each sets a bit of the result where the sources are as described.
const (
	BitAnd   BitOperator = iota // all have it
	BitOr                       // any has it
	BitXor                      // an odd number have it
	BitNot                      // the only source lacks it
	BitDiff                     // the first has it, and no other
	BitDiff1                    // the first lacks it, and another has it
	BitAndOr                    // the first has it, and so does another
	BitOne                      // exactly one has it
)

var bitOperatorNames = []string{"AND", "OR", "XOR", "NOT", "DIFF", "DIFF1", "ANDOR", "ONE"}

// String returns the name that BITOP takes.
func (op BitOperator) String() string { return bitOperatorNames[op] }

// ParseBitOperator is the inverse of [BitOperator.String], in any letter case.
func ParseBitOperator(name string) (BitOperator, error) {
	return parseName[BitOperator]("bit operator", bitOperatorNames, name)
}

func (op BitOperator) check(sources int) error {
	switch {
	case op == BitNot && sources != 1:
		return Error("ERR BITOP NOT must be called with a single source key.")
	case BitDiff <= op && op <= BitAndOr && sources < 2:
		return Error("ERR BITOP " + op.String() + " must be called with at least two source keys.")
	case op > BitOne || sources == 0:
		return ErrSyntax
	}
	return nil
}

// pieceSize is how many bytes are combined at a time: few enough to stay in the processor's nearest cache.
const pieceSize = 4096

// apply fills result, which is as long as the longest source. inPlace says that it is one of them.
func (op BitOperator) apply(result bitmap, sources []bitmap, inPlace bool) {
	var aside [pieceSize]byte
	pieces := make([]bitmap, len(sources))
	for from := 0; from < len(result); from += pieceSize {
		to := min(from+pieceSize, len(result))
		for i, source := range sources {
			pieces[i] = source[min(from, len(source)):min(to, len(source))]
		}
		if inPlace {
			op.combine(aside[:to-from], pieces)
			copy(result[from:to], aside[:])
		} else {
			op.combine(result[from:to], pieces)
		}
	}
}

func (op BitOperator) combine(result bitmap, sources []bitmap) {
	first, others := sources[0], sources[1:]
	start := func(with bitmap) { clear(result[copy(result, with):]) }
	switch op {
	case BitNot:
		start(first)
		for index := int64(0); index < int64(len(result)); index += 8 {
			result.setWord(index, ^result.word(index))
		}
	case BitDiff1, BitAndOr:
		start(others[0])
		result.fold(BitOr, others[1:]...)
		if op == BitDiff1 {
			result.fold(BitDiff, first)
		} else {
			result.fold(BitAnd, first)
		}
	case BitOne:
		start(first)
		several, again := make(bitmap, pieceSize)[:len(result)], make(bitmap, pieceSize)[:len(result)]
		for _, source := range others {
			copy(again, result)
			again.fold(BitAnd, source)
			several.fold(BitOr, again)
			result.fold(BitOr, source)
		}
		result.fold(BitDiff, several)
	default:
		start(first)
		result.fold(op, others...)
	}
}

// fold combines b with each of some bitmaps that are no longer, by BitAnd, BitOr, BitXor or BitDiff.
func (b bitmap) fold(op BitOperator, others ...bitmap) {
	for _, other := range others {
		whole := len(other) - len(other)%blockSize
		op.foldBlocks(b[:whole], other[:whole])
		var tail, otherTail block
		copy(tail[:], b[whole:])
		copy(otherTail[:], other[whole:])
		op.foldBlocks(tail[:], otherTail[:])
		if end := whole + copy(b[whole:], tail[:]); op == BitAnd {
			clear(b[end:])
		}
	}
}

func (op BitOperator) foldBlocks(b, other bitmap) {
	if op == BitXor {
		subtle.XORBytes(b, b, other)
		return
	}
	// Flipping the bits that go in and come out makes the other two of AND.
	var flip, flipOther uint64
	if op != BitAnd {
		flipOther = ^flipOther
	}
	if op == BitOr {
		flip = ^flip
	}
	x, y := b.blocks(), other.blocks()[:len(b)/blockSize]
	for i := range x {
		and := func(at int) {
			binary.NativeEndian.PutUint64(x[i][at:], (x[i].word(at)^flip)&(y[i].word(at)^flipOther)^flip)
		}
		and(0)
		and(8)
		and(16)
		and(24)
	}
}

// BitOp makes a key hold the combination of strings, with no TTL, and returns
// its length, which is that of the longest. The others are padded with zeros.
// An empty result deletes the key.
func (db *DB) BitOp(op BitOperator, to string, keys ...string) (int, error) {
	ks := db.lock()
	defer db.unlock()
	if err := op.check(len(keys)); err != nil {
		return 0, err
	}
	items, length := make([]item, len(keys)), 0
	for i, key := range keys {
		it, err := ks.read(key, TypeString)
		if err != nil {
			return 0, err
		}
		items[i], length = it, max(length, len(textOf(it)))
	}
	old := ks.peek(to)
	if length == 0 {
		if old.Exists() {
			ks.delete(old, CauseDeleted)
		}
		return 0, nil
	}
	// The target keeps its bytes for now, since it may be a source.
	kept := textOf(old)
	result := ks.put(old, to, kept[:min(len(kept), length)], nil, never).Extend(length)
	sources := make([]bitmap, len(items))
	for i, it := range items {
		sources[i] = bitmapOf(textOf(it))
	}
	op.apply(result, sources, slices.Contains(items, old))
	ks.notify(ClassString, "set", to)
	return length, nil
}
