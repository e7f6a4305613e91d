package engine_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
)

func TestHRandFieldDrawsOnlyLiveFields(t *testing.T) {
	for form, fields := range map[string]int{"packed": 100, "table": 2000} {
		t.Run(form, func(t *testing.T) {
			e := engine.NewChecked(t, engine.Config{Frozen: true, Sweep: engine.SweepOff})
			db, live := e.DB(0), map[engine.Pair]bool{}
			for i := range fields {
				pair, expiry := engine.Pair{Name: strconv.Itoa(i), Value: strconv.Itoa(-i)}, engine.In(time.Second)
				if i%2 == 0 {
					live[pair], expiry = true, engine.NoExpiry
				}
				_, err := db.HSetEx("h", expiry, engine.Guard{}, pair)
				require.NoError(t, err)
			}
			require.NoError(t, e.Advance(time.Second))

			for _, count := range []int{-20 * fields, 1, 20, fields/2 - 1, fields} {
				drawn, err := db.HRandField("h", count)
				require.NoError(t, err)
				distinct := map[engine.Pair]bool{}
				for _, pair := range drawn {
					require.True(t, live[pair], pair)
					distinct[pair] = true
				}
				if count < 0 {
					assert.Len(t, drawn, -count)
					assert.Len(t, distinct, len(live))
				} else {
					assert.Len(t, drawn, min(count, len(live)))
					assert.Len(t, distinct, len(drawn))
				}
			}
		})
	}
}
