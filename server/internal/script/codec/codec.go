// Package codec is the libraries that Redis adds to Lua: cjson, cmsgpack, struct and bit.
package codec

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sellby-dev/sellby/server/internal/script/lua51"
)

type (
	call      = lua51.Call
	functions = lua51.Functions
)

// maxNesting bounds the recursion of a codec, whatever it is set to.
const maxNesting = 4000

// initialOutput is the room that an encoder starts with, in bytes.
const initialOutput = 128

// Open adds the libraries to the globals.
func Open(vm *lua51.VM) {
	vm.Globals.Set("cjson", newJSON(vm))
	vm.Globals.Set("cmsgpack", describe(vm.Library(msgpackFunctions()), "cmsgpack", "lua-cmsgpack 0.4.0"))
	vm.Globals.Set("struct", vm.Library(functions{"pack": structPack, "unpack": structUnpack, "size": structSize}))
	vm.Globals.Set("bit", vm.Library(bitFunctions()))
}

func describe(library *lua51.Table, name, version string) *lua51.Table {
	library.SetField("_NAME", lua.LString(name))
	library.SetField("_VERSION", lua.LString(version))
	return library
}

// shape counts the entries of a table and finds its greatest key. That is -1 unless all are positive integers.
func shape(c call, t *lua51.Table) (count, greatest int) {
	for key := range t.All() {
		if n, ok := key.(lua.LNumber); ok && greatest >= 0 && n >= 1 && n < 1<<31 && n == lua.LNumber(int(n)) {
			greatest = max(greatest, int(n))
		} else {
			greatest = -1
		}
		count++
	}
	c.Spend(count)
	return count, greatest
}

// bigEndian appends the last size bytes of n.
func bigEndian(dst []byte, n uint64, size int) []byte {
	for i := size - 1; i >= 0; i-- {
		dst = append(dst, byte(n>>(8*i)))
	}
	return dst
}

func fromBigEndian(s string) (n uint64) {
	for i := range len(s) {
		n = n<<8 | uint64(s[i])
	}
	return n
}

func signExtend(n uint64, size int) int64 {
	unused := max(0, 64-8*size)
	return int64(n<<unused) >> unused
}
