package peers

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/resp"
)

// errorOf drops a call's result.
func errorOf[T any](_ T, err error) error { return err }

// An operation is a command, and the same as a call of the Go API.
type operation struct {
	line string
	call func(*engine.DB) error
}

var (
	hour     = engine.In(time.Hour)
	megabyte = strings.Repeat("v", 1<<20)
)

var onOneElement = []operation{
	{"SET k v PX 3600000", func(db *engine.DB) error { return db.Set("k", "v", hour) }},
	{"PEXPIRE hash 3600000", func(db *engine.DB) error { return errorOf(db.Expire("hash", hour, 0)) }},
	{"HGETEX hash PX 3600000 FIELDS 1 m1", func(db *engine.DB) error { return errorOf(db.HGetEx("hash", hour, "m1")) }},
	{"LMOVE list list LEFT RIGHT", func(db *engine.DB) error { return errorOf(db.LMove("list", "list", engine.Left, engine.Right)) }},
	{"SISMEMBER set m1", func(db *engine.DB) error { return errorOf(db.SIsMember("set", "m1")) }},
	{"ZINCRBY zset 1 m1", func(db *engine.DB) error { return errorOf(db.ZIncrBy("zset", "m1", 1)) }},
	{"XADD stream MAXLEN 10 * f v", func(db *engine.DB) error {
		capped := engine.XAddOptions{Trim: engine.StreamTrim{By: engine.TrimMaxLen, MaxLen: 10}}
		return errorOf(db.XAdd("stream", capped, engine.Pair{Name: "f", Value: "v"}))
	}},
	{"SETBIT bitmap 7 1", func(db *engine.DB) error { return errorOf(db.SetBit("bitmap", 7, true)) }},
	{"PFADD hll m1", func(db *engine.DB) error { return errorOf(db.PFAdd("hll", "m1")) }},
	{"GEODIST geo m1 m2", func(db *engine.DB) error { return errorOf(db.GeoDist("geo", "m1", "m2", engine.Meters)) }},
}

var onWholeValues = []operation{
	{"SET k " + megabyte, func(db *engine.DB) error { return db.Set("k", megabyte, engine.NoExpiry) }},
	{"GET bitmap", func(db *engine.DB) error { return errorOf(db.Get("bitmap")) }},
	{"HGETALL hash", func(db *engine.DB) error { return errorOf(db.HGetAll("hash")) }},
	{"LRANGE list 0 -1", func(db *engine.DB) error { return errorOf(db.LRange("list", 0, -1)) }},
	{"SMEMBERS set", func(db *engine.DB) error { return errorOf(db.SMembers("set")) }},
	{"ZRANGE zset 0 -1", func(db *engine.DB) error { return errorOf(db.ZRange("zset", engine.ByRank(0, -1))) }},
	{"XRANGE stream - +", func(db *engine.DB) error {
		return errorOf(db.XRange("stream", engine.StreamID{}, engine.MaxStreamID, 0))
	}},
	{"BITCOUNT bitmap", func(db *engine.DB) error { return errorOf(db.BitCount("bitmap", engine.BitRange{})) }},
	{"PFMERGE hll hll", func(db *engine.DB) error { return db.PFMerge("hll", "hll") }},
	{"GEOSEARCH geo FROMMEMBER m1 BYRADIUS 1e7 m", func(db *engine.DB) error {
		return errorOf(db.GeoSearch("geo", engine.GeoQuery{FromMember: true, Member: "m1", Radius: 1e7}))
	}},
}

// fillEachType gives ARGV[1] members to a key of each type, and makes a bitmap of a megabyte.
const fillEachType = `redis.call('SETRANGE', 'bitmap', 2^20 - 1, 'x')
for i = 1, ARGV[1] do
	local m = 'm' .. i
	redis.call('HSET', 'hash', m, 'v') redis.call('RPUSH', 'list', m) redis.call('SADD', 'set', m) redis.call('ZADD', 'zset', i, m)
	redis.call('XADD', 'stream', '*', 'f', m) redis.call('PFADD', 'hll', m) redis.call('GEOADD', 'geo', i / 1000, i % 10, m)
end`

// BenchmarkInterfaces runs a command of each family in every way that there is to reach the engine.
func BenchmarkInterfaces(b *testing.B) {
	for _, op := range onOneElement {
		b.Run(split(op.line)[0], func(b *testing.B) { op.benchmark(b, 10, 1000) })
	}
	for _, op := range onWholeValues {
		b.Run(split(op.line)[0]+",large", func(b *testing.B) { op.benchmark(b, 10_000, 5) })
	}
}

// benchmark has a script make several calls, so that its own round trip hardly counts.
func (op operation) benchmark(b *testing.B, members, calls int) {
	srv, words := startSellby(b), split(op.line)
	defer srv.Close()
	conn, err := srv.Dial(b.Context(), "", "")
	require.NoError(b, err)
	memory, tcp := client{b, conn, resp.NewReader(conn)}, connect(b, srv.Addr())
	require.NoError(b, memory.request("EVAL", fillEachType, "0", strconv.Itoa(members))())

	b.Run("Go", func(b *testing.B) { repeat(b, func() error { return op.call(srv.Engine().DB(0)) }) })
	b.Run("Dial", func(b *testing.B) { repeat(b, memory.request(words...)) })
	b.Run("TCP", func(b *testing.B) { repeat(b, tcp.request(words...)) })
	b.Run("Lua", func(b *testing.B) {
		script := fmt.Sprintf("for i = 1, %d do redis.call('%s') end", calls, strings.Join(words, "', '"))
		repeat(b, memory.request("EVALSHA", memory.do("SCRIPT", "LOAD", script).Text, "0"))
		b.ReportMetric(float64(b.Elapsed())/float64(b.N*calls), "ns/op")
	})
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
		for left := 1; left > 0; left-- {
			token, err := c.replies.Token()
			if err != nil || token.Kind == resp.Error {
				return cmp.Or(err, fmt.Errorf("%s: %s", words[0], token.Text))
			}
			left += max(token.Len, 0)
		}
		return nil
	}
}
