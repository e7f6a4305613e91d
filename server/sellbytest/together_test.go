package sellbytest_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/server/sellbytest"
)

// A ledger knows the keys of a server from what was written and what was announced as gone.
type ledger struct {
	t                *testing.T
	srv              *sellbytest.Server
	deadlines        map[string]time.Time
	announced        []sellbytest.Reply
	evicted, expired int
}

// settle takes the announced keys off the books, and requires the server to hold just the others.
func (l *ledger) settle() {
	now := l.srv.Now()
	for _, message := range l.announced {
		channel, key := message.Items[2].Text, message.Items[3].Text
		deadline, known := l.deadlines[key]
		require.True(l.t, known, "%s went twice", key)
		require.Equal(l.t, strings.HasSuffix(channel, ":expired"), !deadline.After(now), "%s on %s", key, channel)
		delete(l.deadlines, key)
		if deadline.After(now) {
			l.evicted++
		} else {
			l.expired++
		}
	}
	l.announced = nil
	require.Equal(l.t, len(l.deadlines), l.srv.Len())
}

func TestEveryKeyIsAccountedForUnderEvictionExpiryScriptsAndRollbacks(t *testing.T) {
	const limit, pair = 100_000, "for i = 1, 2 do redis.call('SET', KEYS[i], ARGV[1], 'PX', ARGV[2]) end return redis.call('EXISTS', unpack(KEYS))"
	for seed, policy := range []string{"allkeys-lru", "allkeys-lfu", "allkeys-random", "volatile-lrm", "volatile-ttl"} {
		t.Run(policy, func(t *testing.T) {
			t.Parallel()
			srv := sellbytest.Start(t, sellbytest.Frozen(), sellbytest.Config("notify-keyspace-events", "Exe"),
				sellbytest.Config("maxmemory", strconv.Itoa(limit)), sellbytest.Config("maxmemory-policy", policy))
			books := &ledger{t: t, srv: srv, deadlines: map[string]time.Time{}}
			listener := srv.Local(func(message sellbytest.Reply) { books.announced = append(books.announced, message) })
			defer listener.Close()
			_, err := listener.Do("PSUBSCRIBE", "__keyevent@0__:*")
			require.NoError(t, err)

			rng := rand.New(rand.NewPCG(uint64(seed), 0))
			snapshot, saved := srv.Snapshot(), map[string]time.Time{}
			for step := range 1500 {
				switch draw := rng.IntN(100); {
				case draw < 88:
					keys, millis := []string{fmt.Sprint("a", step), fmt.Sprint("b", step)}, 1+rng.IntN(3000)
					existing, err := srv.Do("EVAL", pair, "2", keys[0], keys[1], strings.Repeat("v", rng.IntN(1200)), strconv.Itoa(millis))
					require.NoError(t, err)
					require.Equal(t, "2", existing.Text, "nothing is evicted from under a script")
					for _, key := range keys {
						books.deadlines[key] = srv.Now().Add(time.Duration(millis) * time.Millisecond)
					}
				case draw < 97:
					srv.Advance(time.Duration(rng.IntN(200)) * time.Millisecond)
				case draw < 99:
					snapshot, saved = srv.Snapshot(), maps.Clone(books.deadlines)
				default:
					srv.Rollback(snapshot)
					books.deadlines = maps.Clone(saved)
				}
				books.settle()
				require.Less(t, srv.Engine().Memory().Used, int64(limit+4000))
			}
			assert.ElementsMatch(t, slices.Collect(maps.Keys(books.deadlines)), srv.Keys("*"))
			assert.Positive(t, min(books.evicted, books.expired))
		})
	}
}
