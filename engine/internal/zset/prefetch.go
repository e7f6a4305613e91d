package zset

import "github.com/sellby-dev/sellby/engine/internal/table"

// A Set smaller than this stays in the cache by itself.
const prefetchFrom = 16384

const cacheLine = 64

// Prefetch warms the cache for finding members and for inserting at scores, up
// to [table.PrefetchBatch] of each. As in package table, it walks many chains
// of loads one link at a time, so that their cache misses overlap.
func (s *Set) Prefetch(members []string, scores []float64) {
	if s.count < prefetchFrom {
		return
	}
	var (
		t      = s.large
		slots  [table.PrefetchBatch]table.Slot
		buffer [2 * table.PrefetchBatch]*node
	)
	leaves := buffer[:len(scores)]
	loaded := t.root.leavesFor(leaves, scores)
	for _, slot := range t.index.Prefetch(slots[:0], members) {
		leaves = append(leaves, t.homes[slot])
	}
	for _, leaf := range leaves {
		loaded += byte(leaf.count)
		if len(scores) > 0 {
			loaded += byte(leaf.slots[maxLeafEntries/2] + leaf.slots[maxLeafEntries-1])
		}
	}
	for _, leaf := range leaves {
		loaded += leaf.run.warm() + byte(int32(leaf.parent.position)+leaf.parent.totals[0]+leaf.parent.totals[leaf.position])
	}
	t.prefetchSink += loaded
}

// leavesFor finds the leaves for many scores, one level at a time. All leaves are equally deep.
func (n *node) leavesFor(nodes []*node, scores []float64) (loaded byte) {
	for i := range nodes {
		nodes[i] = n
	}
	for ; n.branch != nil; n = n.branch.nodes[0] {
		for _, at := range nodes {
			for i := 0; i < at.count; i += cacheLine / scoreSize {
				loaded += byte(at.branch.scores[i])
			}
		}
		for i, at := range nodes {
			nodes[i] = at.branch.nodes[at.branch.below(scores[i])]
		}
	}
	return loaded
}
