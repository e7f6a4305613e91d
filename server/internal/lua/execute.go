package lua

// execute runs Lua functions until only floor frames are left, or a function of Go interrupts it.
func (vm *VM) execute(floor int) {
	for {
		in := vm.runPlain(floor)
		fr := vm.frame()
		first := fr.base + int(in.a)
		switch in.op {
		case opCall:
			vm.endList(first+1, in.b)
			if vm.enter(first, in.c) {
				return
			}
		case opTailCall:
			vm.endList(first+1, in.b)
			if vm.tailCall(first) {
				return
			}
		case opReturn:
			vm.endList(first, in.b)
			vm.leave(first, vm.top-first)
			if len(vm.frames) == floor {
				return
			}
		case opSetList:
			vm.endList(first+1, in.b)
			vm.setList(vm.stack[first].table(), int(in.n), vm.stack[first+1:vm.top])
		default:
			vm.top = fr.base + fr.function.registers
			vm.perform(fr, in)
		}
	}
}

// endList sets the top after a list of values. For many, the instruction before has done that.
func (vm *VM) endList(first int, count uint8) {
	if count != many {
		vm.top = first + int(count)
	}
}
