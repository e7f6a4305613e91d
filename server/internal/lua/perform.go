package lua

// perform carries out an instruction in its general case. A metamethod can move the stack and the
// frames, so neither r nor fr is used after one may have run.
func (vm *VM) perform(fr *frame, in *instruction) {
	base, r := fr.base, vm.window(fr.base)
	var result Value
	switch in.op {
	case opBox:
		vm.Allocate(valueSize)
		b := &vm.arena.newValues(1)[0]
		*b = r[in.a]
		result = boxed(b)
	case opGetGlobal:
		result = vm.Index(vm.Globals.Value(), in.k)
	case opGetIndex:
		result = vm.Index(r[in.b], r[in.c])
	case opGetField:
		result = vm.Index(r[in.b], in.k)
	case opMethod:
		object := r[in.b]
		result = vm.Index(object, in.k)
		vm.stack[base+int(in.a)+1] = object
	case opNewTable:
		result = vm.NewTable(int(in.n), int(in.k.number())).Value()
	case opClosure:
		vm.makeClosure(fr, in)
		return
	case opArgTable:
		result = vm.argTable(vm.varargs(fr))
	case opAdd, opSubtract, opMultiply, opDivide, opModulo, opPower:
		result = vm.arithmetic(in.op, r[in.b], r[in.c])
	case opAddK, opSubtractK, opMultiplyK, opDivideK, opModuloK, opPowerK:
		result = vm.arithmetic(in.op-opAddK+opAdd, r[in.b], in.k)
	case opNegate:
		result = vm.arithmetic(opNegate, r[in.b], r[in.b])
	case opLength:
		result = vm.length(r[in.b])
	case opConcatenate:
		result = vm.concatenate(base+int(in.b), base+int(in.c))
	case opSetGlobal:
		vm.assign(vm.Globals.Value(), in.k, r[in.c])
		return
	case opSetIndex:
		vm.assign(r[in.a], r[in.b], r[in.c])
		return
	case opSetField:
		vm.assign(r[in.a], in.k, r[in.c])
		return
	case opVarargs:
		vm.deliver(base+int(in.a), in.c, vm.varargs(fr))
		return
	case opLoop, opForStep: // which come here only when a poll is due, and are then tried again
		vm.poll()
		fr.pc--
		return
	case opForInit:
		vm.initLoop(r[in.a:][:loopState])
		fr.pc = int(in.n)
		return
	case opIterate:
		vm.Spend(fr.pc - int(in.n))
		vm.jumpIf(vm.iterate(base+int(in.a), in.c), in)
		return
	default:
		vm.jumpIf(vm.compare(in, r[in.a], r[in.b]) == (in.c != 0), in)
		return
	}
	vm.stack[base+int(in.a)] = result
}

func (vm *VM) jumpIf(condition bool, in *instruction) {
	if condition {
		vm.frame().pc = int(in.n)
	}
}

func (vm *VM) compare(in *instruction, a, b Value) bool {
	switch in.op {
	case opEqual:
		return vm.equal(a, b)
	case opEqualK:
		return vm.equal(a, in.k)
	case opLess:
		return vm.Less(a, b)
	case opLessK:
		return vm.Less(a, in.k)
	case opGreaterK:
		return vm.Less(in.k, a)
	case opLessOrEqual:
		return vm.lessOrEqual(a, b)
	case opLessOrEqualK:
		return vm.lessOrEqual(a, in.k)
	}
	return vm.lessOrEqual(in.k, a)
}

func (vm *VM) makeClosure(fr *frame, in *instruction) {
	p, r := fr.function.inner[in.n], vm.window(fr.base)
	vm.Allocate(functionSize + len(p.captures)*valueSize)
	f := vm.arena.newFunction()
	f.prototype, f.upvalues = p, vm.arena.newValues(len(p.captures))
	r[in.a] = f.Value()
	for i, from := range p.captures {
		if from.isLocal {
			f.upvalues[i] = r[from.index]
		} else {
			f.upvalues[i] = fr.function.upvalues[from.index]
		}
	}
}

func (vm *VM) argTable(values []Value) Value {
	t := vm.NewTable(len(values), 1)
	copy(t.array, values)
	t.SetField("n", Int(len(values)))
	return t.Value()
}

// setList stores elements of a constructor after those that it has.
func (vm *VM) setList(t *Table, stored int, values []Value) {
	if size := stored + len(values); size > len(t.array) {
		vm.Allocate(size * valueSize)
		t.resize(vm.arena, size, len(t.slots))
	}
	copy(t.array[stored:], values)
}

// initLoop makes numbers of the index, the limit and the step, and takes the index one step back.
func (vm *VM) initLoop(state []Value) {
	for i, what := range [loopState]string{"initial value", "limit", "step"} {
		n, ok := vm.ToNumber(state[i])
		if !ok {
			vm.failHere("'for' " + what + " must be a number")
		}
		state[i] = Number(n)
	}
	state[0] = Number(state[0].number() - state[2].number())
}

// iterate gives the variables of a generic for loop their next values, and reports whether there are any.
func (vm *VM) iterate(state int, variables uint8) bool {
	r := vm.window(state)
	iterator, t, control := r[0], r[1].Table(), r[2]
	if t != nil && variables <= 2 && iterator == vm.Next {
		r[loopState], r[loopState+1] = vm.entryAfter(t, control)
	} else {
		copy(r[loopState:], r[:loopState])
		vm.top = state + 2*loopState
		vm.call(state+loopState, variables)
		r = vm.window(state)
	}
	r[2] = r[loopState]
	return !r[2].IsNil()
}
