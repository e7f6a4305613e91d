package server_test

import (
	"flag"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/server"
	"github.com/sellby-dev/sellby/server/resp"
)

var churnFor = flag.Duration("churn", 0, "how long to run TestChurnLeavesMemoryFlat, such as 10m")

// No name is used twice, and none is touched again, so only the sweep can free them.
const churnCommands = `SET s:NAME VALUE PX TTL
HSETEX large PX TTL FIELDS 1 NAME VALUE
HSETEX h:NAME PX TTL FIELDS 2 a VALUE b VALUE
RPUSH l:NAME VALUE
PEXPIRE l:NAME TTL
SADD t:NAME VALUE
PEXPIRE t:NAME TTL
ZADD z:NAME 1 VALUE
PEXPIRE z:NAME TTL
XADD x:NAME * a VALUE
PEXPIRE x:NAME TTL
WATCH s:NAME
`

func TestChurnLeavesMemoryFlat(t *testing.T) {
	if *churnFor == 0 {
		t.Skip("needs -churn")
	}
	s := start(t, server.Config{LogCommands: true})
	require.Equal(t, "OK", s.connect().ask("CONFIG SET notify-keyspace-events KEA"))
	rng, names := rand.New(rand.NewPCG(1, 2)), 0
	pace := time.Tick(10 * time.Millisecond) // a steady rate makes for a steady amount of live data
	heaps := make([]int, 20)
	for i := range heaps {
		for end := time.Now().Add(*churnFor / time.Duration(len(heaps))); time.Now().Before(end); <-pace {
			var pipeline strings.Builder
			for range 25 {
				names++
				pipeline.WriteString(strings.NewReplacer("NAME", strconv.Itoa(names), "TTL", strconv.Itoa(1+rng.IntN(2000)),
					"VALUE", megabyte[:1+rng.IntN(400)]).Replace(churnCommands))
			}
			visit(t, s, pipeline.String()+"BLPOP q:"+strconv.Itoa(names)+" 0.001\nSUBSCRIBE "+strconv.Itoa(names)+"\n")
		}
		heaps[i] = liveHeap() >> 10
	}
	stats := s.engine.Stats()
	t.Logf("%d keys and %d fields expired; live heap in KB: %v", stats.ExpiredKeys, stats.ExpiredFields, heaps)
	assert.Less(t, slices.Max(heaps[10:]), slices.Max(heaps[:10])*5/4)
}

// visit runs lines of commands on a connection of their own, and keeps nothing of it.
func visit(t *testing.T, s *testServer, lines string) {
	conn, err := s.Dial(t.Context(), "", "")
	require.NoError(t, err)
	defer conn.Close()
	c := client{conn, t, resp.NewReader(conn)}
	c.send(lines)
	for range strings.Lines(lines) {
		require.NotContains(t, c.read(), "ERR")
	}
}
