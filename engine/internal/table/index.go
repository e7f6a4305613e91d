package table

import (
	"hash/maphash"
	"math/bits"
	"slices"
)

// A shard splits at this size, so growing never rehashes more than a few
// thousand cells at once, however large the table is.
const maxShardCells = 4096

const (
	minShardCells = 8
	// Large shards grow by a fifth and not by doubling, so the index of a large table is always over half full.
	halfShardCells = maxShardCells * 5 / 8
)

// The seed differs between runs so that colliding keys cannot be chosen.
// Nothing visible depends on it: iteration follows slots.
var seed = maphash.MakeSeed()

func hashOf(key string) uint32 { return uint32(maphash.String(seed, key)) }

// A cell holds a key's hash above its slot plus one. Zero is an empty cell.
type cell uint64

func newCell(hash uint32, slot Slot) cell { return cell(hash)<<32 | cell(slot+1) }
func (c cell) hash() uint32               { return uint32(c >> 32) }
func (c cell) slot() Slot                 { return Slot(c) - 1 }

// A shard is a linearly probed array of the cells whose hashes share their top depth bits.
type shard struct {
	cells []cell
	count int
	depth uint8
}

// home returns where the search for a hash starts.
func (s *shard) home(hash uint32) int {
	return int(uint64(hash<<(s.depth&31)) * uint64(len(s.cells)) >> 32)
}

func (s *shard) after(i int) int {
	if i+1 == len(s.cells) {
		return 0
	}
	return i + 1
}

// distance returns how many steps lead from one position to another.
func (s *shard) distance(from, to int) int {
	if to < from {
		return to + len(s.cells) - from
	}
	return to - from
}

func (s *shard) add(c cell) {
	i := s.home(c.hash())
	for s.cells[i] != 0 {
		i = s.after(i)
	}
	s.cells[i] = c
	s.count++
}

// remove shifts later cells back over the hole, so no tombstones build up.
func (s *shard) remove(c cell) {
	cells, hole := s.cells, s.home(c.hash())
	for cells[hole] != c {
		hole = s.after(hole)
	}
	for i := s.after(hole); cells[i] != 0; i = s.after(i) {
		if s.distance(s.home(cells[i].hash()), i) >= s.distance(hole, i) {
			cells[hole], hole = cells[i], i
		}
	}
	cells[hole] = 0
	s.count--
}

// newCells returns at least size cells: all that the allocator sets aside for them, up to a full shard.
func newCells(size int) []cell {
	cells := slices.Grow([]cell(nil), min(size, maxShardCells))
	return cells[:min(cap(cells), maxShardCells)]
}

func (s *shard) resize(size int) {
	old := s.cells
	s.cells = newCells(size)
	s.fill(old)
}

// fill gives cells, of which some may be empty, to a shard that has been cleared.
func (s *shard) fill(cells []cell) {
	s.count = 0
	for _, c := range cells {
		if c != 0 {
			s.add(c)
		}
	}
}

// keep drops the cells that are not wanted, and shrinks to fit the rest.
func (s *shard) keep(wanted func(cell) bool) {
	var kept [maxShardCells]cell
	n := 0
	for _, c := range s.cells {
		kept[n] = c
		if c != 0 { // written so that the compiler needs no branch
			n++
		}
	}
	cells := slices.DeleteFunc(kept[:n], func(c cell) bool { return !wanted(c) })
	if size := max(minShardCells, 2*len(cells)); 2*size <= len(s.cells) {
		s.cells = newCells(size)
	} else {
		clear(s.cells)
	}
	s.fill(cells)
}

// An index maps hashes to slots by extendible hashing: the top depth bits of a
// hash choose its shard, and the next ones its place there.
type index struct {
	shards []*shard
	depth  uint8
}

func (x *index) position(hash uint32) int   { return int(uint64(hash) << (x.depth & 31) >> 32) }
func (x *index) shardOf(hash uint32) *shard { return x.shards[x.position(hash)] }

func (x *index) add(c cell) {
	if x.shards == nil {
		x.shards = []*shard{{cells: make([]cell, minShardCells)}}
	}
	s := x.shardOf(c.hash())
	if s.count*5 >= len(s.cells)*4 {
		size := len(s.cells)
		switch {
		case size < halfShardCells:
			s.resize(min(2*size, halfShardCells))
		case size < maxShardCells:
			s.resize(size + size/5)
		default:
			x.split(s, c.hash())
			s = x.shardOf(c.hash())
		}
	}
	s.add(c)
}

func (x *index) remove(c cell) {
	s := x.shardOf(c.hash())
	s.remove(c)
	if s.count*8 < len(s.cells) && len(s.cells) >= 4*minShardCells {
		s.resize(len(s.cells) / 4)
	}
}

// split moves half of a full shard, which hash belongs to, into a new one.
func (x *index) split(s *shard, hash uint32) {
	if s.depth == x.depth {
		doubled := make([]*shard, 2*len(x.shards))
		for i := range doubled {
			doubled[i] = x.shards[i/2]
		}
		x.shards = doubled
		x.depth++
	}
	span := 1 << (x.depth - s.depth)
	first := x.position(hash) &^ (span - 1)
	s.depth++
	upper := &shard{cells: newCells(halfShardCells), depth: s.depth}
	for i := span / 2; i < span; i++ {
		x.shards[first+i] = upper
	}

	old := s.cells
	s.cells, s.count = newCells(halfShardCells), 0
	for _, c := range old {
		if c != 0 {
			x.shardOf(c.hash()).add(c)
		}
	}
}

// reserve moves all cells at once to shards that have room for about n, so that those need not grow in small steps.
func (x *index) reserve(n int) {
	const fullPercent = 75 // a little below where a shard grows, since some get more than their share
	cells := n * 100 / fullPercent
	depth := uint8(bits.Len(uint(cells / maxShardCells)))
	grown := index{shards: make([]*shard, 1<<depth), depth: depth}
	for i := range grown.shards {
		grown.shards[i] = &shard{cells: newCells(max(cells>>depth, minShardCells)), depth: depth}
	}
	for _, s := range slices.Compact(x.shards) {
		for _, c := range s.cells {
			if c != 0 {
				grown.add(c)
			}
		}
	}
	*x = grown
}
