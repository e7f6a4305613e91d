package zset

import (
	"sort"

	"github.com/sellby-dev/sellby/engine/internal/table"
)

// A node splits when it reaches one of these.
const (
	maxLeafEntries = 32
	maxLeafBytes   = 4096
	maxChildren    = 32
)

// A node is a branch, which has children, or a leaf, which has entries.
type node struct {
	parent   *node
	children []child

	run   run
	count int
	slots [maxLeafEntries]table.Slot // of the run's records
}

type child struct {
	*node
	total int   // of the entries below it
	floor Entry // parts it from the child before; it need not be in the Set any more
}

func branch(children []child) *node {
	n := &node{children: children}
	for _, c := range children {
		c.parent = n
	}
	return n
}

func sum(children []child) (total int) {
	for i := range children {
		total += children[i].total
	}
	return total
}

// position returns where a node is among its parent's children.
func (n *node) position() (i int) {
	for siblings := n.parent.children; siblings[i].node != n; {
		i++
	}
	return i
}

// rank returns the number of entries before a node.
func (n *node) rank() (rank int) {
	for ; n.parent != nil; n = n.parent {
		for i, siblings := 0, n.parent.children; siblings[i].node != n; i++ {
			rank += siblings[i].total
		}
	}
	return rank
}

// recount notes that a leaf has gained or lost entries.
func (n *node) recount(change int) {
	for n.count += change; n.parent != nil; n = n.parent {
		n.parent.children[n.position()].total += change
	}
}

// leafFor returns the leaf in which, or at whose end, the entries that are before come to an end.
func (n *node) leafFor(before func(Entry) bool) *node {
	for n.children != nil {
		rest := n.children[1:]
		n = n.children[sort.Search(len(rest), func(i int) bool { return !before(rest[i].floor) })].node
	}
	return n
}

// place returns where a rank is, without its score.
func (n *node) place(rank int) Place {
	for n.children != nil {
		i := 0
		for ; rank >= n.children[i].total; i++ {
			rank -= n.children[i].total
		}
		n = n.children[i].node
	}
	return Place{leaf: n, spot: n.run.nth(rank)}
}

// walk yields a range of ranks, counted from the node's first, and reports whether yield wants more.
func (n *node) walk(from, to int, yield func(Entry) bool) bool {
	if n.children == nil {
		return n.run.walk(from, to-from, yield)
	}
	for i := 0; i < len(n.children) && to > 0; i++ {
		c := &n.children[i]
		if from < c.total && !c.walk(max(from, 0), to, yield) {
			return false
		}
		from, to = from-c.total, to-c.total
	}
	return true
}
