package engine

import (
	"bytes"
	"crypto/subtle"
	"slices"

	"github.com/segmentio/asm/mem"

	"github.com/sellby-dev/sellby/engine/internal/keyspace"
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
func (op BitOperator) String() string { return nameOf(bitOperatorNames, op) }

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
	var spare bitmap
	if inPlace || op == BitOne {
		spare = make(bitmap, 3*min(len(result), pieceSize))
	}
	pieces := make([]bitmap, len(sources))
	for from := 0; from < len(result); from += pieceSize {
		to := min(from+pieceSize, len(result))
		for i, source := range sources {
			pieces[i] = source[min(from, len(source)):min(to, len(source))]
		}
		if size := to - from; inPlace {
			op.combine(spare[:size], pieces, spare[size:])
			copy(result[from:to], spare)
		} else {
			op.combine(result[from:to], pieces, spare)
		}
	}
}

var allZeros, allOnes = make([]byte, pieceSize), bytes.Repeat([]byte{0xff}, pieceSize)

// combine is apply for one piece. BitOne needs a spare bitmap of twice the size.
func (op BitOperator) combine(result bitmap, sources []bitmap, spare bitmap) {
	first, others := sources[0], sources[1:]
	switch op {
	case BitAnd:
		result.fold(bitmap.and, sources)
	case BitOr:
		result.fold(bitmap.or, sources)
	case BitXor:
		result.fold(bitmap.xor, sources)
	case BitNot:
		subtle.XORBytes(result, first, allOnes)
	case BitDiff:
		result.fold(bitmap.or, others)
		result.and(first)
		result.xor(first)
	case BitDiff1:
		result.fold(bitmap.or, sources)
		result.xor(first)
	case BitAndOr:
		result.fold(bitmap.or, others)
		result.and(first)
	case BitOne:
		several, again := spare[:len(result)], spare[len(result):][:len(result)]
		clear(several)
		result.fold(func(seen, source bitmap) {
			copy(again, seen)
			again.and(source)
			several.or(again)
			seen.or(source)
		}, sources)
		result.xor(several)
	}
}

// fold makes b the first source, and combines it with each of the others. None is longer than b.
func (b bitmap) fold(combine func(b, other bitmap), sources []bitmap) {
	clear(b[copy(b, sources[0]):])
	for _, other := range sources[1:] {
		combine(b, other)
	}
}

func (b bitmap) and(other bitmap) { clear(b[mem.Mask(b, other):]) }
func (b bitmap) or(other bitmap)  { mem.Blend(b, other) }
func (b bitmap) xor(other bitmap) { subtle.XORBytes(b, b, other) }

// BitOp makes a key hold the combination of strings, with no TTL, and returns
// its length, which is that of the longest. The others are padded with zeros.
// An empty result deletes the key.
func (db *DB) BitOp(op BitOperator, to string, keys ...string) (int, error) {
	ks := db.lock()
	defer db.unlock()
	if db.outOfMemory() {
		return 0, ErrOutOfMemory
	}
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
	old := ks.Peek(to)
	if length == 0 {
		if old.Exists() {
			ks.Delete(old, keyspace.CauseDeleted)
		}
		return 0, nil
	}
	// The target keeps its bytes for now, since it may be a source.
	kept := textOf(old)
	result := ks.Put(old, to, kept[:min(len(kept), length)], nil, never).Extend(length)
	sources := make([]bitmap, len(items))
	for i, it := range items {
		sources[i] = bitmapOf(textOf(it))
	}
	op.apply(result, sources, slices.Contains(items, old))
	ks.Notify(keyspace.ClassString, "set", to)
	return length, nil
}
