package table

import "github.com/sellby-dev/sellby/engine/view"

// A lookup in a large table spends its time on a chain of cache misses. Go has
// no prefetch instruction, but plain loads that do not depend on each other
// overlap just as well, so these functions walk many chains one link at a time.

// PrefetchBatch is the most keys that one call of Prefetch looks at.
const PrefetchBatch = 64

// A table smaller than this stays in the cache by itself.
const prefetchFrom = 2048

// Hints are the slots in which Prefetch found its keys, in order. They are checked
// before use, so stale ones, or those of another table, only cost a comparison.
type Hints struct {
	slots       [PrefetchBatch]Slot
	next, count int
}

// FindHinted is Find that needs no hashing if the key is the next of those prefetched.
func (t *Table) FindHinted(key string, h *Hints) Item {
	if h.next < h.count {
		if slot := h.slots[h.next]; slot.page() < len(t.pages) {
			if it := t.At(slot); it.holds(key) {
				h.next++
				return it
			}
		}
	}
	return t.Find(key)
}

// Prefetch warms the cache for finding keys, and renews the hints. It appends the objects that it met to dst.
func (t *Table) Prefetch(dst []Object, keys []string, h *Hints) []Object {
	h.next, h.count = 0, 0
	if t.count < prefetchFrom {
		return dst
	}
	keys = keys[:min(len(keys), PrefetchBatch)]
	var (
		hashes [PrefetchBatch]uint32
		items  [PrefetchBatch]Item
		loaded byte
	)
	for i, key := range keys {
		hashes[i] = hashOf(key)
	}
	t.prefetchSink += t.index.warm(hashes[:len(keys)])

	n := 0
	for _, hash := range hashes[:len(keys)] {
		if slot, ok := t.index.likelySlot(hash); ok && t.At(slot).Exists() {
			items[n], h.slots[n] = t.At(slot), slot
			n++
		}
	}
	h.count = n
	for _, it := range items[:n] {
		loaded += it.Kind() + byte(it.Due()) + byte(it.Rank())
		if it.page.meta != nil {
			loaded += byte(it.Meta().Touched)
		}
	}
	for _, it := range items[:n] {
		if e := it.entry(); !e.isSpilled() && e.size() > 0 {
			loaded += warmBytes(it.page.arena[e.at():][:e.size()])
		}
		if object := it.Object(); object != nil {
			dst = append(dst, object)
		}
	}
	t.prefetchSink += loaded
	return dst
}

func warmBytes(bytes []byte) byte {
	const cacheLine = 64
	loaded := bytes[len(bytes)-1]
	for at := 0; at < len(bytes); at += cacheLine {
		loaded += bytes[at]
	}
	return loaded
}

// warmCells warms the index for deleting some of a page's items.
func (t *Table) warmCells(p *page, offsets []uint8) {
	if t.count < prefetchFrom || len(offsets) < 2 {
		return
	}
	var hashes [pageSlots]uint32
	for i, offset := range offsets {
		hashes[i] = hashOf(view.String(p.key(offset)))
	}
	t.prefetchSink += t.index.warm(hashes[:len(offsets)])
}

func (x *index) warm(hashes []uint32) byte {
	var loaded cell
	for _, hash := range hashes {
		s := x.shardOf(hash)
		loaded += s.cells[s.home(hash)]
	}
	return byte(loaded)
}

// likelySlot returns the first slot that has a hash.
func (x *index) likelySlot(hash uint32) (Slot, bool) {
	s := x.shardOf(hash)
	for i := s.home(hash); s.cells[i] != 0; i = s.after(i) {
		if s.cells[i].hash() == hash {
			return s.cells[i].slot(), true
		}
	}
	return 0, false
}
