package lua

import (
	"math/bits"
	"slices"
	"sync"
)

// arenaLimit is the number of bytes that a run may allocate before it does without the arena.
const arenaLimit = 16 << 20

// spareArenas are empty, and the collector frees those that are not used.
var spareArenas = sync.Pool{New: func() any { return new(arena) }}

// An arena supplies the tables and closures of one run after another, so that Go has no garbage to collect.
// That makes a script that builds tables two to four times as fast.
//
// Its objects are allocated one by one. A run that outgrows it only has to drop it, and Go frees those that are dead.
// The methods of a nil arena allocate from the heap.
type arena struct {
	tables    pool[Table]
	functions pool[Function]
	values    pool[Value]
	slots     pool[slot]
}

// UseArena makes the next run faster. Nothing may keep a table or a function that it makes, since their memory is used again.
func (vm *VM) UseArena() { vm.arena = spareArenas.Get().(*arena) }

// recycleArena keeps the arena for another run, unless runs of different shapes have made it too large.
func (vm *VM) recycleArena() {
	a := vm.arena
	if a == nil {
		return
	}
	vm.arena = nil
	size := a.tables.recycle()*tableSize + a.functions.recycle()*functionSize + a.values.recycle()*valueSize + a.slots.recycle()*slotSize
	if size <= 2*arenaLimit {
		spareArenas.Put(a)
	}
}

func (a *arena) newTable() *Table {
	if a == nil {
		return new(Table)
	}
	return &a.tables.take(1)[0]
}

func (a *arena) newFunction() *Function {
	if a == nil {
		return new(Function)
	}
	return &a.functions.take(1)[0]
}

func (a *arena) newValues(n int) []Value {
	if a == nil || n == 0 {
		return make([]Value, n)
	}
	return a.values.take(n)
}

func (a *arena) newSlots(n int) []slot {
	if a == nil || n == 0 {
		return make([]slot, n)
	}
	return a.slots.take(n)
}

// A pool hands out slices, and takes them all back at once.
type pool[T any] struct {
	classes []sizeClass[T] // by the power of two that is the length of their slices
	size    int            // of all slices, in elements
}

type sizeClass[T any] struct {
	slices [][]T
	taken  int // which are the first
}

// take returns n zero elements, and perhaps room for more.
func (p *pool[T]) take(n int) []T {
	power := bits.Len(uint(n - 1))
	for power >= len(p.classes) {
		p.classes = append(p.classes, sizeClass[T]{})
	}
	class := &p.classes[power]
	if class.taken == len(class.slices) {
		class.slices = append(class.slices, make([]T, 1<<power))
		p.size += 1 << power
	}
	class.taken++
	return class.slices[class.taken-1][:n]
}

// recycle takes back and clears the slices. It returns the size of the pool.
func (p *pool[T]) recycle() int {
	for i := range p.classes {
		class := &p.classes[i]
		for _, s := range class.slices[:class.taken] {
			clear(s)
		}
		class.taken = 0
	}
	return p.size
}

// HasState reports whether f may have somewhere among its upvalues to keep a value from one call to the next.
func (f *Function) HasState() bool {
	const mostExamined = 200
	reached := []*Function{f}
	for i := 0; i < len(reached); i++ {
		for _, v := range reached[i].upvalues {
			switch kind := v.Kind(); {
			case kind == boxKind, kind == ThreadKind, kind == TableKind && !v.table().ReadOnly, len(reached) > mostExamined:
				return true
			case kind == FunctionKind && !slices.Contains(reached, v.Function()):
				reached = append(reached, v.Function())
			}
		}
	}
	return false
}
