package command

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/resp"
)

// BenchmarkPipeline times a command from its bytes to its reply's, with no connection. It is the one to profile.
func BenchmarkPipeline(b *testing.B) {
	value := strings.Repeat("v", 32)
	set, hsetex := "SET %016d "+value+" PX 3600000", "HSETEX %016d PX 3600000 FIELDS 1 field "+value
	for _, keys := range []int{5_000, 500_000} {
		for _, load := range [][2]string{
			{set, set}, {set, "GET %016d"}, {set, "PTTL %016d"}, {set, "PEXPIRE %016d 3600000"},
			{hsetex, "HGETEX %016d PX 3600000 FIELDS 1 field"},
		} {
			b.Run(fmt.Sprint(strings.Fields(load[1])[0], "/", keys), func(b *testing.B) {
				p := newTestHub(b, engine.Config{}, Config{}).connect(b)
				var requests bytes.Buffer
				for i := range keys {
					p.ask(strings.Fields(fmt.Sprintf(load[0], i))...)
					requests.Write(encode(strings.Fields(fmt.Sprintf(load[1], rand.IntN(keys)))))
				}
				var input resp.Framer
				batchSize := maxBatch * requests.Len() / keys
				b.ResetTimer()
				for i := 0; i < b.N; i += maxBatch {
					p.request, p.output = requests.Bytes()[i/maxBatch%(keys/maxBatch)*batchSize:][:batchSize], p.output[:0]
					for len(p.request) > 0 {
						for _, _ = input.Fill(p); p.session.Run(&input); {
						}
					}
				}
			})
		}
	}
}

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
