package lua51

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyLiveMemoryCountsTowardsTheLimit(t *testing.T) {
	vm := New()
	vm.Poll, vm.memoryLimit = func() error { return nil }, 8<<20
	vm.Globals.Set("try", vm.Function(func(c Call) int { _ = c.Protected(c.Arg(1)); return 0 }))
	run := func(source string) *Error {
		f, err := vm.Compile("test", "local s = 'x' for i = 1, 16 do s = s .. s end "+source, vm.Globals)
		require.NoError(t, err)
		return vm.Run(f, func(Call) {})
	}
	for _, source := range []string{
		"local t = {} for i = 1, 1e3 do t[i] = s .. i end",
		"local list for i = 1, 1e6 do list = {list} end",
		"local t = {} try(function() for i = 1, 1e3 do t[i] = s .. i end end)",
	} {
		thrown := run(source)
		require.NotNil(t, thrown, source)
		assert.Equal(t, errMemory, thrown.Stop)
	}
	assert.Nil(t, run("for i = 1, 1e3 do local garbage = s .. i end"))
}
