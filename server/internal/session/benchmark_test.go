package session

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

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
				p := newLendingHub(b, engine.Config{}).connect(b)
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
						for _, _ = input.Fill(p); p.session.Run(&input, true) == Ready; {
						}
					}
				}
			})
		}
	}
}
