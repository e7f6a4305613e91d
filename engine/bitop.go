package engine

import "unsafe"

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

// word combines the sources' words at an index.
func (op BitOperator) word(sources []bitmap, index int64) uint64 {
	first := sources[0].word(index)
	all, odd := first, first
	var others, several uint64
	for _, source := range sources[1:] {
		word := source.word(index)
		several |= (first | others) & word
		all, odd, others = all&word, odd^word, others|word
	}
	switch op {
	case BitAnd:
		return all
	case BitOr:
		return first | others
	case BitXor:
		return odd
	case BitNot:
		return ^first
	case BitDiff:
		return first &^ others
	case BitDiff1:
		return others &^ first
	case BitAndOr:
		return first & others
	}
	return (first | others) &^ several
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
	sources, length := make([]bitmap, len(keys)), 0
	for i, key := range keys {
		text, err := ks.text(key)
		if err != nil {
			return 0, err
		}
		sources[i], length = bitmapOf(text), max(length, len(text))
	}
	result := make(bitmap, length)
	for index := int64(0); index < int64(length); index += 8 {
		result.setWord(index, op.word(sources, index))
	}
	if old := ks.peek(to); length > 0 {
		ks.put(old, to, unsafe.String(&result[0], length), nil, never)
		ks.notify(ClassString, "set", to)
	} else if old.Exists() {
		ks.delete(old, CauseDeleted)
	}
	return length, nil
}
