package stream

import (
	"cmp"
	"iter"
	"maps"
	"slices"
)

// GivenBack returns the IDs of the pending entries that have no owner, in the order in which they were given back.
func (g *Group) GivenBack() (ids []ID) {
	var unowned []*Delivery
	for d := range g.Pending.From(ID{}) {
		if d.Owner == nil {
			unowned = append(unowned, d)
		}
	}
	slices.SortFunc(unowned, func(a, b *Delivery) int { return cmp.Compare(a.turn, b.turn) })
	for _, d := range unowned {
		ids = append(ids, d.ID)
	}
	return ids
}

// ProducerNames returns those of the producers, sorted.
func (r *Receipts) ProducerNames() []string { return slices.Sorted(maps.Keys(r.producers)) }

// Of yields a producer's messages with their entries, oldest first.
func (r *Receipts) Of(producerName string) iter.Seq2[string, ID] {
	return func(yield func(string, ID) bool) {
		for _, kept := range r.producers[producerName].queue {
			if !yield(kept.message, kept.entry) {
				return
			}
		}
	}
}
