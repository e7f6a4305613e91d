package zset

import (
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/sellby-dev/sellby/engine/internal/table"
)

// A tree is a large Set. A member is stored once, in its leaf. It has a slot
// that it keeps while it moves between leaves: the index leads from the member
// to the slot, and the slot to the leaf, from which a rank is summed on the way
// up to the root, with no comparison.
type tree struct {
	root         *node
	index        table.Index
	homes        []*node // the leaf of each slot, or nil if it is vacant
	vacant       []table.Slot
	nodes        int     // beside the first leaf
	bytes        int     // of the members
	top          float64 // no score is higher
	prefetchSink byte    // keeps the compiler from dropping loads that only warm the cache
}

// newTree takes n entries in rank order, and so needs no search.
func newTree(entries iter.Seq[Entry], n int) *tree {
	t := &tree{root: new(node), homes: make([]*node, 0, n), top: math.Inf(-1)}
	leaf := t.root
	for e := range entries {
		if leaf.count == risingLeafEntries || leaf.count > 0 && len(leaf.run)+e.size() > maxLeafBytes {
			next := &node{run: run(nil).withRoom(min(len(leaf.run), maxLeafBytes))}
			t.attach(leaf, child{next, 0, Entry{strings.Clone(e.Member), e.Score}})
			leaf = next
		}
		slot := t.claimSlot(e.Member)
		t.top = e.Score
		leaf.run = leaf.run.insert(len(leaf.run), e)
		leaf.slots[leaf.count], t.homes[slot] = slot, leaf
		leaf.recount(+1)
	}
	return t
}

// warm returns a leaf, having started to load its records into the cache.
func (t *tree) warm(leaf *node) *node {
	t.prefetchSink += leaf.run.warm()
	return leaf
}

// leafFor returns the leaf in which an entry belongs.
func (t *tree) leafFor(e Entry) *node {
	leaf := t.root
	for leaf.branch != nil {
		leaf = leaf.branch.childFor(e)
	}
	return t.warm(leaf)
}

func (t *tree) find(member string) (Place, bool) {
	for slot := range t.index.Candidates(member) {
		leaf := t.warm(t.homes[slot])
		if at, score, ok := leaf.run.find(member); ok {
			return Place{score, leaf, at}, true
		}
	}
	return Place{}, false
}

func (t *tree) add(e Entry) { t.insert(e, t.claimSlot(e.Member)) }

func (t *tree) claimSlot(member string) table.Slot {
	slot := table.Slot(len(t.homes))
	if n := len(t.vacant); n > 0 {
		slot, t.vacant = t.vacant[n-1], t.vacant[:n-1]
	} else {
		t.homes = append(t.homes, nil)
	}
	t.index.Add(member, slot)
	t.bytes += len(member)
	return slot
}

func (t *tree) delete(p Place) {
	e, _ := p.leaf.run.entry(p.at)
	slot := p.leaf.slots[p.index]
	t.index.Remove(e.Member, slot)
	t.bytes -= len(e.Member)
	t.homes[slot], t.vacant = nil, append(t.vacant, slot)
	t.take(p)
}

func (t *tree) scan(cursor uint64, count int, visit func(Entry)) uint64 {
	for ; cursor < uint64(len(t.homes)); cursor++ {
		if leaf := t.homes[cursor]; leaf != nil {
			count--
			if count < 0 {
				return cursor
			}
			e, _ := leaf.run.entry(leaf.run.nth(slices.Index(leaf.slots[:], table.Slot(cursor))).at)
			visit(e)
		}
	}
	return 0
}

// insert puts an entry that has a slot into its leaf.
func (t *tree) insert(e Entry, slot table.Slot) {
	leaf := t.leafFor(e)
	s := spot{len(leaf.run), leaf.count}
	if e.Score > t.top { // as with times, which then need no search
		t.top = e.Score
	} else {
		s = leaf.run.spotFor(e)
	}
	leaf.run = leaf.run.insert(s.at, e)
	copy(leaf.slots[s.index+1:], leaf.slots[s.index:leaf.count])
	leaf.slots[s.index], t.homes[slot] = slot, leaf
	leaf.recount(+1)

	switch full := leaf.count == maxLeafEntries; {
	case full && s.index == leaf.count-1:
		t.split(leaf, risingLeafEntries)
	case full || len(leaf.run) > maxLeafBytes && leaf.count > 1:
		t.split(leaf, leaf.count/2)
	}
}

// take removes an entry from its leaf, and returns the slot that it had.
func (t *tree) take(p Place) table.Slot {
	leaf, slot := p.leaf, p.leaf.slots[p.index]
	leaf.run = leaf.run.delete(p.at)
	copy(leaf.slots[p.index:], leaf.slots[p.index+1:leaf.count])
	leaf.recount(-1)

	switch {
	case leaf == t.root:
	case leaf.count == 0:
		t.detach(leaf)
	case leaf.count <= maxLeafEntries/4 && leaf.parent.count > 1:
		i := max(leaf.position, 1)
		t.merge(leaf.parent.nodes[i-1], leaf.parent.nodes[i])
	}
	return slot
}

// split moves all but the first entries of a leaf to a new one.
func (t *tree) split(leaf *node, keep int) {
	right := &node{run: run(nil).withRoom(min(len(leaf.run), maxLeafBytes))}
	t.move(leaf, keep, right)
	first, _ := right.run.entry(0)
	t.attach(leaf, child{right, right.count, Entry{strings.Clone(first.Member), first.Score}})
}

// merge joins two neighbouring leaves, if that leaves room to spare.
func (t *tree) merge(left, right *node) {
	if left.count+right.count <= maxLeafEntries*3/4 && len(left.run)+len(right.run) <= maxLeafBytes*3/4 {
		t.move(right, 0, left)
		left.parent.totals[left.position] = int32(left.count)
		t.detach(right)
	}
}

// move takes all but the first entries of one leaf to the end of another.
func (t *tree) move(from *node, keep int, to *node) {
	cut, end := from.run.nth(keep).at, len(to.run)
	to.run = to.run.extended(len(from.run) - cut)
	copy(to.run[end:], from.run[cut:])
	for _, slot := range from.slots[keep:from.count] {
		to.slots[to.count], t.homes[slot] = slot, to
		to.count++
	}
	from.run, from.count = from.run[:cut].trimmed(), keep
}

// attach adds what was split off a node as its next sibling.
func (t *tree) attach(left *node, right child) {
	t.nodes++
	if left == t.root {
		t.root = &newBranch().node
		t.root.branch.insert(0, child{node: left})
	}
	parent := left.parent
	parent.totals[left.position] = int32(left.total())
	parent.insert(left.position+1, right)
	if parent.count == maxChildren {
		upper := newBranch()
		for upper.count < parent.count {
			upper.insert(0, parent.remove(parent.count-1))
		}
		t.attach(&parent.node, child{&upper.node, upper.total(), upper.floor(0)})
	}
}

// detach removes an empty node. Branches are not merged: the height stays
// within the logarithm of the number of insertions without that.
func (t *tree) detach(n *node) {
	t.nodes--
	n.parent.remove(n.position)
	if n.parent.count == 0 {
		t.detach(&n.parent.node)
	}
	for t.root.branch != nil && t.root.count == 1 {
		t.root = t.root.branch.nodes[0]
		t.root.parent = nil
	}
}
