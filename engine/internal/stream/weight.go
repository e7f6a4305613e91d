package stream

import (
	"math/bits"

	"github.com/sellby-dev/sellby/engine/number"
)

// NodeLimits say when a node is full: at so many entries, or bytes. Zero is no limit.
//
// An approximate trim removes whole nodes, so users can see where nodes end.
// To end them where Redis does, a node is weighed as the listpack that Redis would make of it.
type NodeLimits struct{ Entries, Bytes int }

// The size of a node under Redis's default limits, by which buffers are chosen.
const usualNodeEntries, usualNodeBytes = 100, 4096

func (n *node) hasRoom(fields []Field, limits NodeLimits) bool {
	weight := n.weight
	for _, f := range fields {
		weight += len(f.Name) + len(f.Value)
	}
	return (limits.Entries == 0 || n.added < limits.Entries) && (limits.Bytes == 0 || weight < limits.Bytes)
}

func emptyWeight(fields []Field) int {
	const frame, counters = 7, 3
	weight := frame + counters*intWeight(0) + intWeight(int64(len(fields)))
	for _, f := range fields {
		weight += textWeight(f.Name)
	}
	return weight
}

func (n *node) entryWeight(id ID, fields []Field, sameNames bool) int {
	weight := intWeight(0) + intWeight(int64(id.Millis-n.first.Millis)) + intWeight(int64(id.Seq-n.first.Seq))
	elements := 3 + len(fields)
	for _, f := range fields {
		weight += textWeight(f.Value)
		if !sameNames {
			weight += textWeight(f.Name)
		}
	}
	if !sameNames {
		weight += intWeight(int64(len(fields)))
		elements += 1 + len(fields)
	}
	return weight + intWeight(int64(elements))
}

func intWeight(n int64) int {
	switch width := bits.Len64(uint64(max(n, ^n))) + 1; {
	case 0 <= n && n < 128:
		return 2
	case width <= 13:
		return 3
	case width <= 32:
		return 2 + (width+7)/8
	}
	return 10
}

func textWeight(s string) int {
	if n, ok := number.ParseInt(s); ok {
		return intWeight(n)
	}
	size := len(s) + 5
	switch {
	case len(s) < 64:
		size = len(s) + 1
	case len(s) < 4096:
		size = len(s) + 2
	}
	return size + (bits.Len(uint(size))+6)/7 // the size follows again, seven bits to a byte
}
