package lua

import (
	"fmt"
	"math"
	"strconv"
	"unsafe"

	"github.com/sellby-dev/sellby/server/internal/lua/libc"
)

// A Kind is one of Lua's types.
type Kind uint8

// The kinds of value.
const (
	NilKind Kind = iota
	BooleanKind
	NumberKind
	StringKind
	TableKind
	FunctionKind
	ThreadKind
	UserdataKind
	// No script sees these.
	boxKind // holds a local that closures share
	deadKind
)

var kindNames = [...]string{"nil", "boolean", "number", "string", "table", "function", "thread", "userdata"}

func (k Kind) String() string { return kindNames[k] }

// A Value is any value of Lua, in two words, so that a number needs no allocation. The zero Value is nil.
// Go's == serves to compare with the variables below. Numbers and strings need [Value.Equal].
//
// A number has the address of numberTag and its own bits. Any other value has its
// kind in the lowest bits, and a string has its length and its hash above them.
// Only nil and false have no pointer. All use of package unsafe is in this file.
type Value struct {
	pointer unsafe.Pointer
	bits    uint64
}

const (
	kindBits   = 4
	lengthBits = 31
)

// Only the addresses of the tags matter.
var numberTag, otherTag byte

// The values that need no constructor.
var (
	Nil   = Value{}
	False = Value{nil, uint64(BooleanKind)}
	True  = Value{unsafe.Pointer(&otherTag), uint64(BooleanKind)}
	// Null is the only userdata there is: the null pointer, which stands for JSON's null.
	Null = Value{unsafe.Pointer(&otherTag), uint64(UserdataKind)}
)

// deadKey takes the place of a table's key that is garbage. It equals no other key, and leaves the slot in use.
var deadKey = Value{unsafe.Pointer(&otherTag), uint64(deadKind)}

// Bool makes a boolean a value.
func Bool(b bool) Value {
	if b {
		return True
	}
	return False
}

// Number makes a number a value.
func Number(n float64) Value { return Value{unsafe.Pointer(&numberTag), math.Float64bits(n)} }

// Int makes an integer a value.
func Int(n int) Value { return Number(float64(n)) }

// String makes a string a value, which shares its memory. It is hashed here once, as Lua would hash it.
func String(s string) Value {
	if s == "" {
		return Value{unsafe.Pointer(&otherTag), uint64(StringKind)}
	}
	hash := uint32(len(s))
	for i := len(s) - 1; i >= 0; i-- {
		hash ^= hash<<5 + uint32(s[i]) + hash>>2
	}
	bits := uint64(hash)<<(kindBits+lengthBits) | uint64(len(s))<<kindBits | uint64(StringKind)
	return Value{unsafe.Pointer(unsafe.StringData(s)), bits}
}

// Value makes a table a value.
func (t *Table) Value() Value { return Value{unsafe.Pointer(t), uint64(TableKind)} }

// Value makes a function a value.
func (f *Function) Value() Value { return Value{unsafe.Pointer(f), uint64(FunctionKind)} }

// Value makes a coroutine a value.
func (co *Coroutine) Value() Value { return Value{unsafe.Pointer(co), uint64(ThreadKind)} }

// boxed returns a box, which is where a local lives if it is both captured and assigned to.
func boxed(b *Value) Value { return Value{unsafe.Pointer(b), uint64(boxKind)} }

// Kind returns the type of a value.
func (v Value) Kind() Kind {
	if v.isNumber() {
		return NumberKind
	}
	return Kind(v.bits & (1<<kindBits - 1))
}

// IsNil reports whether v is nil.
func (v Value) IsNil() bool { return v == Value{} }

// IsTrue reports whether v is neither nil nor false.
func (v Value) IsTrue() bool { return v.pointer != nil }

// IsText reports whether v is a string or a number, which converts to one.
func (v Value) IsText() bool { return v.isNumber() || v.isString() }

func (v Value) isNumber() bool { return v.pointer == unsafe.Pointer(&numberTag) }
func (v Value) isString() bool { return v.bits&(1<<kindBits-1) == uint64(StringKind) && !v.isNumber() }
func (v Value) isTable() bool  { return v.bits == uint64(TableKind) && !v.isNumber() }

// These are for a value whose kind is known.
func (v Value) number() float64 { return math.Float64frombits(v.bits) }
func (v Value) length() int     { return int(v.bits >> kindBits & (1<<lengthBits - 1)) }
func (v Value) hash() int       { return int(v.bits >> (kindBits + lengthBits)) }
func (v Value) text() string    { return unsafe.String((*byte)(v.pointer), v.length()) }
func (v Value) table() *Table   { return (*Table)(v.pointer) }
func (v Value) box() *Value     { return (*Value)(v.pointer) }

// load is number for a value in memory. It goes straight to a floating-point register, which shortens a chain of arithmetic.
func (v *Value) load() float64 { return *(*float64)(unsafe.Pointer(&v.bits)) }

// setNumber leaves the pointer alone if it can, as writing one is slow while Go collects garbage.
func (v *Value) setNumber(n float64) {
	if !v.isNumber() {
		v.pointer = unsafe.Pointer(&numberTag)
	}
	v.bits = math.Float64bits(n)
}

// Number returns the number that v is, if it is one.
func (v Value) Number() (float64, bool) { return v.number(), v.isNumber() }

// Text returns the string that v is, if it is one.
func (v Value) Text() (string, bool) {
	if !v.isString() {
		return "", false
	}
	return v.text(), true
}

// Table returns the table that v is, or nil.
func (v Value) Table() *Table {
	if !v.isTable() {
		return nil
	}
	return v.table()
}

// Function returns the function that v is, or nil.
func (v Value) Function() *Function {
	if v.bits != uint64(FunctionKind) || v.isNumber() {
		return nil
	}
	return (*Function)(v.pointer)
}

// Coroutine returns the coroutine that v is, or nil.
func (v Value) Coroutine() *Coroutine {
	if v.Kind() != ThreadKind {
		return nil
	}
	return (*Coroutine)(v.pointer)
}

// Equal is Lua's equality without metamethods.
func (v Value) Equal(w Value) bool {
	if v.isNumber() {
		return w.isNumber() && v.number() == w.number()
	}
	return v.bits == w.bits && (v.pointer == w.pointer || w.isString() && v.text() == w.text())
}

// Precision is the number of digits that a number has as a string.
const Precision = 14

// ToText converts a string or a number to a string.
func (v Value) ToText() (string, bool) {
	if v.isNumber() {
		return v.String(), true
	}
	return v.Text()
}

// String is Lua's tostring without metamethods.
func (v Value) String() string {
	switch v.Kind() {
	case NilKind:
		return "nil"
	case BooleanKind:
		return strconv.FormatBool(v.IsTrue())
	case NumberKind:
		return libc.FormatNumber(v.number(), Precision)
	case StringKind:
		return v.text()
	case UserdataKind:
		return "userdata: (nil)"
	}
	return fmt.Sprintf("%s: %p", v.Kind(), v.pointer)
}
