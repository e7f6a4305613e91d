package lua

import (
	"errors"
	"fmt"
)

// ErrMemory stops a run that holds more than [VM.MemoryLimit].
var ErrMemory = errors.New("not enough memory")

// The sizes of things in bytes, as they are counted.
const (
	valueSize       = 16
	slotSize        = 40
	tableSize       = 64
	functionSize    = 48
	frameSize       = 48
	coroutineSize   = 144
	prototypeSize   = 160
	instructionSize = 64 // with its line, its origins and room to grow
)

// A mark tells which census has last counted an object.
type mark uint16

// An account follows the memory of a machine. Go cannot tell what of its heap is a script's, so the
// account adds up allocations until the limit may be passed. Then a census finds what is still held.
type account struct {
	held       int  // at most: the bytes of the latest census, and all that have been allocated since
	nextCensus int  // is due when more than this may be held
	allocated  int  // in this run
	isMeasured bool // in this run
	mark       mark // of the latest census
}

// Allocate accounts for memory that is about to be taken. It ends the run if that is too much.
func (vm *VM) Allocate(bytes int) {
	if vm.held+bytes > vm.nextCensus {
		vm.checkMemory(bytes)
	}
	vm.held += bytes
	vm.allocated += bytes
	if vm.allocated > arenaLimit {
		vm.arena = nil
	}
	vm.SpendBytes(bytes)
}

func (vm *VM) checkMemory(wanted int) {
	vm.MeasureMemory()
	if vm.held+wanted > vm.MemoryLimit {
		vm.stop(fmt.Errorf("%w: a script may use %d MB", ErrMemory, vm.MemoryLimit>>20))
	}
	// Without some slack, a script near the limit would do nothing but be measured.
	vm.nextCensus = max(vm.MemoryLimit, vm.held+wanted+vm.MemoryLimit/8)
}

// MemoryInUse returns the bytes that the running script holds, with its garbage since [VM.MeasureMemory].
func (vm *VM) MemoryInUse() int {
	if !vm.isMeasured {
		vm.MeasureMemory()
	}
	return vm.held
}

// MeasureMemory counts all that the running script can reach.
func (vm *VM) MeasureMemory() {
	vm.mark = max(1, vm.mark+1)
	c := census{mark: vm.mark, bytes: len(vm.text), strings: map[Value]struct{}{}}
	c.add(vm.Globals.Value())
	c.addThread(&vm.thread)
	for co := vm.running; co != nil; co = co.resumer {
		c.add(co.Value())
	}
	for len(c.pending) > 0 {
		v := c.pending[len(c.pending)-1]
		c.pending = c.pending[:len(c.pending)-1]
		c.addContents(v)
	}
	vm.steps -= c.values
	vm.held, vm.isMeasured = c.bytes, true
}

// A census adds up the sizes of objects. They may nest without limit, so it puts off those that are deep.
type census struct {
	mark                 mark
	bytes, values, depth int
	pending              []Value // that are marked, but whose contents are not counted yet
	strings              map[Value]struct{}
}

// isNew marks an object, and reports whether it was not yet.
func (c *census) isNew(m *mark) bool {
	isNew := *m != c.mark
	*m = c.mark
	return isNew
}

func (c *census) add(values ...Value) {
	c.values += len(values)
	for _, v := range values {
		var m *mark
		switch v.Kind() {
		case StringKind:
			c.addString(v)
		case boxKind:
			c.bytes += valueSize
			c.add(*v.box())
		case TableKind:
			m = &v.table().mark
		case FunctionKind:
			m = &v.Function().mark
		case ThreadKind:
			m = &v.Coroutine().mark
		}
		if m == nil || !c.isNew(m) {
			continue
		}
		if c.depth == maxNesting {
			c.pending = append(c.pending, v)
			continue
		}
		c.depth++
		c.addContents(v)
		c.depth--
	}
}

// addString counts a short string at each use, since remembering it would take more memory than it has.
func (c *census) addString(v Value) {
	const short = 64
	if v.length() > short {
		if _, counted := c.strings[v]; counted {
			return
		}
		c.strings[v] = struct{}{}
	}
	c.bytes += v.length()
}

func (c *census) addContents(v Value) {
	switch v.Kind() {
	case TableKind:
		t := v.table()
		c.bytes += t.size()
		c.add(t.array...)
		for _, s := range t.slots {
			c.add(s.key, s.value)
		}
		if t.Meta != nil {
			c.add(t.Meta.Value())
		}
	case FunctionKind:
		f := v.Function()
		c.bytes += functionSize + len(f.upvalues)*valueSize
		c.add(f.upvalues...)
		if f.prototype != nil && c.isNew(&f.chunk.mark) {
			c.bytes += f.chunk.size
		}
	case ThreadKind:
		co := v.Coroutine()
		c.bytes += coroutineSize + cap(co.parked)*valueSize
		c.add(co.body)
		c.add(co.parked...)
		c.addThread(&co.thread)
	}
}

// addThread also clears what calls that have ended left on the stack, so that Go does not keep it either.
func (c *census) addThread(t *thread) {
	c.bytes += cap(t.stack)*valueSize + cap(t.frames)*frameSize
	if t.stack == nil {
		return
	}
	end := t.top
	if len(t.frames) > 0 && !t.frame().function.IsNative() {
		end = max(end, t.frame().base+t.frame().function.registers)
	}
	c.add(t.stack[:end]...)
	clear(t.stack[end:])
	clear(t.frames[len(t.frames):cap(t.frames)])
}
