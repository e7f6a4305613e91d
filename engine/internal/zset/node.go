package zset

import (
	"sort"

	"github.com/sellby-dev/sellby/engine/internal/table"
)

// A node splits when it reaches one of these.
const (
	maxLeafEntries = 24
	maxLeafBytes   = 4096
	maxChildren    = 32
)

// risingLeafEntries is how many a leaf keeps when the entries come in rank order,
// as times do: nothing would come to fill a half left behind.
const risingLeafEntries = maxLeafEntries * 7 / 8

// A node is a leaf, or the head of a branch.
type node struct {
	parent   *branch
	position int     // among its parent's children
	count    int     // of a leaf's entries, or a branch's children
	branch   *branch // nil in a leaf

	run   run
	slots [maxLeafEntries]table.Slot // of the run's records
}

// A branch keeps its children in columns, so that a rank or a search reads few cache lines.
type branch struct {
	node
	totals  [maxChildren]int32
	scores  [maxChildren]float64
	nodes   [maxChildren]*node
	members [maxChildren]string
}

// A child is one row of a branch's columns.
type child struct {
	*node
	total int   // of the entries below it
	floor Entry // parts it from the child before; it need not be in the Set any more
}

func newBranch() *branch {
	b := new(branch)
	b.branch = b
	return b
}

func (b *branch) floor(i int) Entry { return Entry{b.members[i], b.scores[i]} }
func (b *branch) child(i int) child { return child{b.nodes[i], int(b.totals[i]), b.floor(i)} }

func (b *branch) set(i int, c child) {
	b.nodes[i], b.totals[i], b.members[i], b.scores[i] = c.node, int32(c.total), c.floor.Member, c.floor.Score
	if c.node != nil {
		c.parent, c.position = b, i
	}
}

func (b *branch) insert(at int, c child) {
	for i := b.count; i > at; i-- {
		b.set(i, b.child(i-1))
	}
	b.set(at, c)
	b.count++
}

func (b *branch) remove(at int) child {
	c := b.child(at)
	for b.count--; at < b.count; at++ {
		b.set(at, b.child(at+1))
	}
	b.set(at, child{})
	return c
}

// sum returns the number of entries below the first n children.
func (b *branch) sum(n int) (sum int) {
	for _, total := range b.totals[:n] {
		sum += int(total)
	}
	return sum
}

// total returns the number of entries in or below a node.
func (n *node) total() int {
	if n.branch != nil {
		return n.branch.sum(n.count)
	}
	return n.count
}

// rank returns the number of entries before a node.
func (n *node) rank() (rank int) {
	for ; n.parent != nil; n = &n.parent.node {
		rank += n.parent.sum(n.position)
	}
	return rank
}

// recount notes that a leaf has gained or lost entries.
func (n *node) recount(change int) {
	for n.count += change; n.parent != nil; n = &n.parent.node {
		n.parent.totals[n.position] += int32(change)
	}
}

// leafFor returns the leaf in which, or at whose end, the entries that are before come to an end.
func (n *node) leafFor(before func(Entry) bool) *node {
	for b := n.branch; b != nil; b = n.branch {
		n = b.nodes[sort.Search(b.count-1, func(i int) bool { return !before(b.floor(i + 1)) })]
	}
	return n
}

// childFor is a step of leafFor(e.follows) that reads members only where scores are equal.
func (b *branch) childFor(e Entry) *node {
	low := b.below(e.Score)
	high := low
	for high+1 < b.count && b.scores[high+1] == e.Score {
		high++
	}
	return b.nodes[low+sort.Search(high-low, func(i int) bool { return b.members[low+i+1] >= e.Member })]
}

// below returns the position of the last child that may have a lower score.
// Counting beats a binary search here: there is no jump to mispredict.
func (b *branch) below(score float64) (position int) {
	for _, floor := range b.scores[1:b.count] {
		if floor < score {
			position++
		}
	}
	return position
}

// leafAt returns the leaf that holds a rank, and its index there.
func (n *node) leafAt(rank int) (leaf *node, index int) {
	for b := n.branch; b != nil; b = n.branch {
		i := 0
		for ; rank >= int(b.totals[i]); i++ {
			rank -= int(b.totals[i])
		}
		n = b.nodes[i]
	}
	return n, rank
}

// walkScores is [run.walkScores] over a node's entries.
func (n *node) walkScores(low, high float64, yield func(Entry) bool) bool {
	if n.branch == nil {
		return n.run.walkScores(low, high, yield)
	}
	for _, child := range n.branch.nodes[n.branch.below(low):n.count] {
		if !child.walkScores(low, high, yield) {
			return false
		}
	}
	return true
}

// walk yields a range of ranks, counted from the node's first, and reports whether yield wants more.
func (n *node) walk(from, to int, yield func(Entry) bool) bool {
	if n.branch == nil {
		return n.run.walk(from, to-from, yield)
	}
	for i := 0; i < n.count && to > 0; i++ {
		total := int(n.branch.totals[i])
		if from < total && !n.branch.nodes[i].walk(max(from, 0), to, yield) {
			return false
		}
		from, to = from-total, to-total
	}
	return true
}
