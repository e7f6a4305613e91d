package peers

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/resp"
)

// errorOf drops a call's result.
func errorOf[T any](_ T, err error) error { return err }

// BenchmarkInterfaces runs one command of each family in every way that there is to reach the engine.
func BenchmarkInterfaces(b *testing.B) {
	hour := engine.In(time.Hour)
	for _, c := range []struct {
		line string
		call func(*engine.DB) error
	}{
		{"SET k v PX 3600000", func(db *engine.DB) error { return db.Set("k", "v", hour) }},
		{"PEXPIRE hash 3600000", func(db *engine.DB) error { return errorOf(db.Expire("hash", hour, 0)) }},
		{"HGETEX hash PX 3600000 FIELDS 1 f", func(db *engine.DB) error { return errorOf(db.HGetEx("hash", hour, "f")) }},
		{"LMOVE list list LEFT RIGHT", func(db *engine.DB) error { return errorOf(db.LMove("list", "list", engine.Left, engine.Right)) }},
		{"SISMEMBER set m", func(db *engine.DB) error { return errorOf(db.SIsMember("set", "m")) }},
		{"ZINCRBY zset 1 m", func(db *engine.DB) error { return errorOf(db.ZIncrBy("zset", "m", 1)) }},
	} {
		words := split(c.line)
		b.Run(words[0], func(b *testing.B) {
			srv := startSellby(b)
			defer srv.Close()
			conn, err := srv.Dial(b.Context(), "", "")
			require.NoError(b, err)
			memory, tcp := client{b, conn, resp.NewReader(conn)}, connect(b, srv.Addr())
			for _, line := range []string{"HSET hash f v", "RPUSH list a b", "SADD set m"} {
				require.Equal(b, resp.Integer, memory.say(line).Kind)
			}

			b.Run("Go", func(b *testing.B) { repeat(b, func() error { return c.call(srv.Engine().DB(0)) }) })
			b.Run("Dial", func(b *testing.B) { repeat(b, memory.request(words...)) })
			b.Run("TCP", func(b *testing.B) { repeat(b, tcp.request(words...)) })
			b.Run("Lua", func(b *testing.B) {
				const calls = 1000 // so that the round trip hardly counts
				script := fmt.Sprintf("for i = 1, %d do redis.call('%s') end", calls, strings.Join(words, "', '"))
				repeat(b, memory.request("EVAL", script, "0"))
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*calls), "ns/op")
			})
		})
	}
}

func repeat(b *testing.B, call func() error) {
	for b.Loop() {
		if err := call(); err != nil {
			b.Fatal(err)
		}
	}
}

// request returns a function that makes one round trip with a command, which is encoded only once.
func (c client) request(words ...string) func() error {
	var w resp.Writer
	w.Bulks(words...)
	require.NoError(c.t, c.conn.SetDeadline(time.Time{}))
	return func() error {
		if _, err := c.conn.Write(w.Buf); err != nil {
			return err
		}
		reply, err := c.replies.Read()
		if reply.Kind == resp.Error {
			return fmt.Errorf("%s: %s", words[0], reply.Text)
		}
		return err
	}
}
