package engine_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/frontend"
)

// benchmarkSweep times the reclaiming of one item, among those that fill adds.
func benchmarkSweep(b *testing.B, items int, fill func(db *engine.DB, i int)) {
	for range b.N {
		b.StopTimer()
		e := engine.New(engine.Config{Frozen: true})
		for i := range items {
			fill(e.DB(0), i)
		}
		b.StartTimer()
		require.NoError(b, e.Advance(time.Minute))
		require.EqualValues(b, items, e.Stats().ExpiredKeys+e.Stats().ExpiredFields)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*items), "ns/item")
}

var benchmarkValue = strings.Repeat("v", 32)

func BenchmarkSweepKeys(b *testing.B) {
	benchmarkSweep(b, 1_000_000, func(db *engine.DB, i int) {
		_ = db.Set(fmt.Sprintf("%016d", i), benchmarkValue, engine.In(time.Second))
	})
}

func BenchmarkSweepFields(b *testing.B) {
	benchmarkSweep(b, 500_000, func(db *engine.DB, i int) {
		key := fmt.Sprintf("%016d", i/5)
		_, _ = db.HSetEx(key, engine.In(time.Second), engine.Guard{}, engine.Pair{Name: fmt.Sprint("due:", i%5), Value: benchmarkValue})
		_, _ = db.HSetEx(key, engine.In(time.Hour), engine.Guard{}, engine.Pair{Name: fmt.Sprint("kept:", i%5), Value: benchmarkValue})
	})
}

func BenchmarkStream(b *testing.B) {
	for _, n := range []int{1000, 1_000_000} {
		e, db := streamWithGroup(b, n)
		_, err := db.XReadGroup("g", "c", engine.XReadGroupOptions{}, engine.StreamCursor{Key: "s", After: engine.Undelivered})
		require.NoError(b, err)
		run := func(name string, op func(db *frontend.DB, id engine.StreamID)) {
			b.Run(fmt.Sprintf("%s/%d", name, n), func(b *testing.B) {
				tx := frontend.NewTx(e)
				tx.Begin()
				defer tx.End()
				for i := 0; b.Loop(); i++ {
					op(tx.DB(0), engine.StreamID{Millis: uint64(1 + i*7919%n)})
				}
			})
		}
		run("XRange", func(db *frontend.DB, id engine.StreamID) { _, _ = db.XRange("s", id, engine.MaxStreamID, 10) })
		run("XRevRange", func(db *frontend.DB, id engine.StreamID) { _, _ = db.XRevRange("s", id, engine.StreamID{}, 10) })
		run("XPending", func(db *frontend.DB, _ engine.StreamID) { _, _ = db.XPending("s", "g") })
		run("XInfoStreamFull", func(db *frontend.DB, _ engine.StreamID) { _, _ = db.XInfoStreamFull("s", 10) })
		run("XClaim", func(db *frontend.DB, id engine.StreamID) { _, _ = db.XClaim("s", "g", "d", engine.XClaimOptions{}, id) })
		run("XAutoClaim", func(db *frontend.DB, id engine.StreamID) {
			_, _ = db.XAutoClaim("s", "g", "c", engine.XAutoClaimOptions{From: id, Count: 10})
		})
		run("XReadGroupClaim", func(db *frontend.DB, _ engine.StreamID) {
			_, _ = db.XReadGroup("g", "c", engine.XReadGroupOptions{Count: 1, Claim: true}, engine.StreamCursor{Key: "s", After: engine.Undelivered})
		})
		run("XAddMaxLen", func(db *frontend.DB, _ engine.StreamID) {
			_, _ = db.XAdd("s", engine.XAddOptions{Trim: engine.StreamTrim{By: engine.TrimMaxLen, MaxLen: n}}, jobField)
		})
		run("XAddReadAckDel", func(db *frontend.DB, _ engine.StreamID) {
			_ = db.XGroupSetID("s", "g", engine.GroupStart{AtEnd: true})
			id, _ := db.XAdd("s", engine.XAddOptions{}, jobField)
			_, _ = db.XReadGroup("g", "c", engine.XReadGroupOptions{}, engine.StreamCursor{Key: "s", After: engine.Undelivered})
			_, _ = db.XAckDel("s", "g", engine.OnlyAcked, id)
		})
	}
}
