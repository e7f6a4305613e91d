package session

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sellby-dev/sellby/engine"
)

// These handlers look at their key twice, or compare it in a write. Redis counts one hit for each.
func TestACommandCountsItsKeyOnce(t *testing.T) {
	for _, line := range []string{
		"ZSCAN geo 0", "ZSCAN geo 0 COUNT 0", "GEOSEARCH geo FROMMEMBER m BYRADIUS 1 km", "GEORADIUSBYMEMBER geo m 1 km",
		"XRANGE stream - + COUNT 0", "SET text new IFEQ old",
	} {
		p := newTestHub(t, engine.Config{}, Config{}).connect(t)
		p.ask("GEOADD", "geo", "1", "2", "m")
		p.ask("XADD", "stream", "*", "f", "v")
		p.ask("SET", "text", "old")
		p.ask(strings.Fields(line)...)
		assert.Contains(t, p.ask("INFO", "stats"), "keyspace_hits:1\r\nkeyspace_misses:0\r\n", line)
	}
}
