package session

import (
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
)

// A command that looped over such a number would never end, so this also shows that each is quick.
func TestAHugeNumberTakesNoMemory(t *testing.T) {
	const (
		outOfRange = "-ERR value is out of range"
		bitOffset  = "-ERR bit offset is not an integer or out of range"
	)
	long := strings.Repeat("x", 20_000)
	for line, reply := range map[string]string{
		"SRANDMEMBER set -HUGE":                outOfRange,
		"SRANDMEMBER set -16777217":            outOfRange,
		"ZRANDMEMBER zset -HUGE":               outOfRange,
		"HRANDFIELD hash -HUGE":                outOfRange,
		"ZRANDMEMBER zset -16777217":           outOfRange,
		"HRANDFIELD hash -16777217":            outOfRange,
		"BITFIELD text SET u8 4294967296 1":    bitOffset,
		"HGETEX hash FIELDS 2147483647 a":      "-ERR wrong number of arguments",
		"MSETEX 2147483647 text v":             "-ERR wrong number of key-value pairs",
		"EVAL return 2147483647":               "-ERR Number of keys can't be greater",
		"SETBIT text 4294967296 1":             bitOffset,
		"BITFIELD text SET u8 #HUGE 1":         bitOffset,
		"BITFIELD text SET i64 4294967295 1":   "-ERR string exceeds maximum allowed size",
		"SETRANGE text 536870912 x":            "-ERR string exceeds maximum allowed size",
		"LCS text text":                        "-ERR Insufficient memory",
		"LSET list HUGE x":                     "-ERR index out of range",
		"LMPOP HUGE list LEFT":                 "-ERR syntax error",
		"SINTERCARD HUGE set":                  "-ERR Number of keys",
		"ZUNIONSTORE out HUGE zset":            "-ERR syntax error",
		"XAUTOCLAIM stream g c 0 0 COUNT HUGE": "-ERR COUNT must be > 0",
		"XDELEX stream IDS HUGE 1":             "-ERR The `numids` parameter",

		"SRANDMEMBER set HUGE":                             "*1\r\n",
		"SCAN 0 COUNT HUGE":                                "*2\r\n",
		"SPOP set HUGE":                                    "*1\r\n",
		"SSCAN set 0 COUNT HUGE":                           "*2\r\n",
		"LPOP list HUGE":                                   "*1\r\n",
		"LMPOP 1 list LEFT COUNT HUGE":                     "*2\r\n",
		"LRANGE list -HUGE HUGE":                           "*1\r\n",
		"LPOS list a RANK -HUGE COUNT HUGE":                "*0\r\n",
		"LREM list -HUGE a":                                ":1\r\n",
		"SORT list ALPHA LIMIT 0 HUGE":                     "*1\r\n",
		"ZRANDMEMBER zset HUGE":                            "*1\r\n",
		"ZPOPMAX zset HUGE":                                "*2\r\n",
		"ZSCAN zset 0 COUNT HUGE":                          "*2\r\n",
		"ZRANGE zset -HUGE HUGE":                           "*1\r\n",
		"ZRANGEBYSCORE zset 0 1 LIMIT HUGE HUGE":           "*0\r\n",
		"GEORADIUSBYMEMBER zset a 1 m COUNT HUGE":          "*1\r\n",
		"BITCOUNT text -HUGE HUGE BIT":                     ":80000\r\n",
		"BITPOS text 1 HUGE":                               ":-1\r\n",
		"GETBIT text 4294967295":                           ":0\r\n",
		"XRANGE stream - + COUNT HUGE":                     "*1\r\n",
		"XREADGROUP GROUP g c COUNT HUGE STREAMS stream >": "*1\r\n",
		"XPENDING stream g - + HUGE":                       "*0\r\n",
		"XINFO STREAM stream FULL COUNT HUGE":              "*30\r\n",
	} {
		p := newLendingHub(t, engine.Config{Frozen: true}).connect(t)
		for _, setUp := range []string{"SET text " + long, "HSET hash a 1", "RPUSH list a", "SADD set a", "ZADD zset 1 a", "XADD stream 1 a 1", "XGROUP CREATE stream g 0"} {
			require.NotContains(t, p.ask(strings.Fields(setUp)...), "-ERR")
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got := p.ask(strings.Fields(strings.ReplaceAll(line, "HUGE", "9223372036854775807"))...)
		runtime.ReadMemStats(&after)
		assert.Equal(t, reply, got[:min(len(got), len(reply))], line)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(64<<10), line)
	}
}
