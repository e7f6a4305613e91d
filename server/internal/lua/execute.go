package lua

import "math"

// execute runs Lua functions until only floor frames are left, or the coroutine yields.
func (vm *VM) execute(floor int) {
	for {
		fr := vm.frame()
		in := vm.runPlain(fr)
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

// runPlain runs instructions for as long as they are plain cases, which cannot fail, allocate or call.
// It returns the first that is not. Calling nothing lets Go keep this loop's state in the processor's registers.
func (vm *VM) runPlain(fr *frame) *instruction {
	code, pc, r := fr.function.code, fr.pc, vm.window(fr.base)
	for {
		in := &code[pc]
		pc++
		var holds bool // the condition of a jump
		switch in.op {
		case opMove:
			r[in.a] = r[in.b]
			continue
		case opConstant:
			r[in.a] = in.k
			continue
		case opGetBox:
			r[in.a] = r[in.b].box().content
			continue
		case opSetBox:
			r[in.a].box().content = r[in.b]
			continue
		case opGetUpvalue:
			r[in.a] = fr.function.upvalues[in.n]
			continue
		case opGetSharedBox:
			r[in.a] = fr.function.upvalues[in.n].box().content
			continue
		case opSetSharedBox:
			fr.function.upvalues[in.n].box().content = r[in.b]
			continue
		case opGetGlobal:
			if v := vm.Globals.identical(in.k); v != nil {
				r[in.a] = *v
				continue
			}
			goto general
		case opGetField:
			if object := r[in.b]; object.isTable() {
				if v := object.table().identical(in.k); v != nil {
					r[in.a] = *v
					continue
				}
			}
			goto general
		case opSetField:
			if object := r[in.a]; object.isTable() && !object.table().ReadOnly {
				if v := object.table().identical(in.k); v != nil {
					*v = r[in.c]
					continue
				}
			}
			goto general
		case opGetIndex:
			if object := r[in.b]; object.isTable() {
				if v := object.table().element(r[in.c]); v != nil && (object.table().Meta == nil || !v.IsNil()) {
					r[in.a] = *v
					continue
				}
			}
			goto general
		case opSetIndex:
			if object := r[in.a]; object.isTable() && !object.table().ReadOnly {
				if v := object.table().element(r[in.b]); v != nil && (object.table().Meta == nil || !v.IsNil()) {
					*v = r[in.c]
					continue
				}
			}
			goto general
		case opAdd:
			if x, y := &r[in.b], &r[in.c]; x.isNumber() && y.isNumber() {
				r[in.a] = Number(x.number() + y.number())
				continue
			}
			goto general
		case opSubtract:
			if x, y := &r[in.b], &r[in.c]; x.isNumber() && y.isNumber() {
				r[in.a] = Number(x.number() - y.number())
				continue
			}
			goto general
		case opMultiply:
			if x, y := &r[in.b], &r[in.c]; x.isNumber() && y.isNumber() {
				r[in.a] = Number(x.number() * y.number())
				continue
			}
			goto general
		case opDivide:
			if x, y := &r[in.b], &r[in.c]; x.isNumber() && y.isNumber() {
				r[in.a] = Number(x.number() / y.number())
				continue
			}
			goto general
		case opModulo:
			if x, y := &r[in.b], &r[in.c]; x.isNumber() && y.isNumber() {
				r[in.a] = Number(modulo(x.number(), y.number()))
				continue
			}
			goto general
		case opAddK:
			if x := &r[in.b]; x.isNumber() {
				r[in.a] = Number(x.number() + in.k.number())
				continue
			}
			goto general
		case opSubtractK:
			if x := &r[in.b]; x.isNumber() {
				r[in.a] = Number(x.number() - in.k.number())
				continue
			}
			goto general
		case opMultiplyK:
			if x := &r[in.b]; x.isNumber() {
				r[in.a] = Number(x.number() * in.k.number())
				continue
			}
			goto general
		case opDivideK:
			if x := &r[in.b]; x.isNumber() {
				r[in.a] = Number(x.number() / in.k.number())
				continue
			}
			goto general
		case opModuloK:
			if x := &r[in.b]; x.isNumber() {
				r[in.a] = Number(modulo(x.number(), in.k.number()))
				continue
			}
			goto general
		case opNot:
			r[in.a] = Bool(!r[in.b].IsTrue())
			continue
		case opTest:
			holds = r[in.a].IsTrue()
		case opEqual, opEqualK:
			x, y := r[in.a], in.k
			if in.op == opEqual {
				y = r[in.b]
			}
			if x.isNumber() && y.isNumber() {
				holds = x.number() == y.number()
			} else if x.bits != y.bits || x.pointer == y.pointer {
				holds = x == y
			} else {
				goto general
			}
		case opLess:
			if !r[in.a].isNumber() || !r[in.b].isNumber() {
				goto general
			}
			holds = r[in.a].number() < r[in.b].number()
		case opLessOrEqual:
			if !r[in.a].isNumber() || !r[in.b].isNumber() {
				goto general
			}
			holds = r[in.a].number() <= r[in.b].number()
		case opLessK:
			if !r[in.a].isNumber() {
				goto general
			}
			holds = r[in.a].number() < in.k.number()
		case opLessOrEqualK:
			if !r[in.a].isNumber() {
				goto general
			}
			holds = r[in.a].number() <= in.k.number()
		case opGreaterK:
			if !r[in.a].isNumber() {
				goto general
			}
			holds = r[in.a].number() > in.k.number()
		case opGreaterOrEqualK:
			if !r[in.a].isNumber() {
				goto general
			}
			holds = r[in.a].number() >= in.k.number()
		case opJump:
			pc = int(in.n)
			continue
		case opLoop:
			if vm.steps < 0 {
				goto general
			}
			vm.steps -= pc - int(in.n)
			pc = int(in.n)
			continue
		case opForStep:
			if vm.steps < 0 {
				goto general
			}
			limit, step := r[in.a+1].number(), r[in.a+2].number()
			index := r[in.a].number() + step
			if step > 0 && index <= limit || !(step > 0) && index >= limit {
				r[in.a].bits, r[in.a+loopState] = math.Float64bits(index), Number(index)
				vm.steps -= pc - int(in.n)
				pc = int(in.n)
			}
			continue
		default:
			goto general
		}
		if holds == (in.c != 0) {
			pc = int(in.n)
		}
	}
general:
	fr.pc = pc
	return &code[pc-1]
}
