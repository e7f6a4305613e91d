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
	vm.Collect()
	if vm.held+wanted > vm.MemoryLimit {
		vm.stop(fmt.Errorf("%w: a script may use %d MB", ErrMemory, vm.MemoryLimit>>20))
	}
	// Without some slack, a script near the limit would do nothing but be measured.
	vm.nextCensus = max(vm.MemoryLimit, vm.held+wanted+vm.MemoryLimit/8)
}

// MemoryInUse returns the bytes that the running script holds, with its garbage since the latest census.
func (vm *VM) MemoryInUse() int {
	if !vm.isMeasured {
		vm.takeCensus()
	}
	return vm.held
}

// Collect counts all that the running script can reach, and takes the rest out of weak tables.
func (vm *VM) Collect() {
	c := vm.takeCensus()
	for _, t := range c.weak {
		c.sweep(t)
	}
}

func (vm *VM) takeCensus() *census {
	vm.mark = max(1, vm.mark+1)
	c := &census{mark: vm.mark, bytes: len(vm.text), strings: map[Value]struct{}{}}
	c.add(vm.Globals.Value())
	c.add(vm.Roots...)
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
	return c
}
