package lua

// runPlain runs instructions for as long as they are plain cases, which cannot fail, allocate or call.
// It returns the first that is not. Calling nothing lets Go keep this loop's state in the processor's registers,
// which is also why the cases repeat themselves. Each either goes on, or leaves the instruction untouched for [VM.execute].
func (vm *VM) runPlain(floor int) *instruction {
newFrame:
	fr := vm.frame()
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
			r[in.a] = *r[in.b].box()
			continue
		case opSetBox:
			*r[in.a].box() = r[in.b]
			continue
		case opGetUpvalue:
			r[in.a] = fr.function.upvalues[in.n]
			continue
		case opGetSharedBox:
			r[in.a] = *fr.function.upvalues[in.n].box()
			continue
		case opSetSharedBox:
			*fr.function.upvalues[in.n].box() = r[in.b]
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
		case opMethod:
			if object := r[in.b]; object.isString() {
				if v := vm.stringMethods.identical(in.k); v != nil {
					r[in.a], r[in.a+1] = *v, object
					continue
				}
			}
			goto general
		case opSetField:
			if object := r[in.a]; object.isTable() && !object.table().ReadOnly {
				if v := object.table().identical(in.k); v != nil {
					*v = r[in.c]
					continue
				} else if s := object.table().unusedHome(in.k); s != nil {
					s.key, s.value = in.k, r[in.c]
					continue
				}
			}
			goto general
		case opGetIndex:
			if object := r[in.b]; object.isTable() {
				v := object.table().element(r[in.c])
				if v == nil {
					v = object.table().identical(r[in.c])
				}
				if v != nil && (object.table().Meta == nil || !v.IsNil()) {
					r[in.a] = *v
					continue
				}
			}
			goto general
		case opSetIndex:
			if object := r[in.a]; object.isTable() && !object.table().ReadOnly {
				v := object.table().element(r[in.b])
				if v == nil {
					v = object.table().identical(r[in.b])
				}
				if v != nil && (object.table().Meta == nil || !v.IsNil()) {
					*v = r[in.c]
					continue
				}
			}
			goto general
		case opAdd:
			if x, y := &r[in.b], &r[in.c]; x.isNumber() && y.isNumber() {
				r[in.a].setNumber(x.load() + y.load())
				continue
			}
			goto general
		case opSubtract:
			if x, y := &r[in.b], &r[in.c]; x.isNumber() && y.isNumber() {
				r[in.a].setNumber(x.load() - y.load())
				continue
			}
			goto general
		case opMultiply:
			if x, y := &r[in.b], &r[in.c]; x.isNumber() && y.isNumber() {
				r[in.a].setNumber(x.load() * y.load())
				continue
			}
			goto general
		case opDivide:
			if x, y := &r[in.b], &r[in.c]; x.isNumber() && y.isNumber() {
				r[in.a].setNumber(x.load() / y.load())
				continue
			}
			goto general
		case opModulo:
			if x, y := &r[in.b], &r[in.c]; x.isNumber() && y.isNumber() && isPlainModulo(x.load(), y.load()) {
				r[in.a].setNumber(plainModulo(x.load(), y.load()))
				continue
			}
			goto general
		case opAddK:
			if x := &r[in.b]; x.isNumber() {
				r[in.a].setNumber(x.load() + in.k.load())
				continue
			}
			goto general
		case opSubtractK:
			if x := &r[in.b]; x.isNumber() {
				r[in.a].setNumber(x.load() - in.k.load())
				continue
			}
			goto general
		case opMultiplyK:
			if x := &r[in.b]; x.isNumber() {
				r[in.a].setNumber(x.load() * in.k.load())
				continue
			}
			goto general
		case opDivideK:
			if x := &r[in.b]; x.isNumber() {
				r[in.a].setNumber(x.load() / in.k.load())
				continue
			}
			goto general
		case opModuloK:
			if x := &r[in.b]; x.isNumber() && isPlainModulo(x.load(), in.k.load()) {
				r[in.a].setNumber(plainModulo(x.load(), in.k.load()))
				continue
			}
			goto general
		case opNegate:
			if x := &r[in.b]; x.isNumber() {
				r[in.a].setNumber(-x.load())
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
			holds = r[in.a].load() < r[in.b].load()
		case opLessOrEqual:
			if !r[in.a].isNumber() || !r[in.b].isNumber() {
				goto general
			}
			holds = r[in.a].load() <= r[in.b].load()
		case opLessK:
			if !r[in.a].isNumber() {
				goto general
			}
			holds = r[in.a].load() < in.k.load()
		case opLessOrEqualK:
			if !r[in.a].isNumber() {
				goto general
			}
			holds = r[in.a].load() <= in.k.load()
		case opGreaterK:
			if !r[in.a].isNumber() {
				goto general
			}
			holds = r[in.a].load() > in.k.load()
		case opGreaterOrEqualK:
			if !r[in.a].isNumber() {
				goto general
			}
			holds = r[in.a].load() >= in.k.load()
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
			limit, step := r[in.a+1].load(), r[in.a+2].load()
			index := r[in.a].load() + step
			if step > 0 && index <= limit || !(step > 0) && index >= limit {
				r[in.a].setNumber(index)
				r[in.a+loopState].setNumber(index)
				vm.steps -= pc - int(in.n)
				pc = int(in.n)
			}
			continue
		case opIterate:
			// Within a run of elements, the iterators of pairs and ipairs do the same.
			if r[in.a] != vm.NextElement && r[in.a] != vm.Next || !r[in.a+1].isTable() || !r[in.a+2].isNumber() || in.c > 2 || vm.steps < 0 {
				goto general
			}
			t, index := r[in.a+1].table(), r[in.a+2].number()+1
			v := t.element(Number(index))
			if v == nil || v.IsNil() || t.element(r[in.a+2]) == nil {
				goto general
			}
			r[in.a+2].setNumber(index)
			r[in.a+loopState].setNumber(index)
			r[in.a+loopState+1] = *v
			vm.steps -= pc - int(in.n)
			pc = int(in.n)
			continue
		case opCall:
			f, base, depth := r[in.a].Function(), fr.base+int(in.a)+1, len(vm.frames)
			if f == nil || f.prototype == nil || f.isVariadic || int(in.b) != f.parameters ||
				base+f.registers > len(vm.stack) || depth >= min(cap(vm.frames), maxCalls) || vm.steps < 0 {
				goto general
			}
			vm.steps -= len(f.code)
			fr.pc = pc
			vm.frames = vm.frames[:depth+1]
			vm.frames[depth].start(f, base-1, base, in.c)
			goto newFrame
		case opReturn:
			if len(vm.frames) == floor+1 || fr.wanted > 1 || fr.wanted == 1 && in.b != 1 {
				goto general
			}
			vm.stack[fr.callee] = r[in.a]
			vm.frames = vm.frames[:len(vm.frames)-1]
			goto newFrame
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

// The remainder of positive numbers of an ordinary size needs no call of [math.Floor].
func isPlainModulo(x, y float64) bool  { return 0 < x && x < 1<<62 && y >= 1 }
func plainModulo(x, y float64) float64 { return x - float64(float64(int64(x/y))*y) }
