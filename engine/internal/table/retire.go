package table

// Taking a key out of the index is a cache miss, and most of the cost of
// reclaiming it. So when a whole page is due, its cells are left behind. The
// page is doomed: it takes no new items, and once empty its number is retired
// until a pass over the index has purged the cells that lead to it.

// retirement is the state of that purge.
type retirement struct {
	pages   []int32 // the retired ones, oldest first
	covered int     // how many of them the running pass will free, or 0 if none is running
	next    uint32  // the lowest hash that the pass has not reached
}

// A purge goes a few shards at a time, so that it keeps nobody waiting.
const shardsPerStep = 4

// retire follows the emptying of a doomed page. Memory alone is worth a purge only once little is left.
func (t *Table) retire(number int) {
	t.retired.pages = append(t.retired.pages, int32(number))
	t.purgeIf(len(t.retired.pages) >= 7*len(t.occupied))
}

// purgeIf takes a step of the running pass, or of a new one if it is worthwhile.
func (t *Table) purgeIf(worthwhile bool) {
	r := &t.retired
	if r.covered == 0 && worthwhile {
		r.covered = len(r.pages)
	}
	for i := 0; i < shardsPerStep && r.covered > 0; i++ {
		s := t.index.shardOf(r.next)
		s.keep(func(c cell) bool { return t.pages[c.slot().page()] != nil })
		r.next += uint32(uint64(1) << 32 >> s.depth)
		if r.next == 0 {
			t.vacant = append(t.vacant, r.pages[:r.covered]...)
			r.pages, r.covered = r.pages[r.covered:], 0
		}
	}
}
