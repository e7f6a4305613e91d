package session

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
)

// Only a large table looks ahead and expires whole pages. Each wave finds some of the last one gone.
func TestPipelinesSeeThroughMassExpiry(t *testing.T) {
	const keys = 6000
	for _, sweep := range []engine.Sweep{engine.SweepSampled, engine.SweepOff} {
		for set, get := range map[string]string{"SET %d v%[1]d PX %d": "GET %d", "HSETEX h PX %[2]d FIELDS 1 %[1]d v%[1]d": "HGET h %d"} {
			p := newTestHub(t, engine.Config{Frozen: true, Sweep: sweep}, Config{}).connect(t)
			rng, deadlines := rand.New(rand.NewPCG(1, 2)), make([]int, 2*keys)
			for now := range 6 {
				var requests, want []byte
				for first, i := rng.IntN(keys), 0; i < keys; i++ {
					ttl := 1 + 2*(i/2000%2)
					deadlines[first+i] = now + ttl
					requests = append(requests, encode(strings.Fields(fmt.Sprintf(set, first+i, ttl)))...)
				}
				p.feed(requests)
				p.ask("SELLBY", "ADVANCE", "1")
				requests = nil
				for _, key := range rng.Perm(len(deadlines)) {
					requests = append(requests, encode(strings.Fields(fmt.Sprintf(get, key)))...)
					if value := fmt.Sprint("v", key); deadlines[key] > now+1 {
						want = fmt.Appendf(want, "$%d\r\n%s\r\n", len(value), value)
					} else {
						want = append(want, "$-1\r\n"...)
					}
				}
				require.True(t, bytes.Equal(want, p.feed(requests)), "%s, under %v, at %d ms", get, sweep, now+1)
			}
		}
	}
}
