package session

import (
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sellby-dev/sellby/engine"
)

func TestLuaStartsWithTheFirstScript(t *testing.T) {
	h := newTestHub(t, engine.Config{}, Config{})
	client := h.connect(t)
	client.ask("SET", "k", "v")
	client.ask("INFO")
	assert.Zero(t, h.scripts)

	allocations := func(words ...string) uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		client.ask(words...)
		runtime.ReadMemStats(&after)
		return after.Mallocs - before.Mallocs
	}
	const machine = 200 // allocations, at least
	assert.Less(t, allocations("SCRIPT", "EXISTS", "none")+allocations("FUNCTION", "LIST"), uint64(machine))
	assert.Greater(t, allocations("EVAL", "return 1", "0"), uint64(machine))
}

func TestTimeStandsStillInAScriptOnARunningClock(t *testing.T) {
	client := newTestHub(t, engine.Config{}, Config{}).connect(t)
	assert.Equal(t, ":1\r\n", client.ask("EVAL", `
		redis.call('SET', 'k', 'v', 'PX', 1)
		local began = os.clock()
		repeat until os.clock() > began + 0.003
		return redis.call('PTTL', 'k')`, "0"))
}

func TestAFunctionKeepsItsArgumentsAfterTheirBufferIsReused(t *testing.T) {
	client := newTestHub(t, engine.Config{}, Config{}).connect(t)
	client.ask("FUNCTION", "LOAD", `#!lua name=l
		local kept
		redis.register_function('swap', function(_, args) local old = kept; kept = args[1]; return old end)`)
	client.ask("FCALL", "swap", "0", "first")
	clear(client.readBuffer)
	assert.Equal(t, "$5\r\nfirst\r\n", client.ask("FCALL", "swap", "0", "other"))
}

func TestRestoringALibraryLeavesTheOthersTheirLocals(t *testing.T) {
	client := newTestHub(t, engine.Config{}, Config{}).connect(t)
	client.ask("FUNCTION", "LOAD", "#!lua name=dumped\nredis.register_function('one', function() return 1 end)")
	_, payload, _ := strings.Cut(strings.TrimSuffix(client.ask("FUNCTION", "DUMP"), "\r\n"), "\r\n")
	client.ask("FUNCTION", "FLUSH")
	client.ask("FUNCTION", "LOAD", "#!lua name=l\nlocal n = 0 redis.register_function('count', function() n = n + 1 return n end)")
	client.ask("FCALL", "count", "0")
	assert.Equal(t, "+OK\r\n", client.ask("FUNCTION", "RESTORE", payload))
	assert.Equal(t, "-ERR Library dumped already exists\r\n", client.ask("FUNCTION", "RESTORE", payload))
	assert.Equal(t, ":2\r\n", client.ask("FCALL", "count", "0"))
}
