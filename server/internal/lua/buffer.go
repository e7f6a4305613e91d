package lua

import (
	"strings"

	"github.com/sellby-dev/sellby/server/internal/lua/libc"
)

// A Buffer builds a string within the limits. All of a machine's share their
// memory, so a buffer must be finished before one that is older is used again.
type Buffer struct {
	vm    *VM
	start int
}

// NewBuffer returns an empty buffer.
func (vm *VM) NewBuffer() Buffer { return Buffer{vm, len(vm.text)} }

// Bytes lends the contents.
func (b Buffer) Bytes() []byte { return b.vm.text[b.start:] }

// grow makes room for more bytes.
func (b Buffer) grow(more int) {
	b.vm.steps -= 1 + more/bytesPerStep
	if more > cap(b.vm.text)-len(b.vm.text) || b.vm.steps < 0 {
		b.makeRoom(more)
	}
}

func (b Buffer) makeRoom(more int) {
	vm, size := b.vm, len(b.Bytes())
	vm.CheckLength(size + more)
	if more > cap(vm.text)-len(vm.text) {
		room := len(vm.text) + max(more, min(len(vm.text), MaxString-size))
		vm.Allocate(room)
		vm.text = append(make([]byte, 0, max(room, 256)), vm.text...)
	}
	vm.Spend(0)
}

// Add appends a string.
func (b Buffer) Add(s string) {
	b.grow(len(s))
	b.vm.text = append(b.vm.text, s...)
}

// AddBytes appends bytes.
func (b Buffer) AddBytes(p ...byte) {
	b.grow(len(p))
	b.vm.text = append(b.vm.text, p...)
}

// AddNumber appends a number with some significant digits.
func (b Buffer) AddNumber(n float64, precision int) {
	var digits [32]byte
	b.AddBytes(libc.AppendNumber(digits[:0], n, precision)...)
}

// AddText appends a string or a number.
func (b Buffer) AddText(v Value) {
	if v.isNumber() {
		b.AddNumber(v.number(), Precision)
	} else {
		b.Add(v.text())
	}
}

// Finish returns the string, and ends the use of the buffer.
func (b Buffer) Finish() Value {
	text := b.Bytes()
	b.vm.CheckLength(len(text))
	b.vm.text = b.vm.text[:b.start]
	b.vm.Allocate(len(text))
	return String(string(text))
}

// CheckLength raises an error if a string cannot be that long.
func (vm *VM) CheckLength(n int) {
	if n > MaxString {
		vm.Throw(String("not enough memory: a string may have 512 MB"))
	}
}

// NewString returns a copy of s as a value. A part of a string must be copied, or it would keep the whole alive uncounted.
func (vm *VM) NewString(s string) Value {
	if len(s) == 1 {
		return String(string([]byte{s[0]})) // which Go does not allocate
	}
	vm.Allocate(len(s))
	return String(strings.Clone(s))
}
