package engine

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// benchmarkSweep times the reclaiming of one item, among those that fill adds.
func benchmarkSweep(b *testing.B, items int, fill func(db *DB, i int)) {
	for range b.N {
		b.StopTimer()
		e := New(Config{Frozen: true})
		for i := range items {
			fill(e.DB(0), i)
		}
		b.StartTimer()
		_ = e.Advance(time.Minute)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*items), "ns/item")
}

var benchmarkValue = strings.Repeat("v", 32)

func BenchmarkSweepKeys(b *testing.B) {
	benchmarkSweep(b, 1_000_000, func(db *DB, i int) {
		_ = db.Set(fmt.Sprintf("%016d", i), benchmarkValue, In(time.Second))
	})
}

func BenchmarkSweepFields(b *testing.B) {
	benchmarkSweep(b, 500_000, func(db *DB, i int) {
		key := fmt.Sprintf("%016d", i/5)
		_, _ = db.HSetEx(key, In(time.Second), Guard{}, Pair{fmt.Sprint("due:", i%5), benchmarkValue})
		_, _ = db.HSetEx(key, In(time.Hour), Guard{}, Pair{fmt.Sprint("kept:", i%5), benchmarkValue})
	})
}
