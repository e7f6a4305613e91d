package session

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
)

func TestTheHotCommandsAllocateNothing(t *testing.T) {
	p := newLendingHub(t, engine.Config{Frozen: true}).connect(t)
	p.ask("SET", "k", "value", "PX", "5000")
	p.ask("HSET", "h", "a", "1", "b", "2")
	for line, reply := range map[string]string{
		"GET k":                         "$5\r\nvalue\r\n",
		"GET missing":                   "$-1\r\n",
		"PTTL k":                        ":5000\r\n",
		"PEXPIRE k 5000":                ":1\r\n",
		"HGETEX h PX 5000 FIELDS 2 a c": "*2\r\n$1\r\n1\r\n$-1\r\n",
	} {
		for _, depth := range []int{1, 100} {
			pipeline := bytes.Repeat(encode(strings.Fields(line)), depth)
			require.Equal(t, strings.Repeat(reply, depth), string(p.feed(pipeline)))
			assert.Zero(t, testing.AllocsPerRun(100, func() { p.feed(pipeline) }), "%d times %s", depth, line)
		}
	}
}
