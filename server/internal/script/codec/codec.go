// Package codec is the libraries that Redis adds to Lua: cjson, cmsgpack, struct and bit.
package codec

import (
	"github.com/sellby-dev/sellby/server/internal/lua"
)

type (
	call      = lua.Call
	functions = lua.Natives
)

// maxNesting bounds the recursion of a codec, whatever it is set to.
const maxNesting = 4000

// Open adds the libraries to the globals.
func Open(vm *lua.VM) {
	vm.Globals.SetField("cjson", newJSON().Value())
	vm.Globals.SetField("cmsgpack", describe(lua.NewLibrary(msgpackFunctions()), "cmsgpack", "lua-cmsgpack 0.4.0").Value())
	vm.Globals.SetField("struct", lua.NewLibrary(functions{"pack": structPack, "unpack": structUnpack, "size": structSize}).Value())
	vm.Globals.SetField("bit", lua.NewLibrary(bitFunctions()).Value())
}

func describe(library *lua.Table, name, version string) *lua.Table {
	library.SetField("_NAME", lua.String(name))
	library.SetField("_VERSION", lua.String(version))
	return library
}

// shape counts the entries of a table and finds its greatest key. That is -1 unless all are positive integers.
func shape(c call, t *lua.Table) (count, greatest int) {
	for key := range t.All() {
		if n, ok := key.Number(); ok && greatest >= 0 && n >= 1 && n < 1<<31 && n == float64(int(n)) {
			greatest = max(greatest, int(n))
		} else {
			greatest = -1
		}
		count++
	}
	c.Spend(t.Capacity())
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
