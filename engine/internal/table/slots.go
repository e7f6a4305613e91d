package table

import "iter"

// An Index is a table's index alone, for an owner that keeps the keys and
// numbers the slots itself. The zero Index is empty.
type Index struct {
	cells  index
	loaded byte
}

// Add notes the slot of a key.
func (x *Index) Add(key string, slot Slot) { x.cells.add(newCell(hashOf(key), slot)) }

// Remove undoes Add.
func (x *Index) Remove(key string, slot Slot) { x.cells.remove(newCell(hashOf(key), slot)) }

// Candidates yields the key's slot, if it has one, and now and then that of another key.
func (x *Index) Candidates(key string) iter.Seq[Slot] {
	return func(yield func(Slot) bool) {
		if x.cells.shards == nil {
			return
		}
		hash := hashOf(key)
		s := x.cells.shardOf(hash)
		for i := s.home(hash); s.cells[i] != 0; i = s.after(i) {
			if s.cells[i].hash() == hash && !yield(s.cells[i].slot()) {
				return
			}
		}
	}
}

// Prefetch warms the cache for up to [PrefetchBatch] keys, and appends their likely slots to dst.
func (x *Index) Prefetch(dst []Slot, keys []string) []Slot {
	if x.cells.shards == nil {
		return dst
	}
	var hashes [PrefetchBatch]uint32
	for i, key := range keys {
		hashes[i] = hashOf(key)
	}
	x.loaded += x.cells.warm(hashes[:len(keys)])
	for _, hash := range hashes[:len(keys)] {
		if slot, ok := x.cells.likelySlot(hash); ok {
			dst = append(dst, slot)
		}
	}
	return dst
}
