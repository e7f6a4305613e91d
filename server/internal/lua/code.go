package lua

// A register is a place in the frame of a function. Its locals come first.
type register = uint8

const (
	maxRegisters = 250
	// many stands for a number of values that is known only at run time. They end at the top of the stack.
	many = 255
	// loopState is the number of registers that a for loop has before its variables.
	loopState = 3
)

// A window is the stack from the start of a frame on. No register is outside it, so none needs a check of bounds.
type window = [256]Value

// An instruction has up to three registers or counts, an integer and a constant.
type instruction struct {
	op      opcode
	a, b, c uint8
	n       int32
	k       Value
}

type opcode uint8

const (
	opMove         opcode = iota // a = b
	opConstant                   // a = k
	opBox                        // a = a new box that holds a
	opGetBox                     // a = what is in the box b
	opSetBox                     // what is in the box a = b
	opGetUpvalue                 // a = upvalue n
	opGetSharedBox               // a = what is in the box that is upvalue n
	opSetSharedBox               // what is in the box that is upvalue n = b
	opGetGlobal                  // a = the global k
	opSetGlobal                  // the global k = c
	opGetIndex                   // a = b[c]
	opGetField                   // a = b[k]
	opSetIndex                   // a[b] = c
	opSetField                   // a[k] = c
	opMethod                     // a, a+1 = b[k], b
	opNewTable                   // a = a table with room for n elements and k other entries
	opSetList                    // a[n+1], a[n+2]... = the b values after a
	opClosure                    // a = a closure of inner function n
	opVarargs                    // c values from a on = ...
	opArgTable                   // a = {n = select('#', ...), ...}

	opAdd // a = b + c
	opSubtract
	opMultiply
	opDivide
	opModulo
	opPower
	opAddK // a = b + k, which is a number
	opSubtractK
	opMultiplyK
	opDivideK
	opModuloK
	opPowerK
	opNegate // a = -b
	opNot
	opLength
	opConcatenate // a = b .. b+1 ... c

	// These go to instruction n if their condition is c, which is 1 for true.
	opTest  // a
	opEqual // a == b
	opLess
	opLessOrEqual
	opEqualK // a == k
	opLessK  // a < k, which is a number
	opLessOrEqualK
	opGreaterK
	opGreaterOrEqualK

	opJump    // forward to n
	opLoop    // back to n
	opForInit // check the index, limit and step from a on, and go to the opForStep at n
	opForStep // add the step, and go back to n unless that passes the limit
	opIterate // call the iterator in a for c values, and go back to n unless the first is nil

	opCall     // c values from a on = a(the b values after a)
	opTailCall // the same, in place of the running function
	opReturn   // the b values from a on
)

// A chunk is what the functions of one source have in common.
type chunk struct {
	name string
	size int // in bytes, roughly
	mark mark
}

// A prototype is a compiled function.
type prototype struct {
	code       []instruction
	parameters int
	registers  int
	isVariadic bool
	captures   []capture
	inner      []*prototype

	chunk   *chunk
	lines   []int32  // of each instruction
	origins []origin // in the order of their instructions
}

// A capture says where a new closure gets an upvalue: from a register of the function that makes it, or from an upvalue of that.
type capture struct {
	isLocal bool
	index   uint8
}

// An origin names the variable or field that an operand of an instruction came from, for error messages.
type origin struct {
	pc, operand int32
	kind, name  string
}

// A Function is a closure of Lua, or a function of Go.
type Function struct {
	*prototype
	native   Native
	upvalues []Value
	mark     mark
}

// IsNative reports whether f is written in Go.
func (f *Function) IsNative() bool { return f.native != nil }
