package lua_test

import (
	"fmt"

	"github.com/sellby-dev/sellby/server/internal/lua"
)

func Example() {
	vm := lua.New()
	vm.Globals.Add(lua.Natives{"double": func(c lua.Call) int { return c.ReturnNumber(2 * c.Number(1)) }})
	f, err := vm.Compile("=example", "return double(...) + 2")
	if err != nil {
		panic(err)
	}
	show := func(results lua.Call) { fmt.Println(results.Arg(1)) }
	for _, arg := range []lua.Value{lua.Int(20), lua.True} {
		if thrown := vm.Run(f, show, arg); thrown != nil {
			fmt.Println(thrown.Value)
		}
	}
	// Output:
	// 42
	// example:1: bad argument #1 to 'double' (number expected, got boolean)
}
