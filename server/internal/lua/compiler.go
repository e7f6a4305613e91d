package lua

import (
	"errors"
	"slices"
)

// maxTreeDepth bounds the compiler's recursion. The parser has a lower limit, but reads a chain such as a+b+c in a loop.
const maxTreeDepth = 100_000

// Compile returns a chunk as a function. Its name starts with @ or =, or else messages quote it as source.
func (vm *VM) Compile(name, source string) (f *Function, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case syntaxError:
			err = errors.New(position(name, cause.line, longestNameInSyntaxError) + cause.message)
		default:
			panic(cause)
		}
	}()
	c := compiler{prototype: &prototype{chunk: &chunk{name: name, size: len(name) + len(source)}}, line: 1}
	c.function(parse(source, vm.knownNames(), vm.nesting))
	vm.held += c.chunk.size
	return &Function{prototype: c.prototype}, nil
}

// knownNames returns the strings that are keys of the globals, of their libraries and of metatables.
// A source that has the same gets them at the same address, which is the quick way to find a key.
func (vm *VM) knownNames() map[string]Value {
	if vm.names != nil {
		return vm.names
	}
	const typicalCount = 200
	vm.names = make(map[string]Value, typicalCount)
	note := func(name Value) { vm.names[name.String()] = name }
	note(indexEvent)
	for name, v := range vm.Globals.All() {
		note(name)
		if library := v.Table(); library != nil && library.ReadOnly {
			for name := range library.All() {
				note(name)
			}
		}
	}
	return vm.names
}

// A compiler turns the syntax tree of one function into instructions.
type compiler struct {
	*prototype
	literal *functionLiteral
	free    register // the first that is not in use
	line    int
	depth   int
	breaks  jumps // out of the innermost loop
	zero    Value // the first constant that is 0 or -0
}

func (c *compiler) function(f *functionLiteral) {
	const typicalLength = 8
	c.code, c.lines = make([]instruction, 0, typicalLength), make([]int32, 0, typicalLength)
	c.literal, c.parameters, c.isVariadic = f, len(f.parameters), f.isVariadic
	c.bind(c.reserve(len(f.parameters)), f.parameters...)
	if f.arg != nil && f.arg.used {
		op := opArgTable
		if f.usesVarargs {
			op = opConstant // nil
		}
		r := c.reserve(1)
		c.emit(instruction{op: op, a: r})
		c.bind(r, f.arg)
	}
	f.body.compile(c)
	c.emit(instruction{op: opReturn})
	c.chunk.size += prototypeSize + max(len(c.code), typicalLength)*instructionSize
}

func (f *functionLiteral) compile(c *compiler, target register) {
	inner := compiler{prototype: &prototype{chunk: c.chunk}, line: f.line, depth: c.depth}
	for _, v := range f.upvalues {
		from := capture{isLocal: true, index: v.register}
		if v.owner != c.literal {
			from = capture{index: uint8(slices.Index(c.literal.upvalues, v))}
		}
		inner.captures = append(inner.captures, from)
	}
	inner.function(f)
	c.emit(instruction{op: opClosure, a: target, n: int32(len(c.inner))})
	c.inner = append(c.inner, inner.prototype)
}

// reserve takes some registers, and returns the first.
func (c *compiler) reserve(count int) register {
	first, end := c.free, int(c.free)+count
	if end >= maxRegisters {
		panic(syntaxError{c.line, "function or expression too complex"})
	}
	c.free, c.registers = register(end), max(c.registers, end)
	return first
}

// bind makes variables of the values in the registers from first on.
func (c *compiler) bind(first register, variables ...*variable) {
	for i, v := range variables {
		v.register = first + register(i)
		if v.isBoxed() {
			c.emit(instruction{op: opBox, a: v.register})
		}
	}
}

func (c *compiler) descend() {
	c.depth++
	if c.depth > maxTreeDepth {
		panic(syntaxError{c.line, errSyntaxLevels})
	}
}

// next returns the place of the next instruction.
func (c *compiler) next() int32 { return int32(len(c.code)) }

func (c *compiler) emit(in instruction) {
	c.code = append(c.code, in)
	c.lines = append(c.lines, int32(c.line))
}

// emitAt adds an instruction that can fail, with what a message needs to know of it.
func (c *compiler) emitAt(line int, in instruction, operands ...expression) {
	for i, e := range operands {
		if kind, name := describe(e); kind != "" {
			c.origins = append(c.origins, origin{c.next(), int32(i), kind, name})
		}
	}
	c.line = line
	c.emit(in)
}

func describe(e expression) (kind, name string) {
	switch e := e.(type) {
	case local:
		return "local", e.name
	case *upvalue:
		return "upvalue", e.name
	case *global:
		return "global", e.name.text()
	case *indexing:
		if name := fieldName(e.key); !name.IsNil() {
			return "field", name.text()
		}
		return "field", "?"
	}
	return "", ""
}

// nameCallee names the function that the next instruction calls.
func (c *compiler) nameCallee(kind, name string) {
	c.origins = append(c.origins, origin{c.next(), 0, kind, name})
}

func (c *compiler) move(to, from register) {
	if to != from {
		c.emit(instruction{op: opMove, a: to, b: from})
	}
}

// valueOf returns a constant as Lua would, which takes 0 and -0 in one function for the same.
func (c *compiler) valueOf(k *constant) Value {
	if !k.value.Equal(Int(0)) {
		return k.value
	}
	if c.zero.IsNil() {
		c.zero = k.value
	}
	return c.zero
}

// jumps are the places of instructions that do not know their destination yet.
type jumps []int32

// jump emits a jump and adds it to some others.
func (c *compiler) jump(others jumps) jumps {
	c.emit(instruction{op: opJump})
	return append(others, c.next()-1)
}

// land makes the next instruction the destination of some jumps.
func (c *compiler) land(pending jumps) {
	for _, pc := range pending {
		c.code[pc].n = c.next()
	}
}
