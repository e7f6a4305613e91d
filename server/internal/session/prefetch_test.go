package session

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Only a pipeline on a large table looks ahead into its keys' values, of whatever type and form they are by then.
func TestLookingAheadChangesNoReply(t *testing.T) {
	const keys = 4000
	adds := []string{"APPEND %d %s", "HSET %d %s v", "RPUSH %d %s", "SADD %d %s", "ZADD %d 1 %s", "XADD %d * f %s"}
	others := []string{"HDEL %d %s", "LREM %d 0 %s", "SREM %d %s", "ZREM %d %s", "ZRANK %d %s", "XDEL %d 1000000-%s", "DEL %d %s:"}
	rng := rand.New(rand.NewPCG(1, 2))
	var requests [][]byte
	for i := range 4 * keys {
		key, member := i, strconv.Itoa(rng.IntN(3))+strings.Repeat("0", 70*rng.IntN(2))
		if i >= keys {
			key = rng.IntN(keys)
		}
		line := adds[key%len(adds)]
		if i >= keys && rng.IntN(2) == 0 {
			line = others[rng.IntN(len(others))]
		}
		requests = append(requests, encode(strings.Fields(fmt.Sprintf(line, key, member))))
	}

	single, pipelined := frozenHub(t).connect(t), frozenHub(t).connect(t)
	for batch := range slices.Chunk(requests, maxBatch) {
		var want []byte
		for _, request := range batch {
			want = append(want, single.feed(request)...)
		}
		require.Equal(t, string(want), string(pipelined.feed(slices.Concat(batch...))))
	}
}
