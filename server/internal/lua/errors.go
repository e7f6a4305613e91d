package lua

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// An Error is a value that Lua has thrown.
type Error struct {
	Value Value
	// Source and Line are those of the innermost Lua function, if the error has ended a run. Source is empty if there was none.
	Source string
	Line   int
	// Stop is set if Lua may not catch it: it is the error of [VM.Poll], or a lack of memory.
	Stop error
}

// Throw raises a value as it is.
func (*VM) Throw(v Value) { panic(&Error{Value: v}) }

// Raise is [VM.Throw] without the cost of a panic. A [Native] must return its result at once.
func (c Call) Raise(v Value) int {
	c.raised = &Error{Value: v}
	return interrupted
}

func (vm *VM) takeRaised() *Error {
	raised := vm.raised
	vm.raised = nil
	return raised
}

func (vm *VM) stop(err error) {
	vm.stopped = err
	panic(&Error{Value: String(err.Error()), Stop: err})
}

// asError goes on with a panic that is not Lua's.
func asError(cause any) *Error {
	thrown, ok := cause.(*Error)
	if !ok {
		panic(cause)
	}
	return thrown
}

// catch is deferred to receive an error that Lua may catch. It drops the buffers that were begun since.
func (vm *VM) catch(thrown **Error, textInUse int) {
	if vm.stopped != nil {
		return
	}
	if cause := recover(); cause != nil {
		*thrown, vm.text = asError(cause), vm.text[:textInUse]
	}
}

// Protected calls the ith argument with those after it. Its results take their place, or nothing does if it fails.
func (c Call) Protected(i int) *Error {
	callee, frames, nesting := c.base+i-1, len(c.frames), c.nesting
	thrown := c.attempt(callee)
	if thrown != nil {
		c.top, c.frames, c.nesting = callee, c.frames[:frames], nesting
	}
	return thrown
}

func (vm *VM) attempt(callee int) (thrown *Error) {
	defer vm.catch(&thrown, len(vm.text))
	return vm.callUntilRaised(callee, many)
}

// How much of a chunk's name a message shows.
const longestName, longestNameInSyntaxError = 59, 79

// position returns the prefix of a message about a line of a chunk.
func position(name string, line, longest int) string {
	return shortName(name, longest) + ":" + strconv.Itoa(line) + ": "
}

func shortName(name string, longest int) string {
	const aroundFile, aroundSource = 7, 16 // the room that Lua leaves for dots and quotes
	if given, ok := strings.CutPrefix(name, "="); ok {
		return given[:min(len(given), longest)]
	}
	if file, ok := strings.CutPrefix(name, "@"); ok {
		if excess := len(file) - longest + aroundFile; excess > 0 {
			return "..." + file[excess:]
		}
		return file
	}
	shown := name[:min(len(name), longest-aroundSource)]
	if end := strings.IndexAny(shown, "\r\n"); end >= 0 {
		shown = shown[:end]
	}
	if len(shown) < len(name) {
		shown += "..."
	}
	return `[string "` + shown + `"]`
}

// luaFrame returns the call at a level of the stack, where 0 is the running one.
// It is nil unless that is of Lua and has not been replaced.
func (vm *VM) luaFrame(level int) *frame {
	for i := len(vm.frames) - 1; i >= 0 && level >= 0; i-- {
		fr := &vm.frames[i]
		if level == 0 && !fr.function.IsNative() {
			return fr
		}
		level -= 1 + fr.tailCalls
	}
	return nil
}

func (fr *frame) line() int { return int(fr.function.lines[max(0, fr.pc-1)]) }

func (vm *VM) innermostLine() (source string, line int) {
	for _, fr := range slices.Backward(vm.frames) {
		if !fr.function.IsNative() {
			return fr.function.chunk.name, fr.line()
		}
	}
	return "", 0
}

// Where returns the prefix of a message about the function at a level of the stack.
func (vm *VM) Where(level int) string {
	fr := vm.luaFrame(level)
	if fr == nil {
		return ""
	}
	return position(fr.function.chunk.name, fr.line(), longestName)
}

// iteratorKind is the origin of the function that a for loop calls.
const iteratorKind = "iterator"

// originAt returns where an operand came from, in the instruction that is running at a level. That may be unknown.
func (vm *VM) originAt(level, operand int) origin {
	fr := vm.luaFrame(level)
	if fr == nil {
		return origin{}
	}
	wanted := origin{pc: int32(fr.pc - 1), operand: int32(operand)}
	i, found := slices.BinarySearchFunc(fr.function.origins, wanted, func(a, b origin) int {
		return cmp.Or(cmp.Compare(a.pc, b.pc), cmp.Compare(a.operand, b.operand))
	})
	if !found {
		return origin{}
	}
	return fr.function.origins[i]
}

// calleeAt returns the name by which the function at a level is calling another. A metamethod has none.
func (vm *VM) calleeAt(level int) origin {
	if fr := vm.luaFrame(level); fr != nil {
		if op := fr.function.code[fr.pc-1].op; op == opCall || op == opTailCall || op == opIterate {
			return vm.originAt(level, 0)
		}
	}
	return origin{}
}

// Fail raises an error at the caller of a library function.
func (vm *VM) Fail(format string, args ...any) {
	vm.Throw(vm.NewString(vm.Where(1) + fmt.Sprintf(format, args...)))
}

// failHere raises an error of an operator, or of a library function that acts as one.
func (vm *VM) failHere(message string) { vm.Throw(vm.NewString(vm.Where(0) + message)) }

// failOn says that an operand is of the wrong type for an action.
func (vm *VM) failOn(action string, operand int, v Value) {
	from := vm.originAt(0, operand)
	if action == "call" {
		from = vm.calleeAt(0)
	}
	if from.kind == "" || from.kind == iteratorKind {
		vm.failHere("attempt to " + action + " a " + v.Kind().String() + " value")
	}
	vm.failHere("attempt to " + action + " " + from.kind + " '" + from.name + "' (a " + v.Kind().String() + " value)")
}

func (vm *VM) failToCompare(a, b Value) {
	if a.Kind() == b.Kind() {
		vm.failHere("attempt to compare two " + a.Kind().String() + " values")
	}
	vm.failHere("attempt to compare " + a.Kind().String() + " with " + b.Kind().String())
}
