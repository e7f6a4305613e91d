package stream

import (
	"iter"

	"github.com/tidwall/btree"
)

// An Index keeps pointers in the order of their IDs. The zero Index is empty.
type Index[T any] struct {
	tree *btree.BTreeG[indexed[T]]
}

type indexed[T any] struct {
	id    ID
	value *T
}

func (a indexed[T]) before(b indexed[T]) bool { return a.id.Before(b.id) }

// Len returns the number of values.
func (x *Index[T]) Len() int {
	if x.tree == nil {
		return 0
	}
	return x.tree.Len()
}

// Get returns the value of an ID, or nil.
func (x *Index[T]) Get(id ID) *T {
	if x.tree == nil {
		return nil
	}
	found, _ := x.tree.Get(indexed[T]{id: id})
	return found.value
}

// From yields the values from an ID up. The index must not change meanwhile.
func (x *Index[T]) From(id ID) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		if x.tree != nil {
			x.tree.Ascend(indexed[T]{id: id}, func(i indexed[T]) bool { return yield(i.value) })
		}
	}
}

// Ceiling returns the first value from an ID up, or nil.
func (x *Index[T]) Ceiling(id ID) *T {
	for value := range x.From(id) {
		return value
	}
	return nil
}

// After returns the first value above an ID, or nil.
func (x *Index[T]) After(id ID) *T {
	if next, ok := id.Next(); ok {
		return x.Ceiling(next)
	}
	return nil
}

// Floor returns the first value from an ID down, or nil.
func (x *Index[T]) Floor(id ID) (value *T) {
	if x.tree != nil {
		x.tree.Descend(indexed[T]{id: id}, func(i indexed[T]) bool {
			value = i.value
			return false
		})
	}
	return value
}

// set is fastest for an ID above all the others, which is the usual case.
func (x *Index[T]) set(id ID, value *T) {
	if x.tree == nil {
		x.tree = btree.NewBTreeGOptions(indexed[T].before, btree.Options{NoLocks: true})
	}
	x.tree.Load(indexed[T]{id, value})
}

func (x *Index[T]) delete(id ID) {
	if x.tree != nil {
		x.tree.Delete(indexed[T]{id: id})
	}
}
