package audit

import (
	"bufio"
	"encoding/binary"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"
)

var benchmarkKeys = flag.Int("keys", 1_000_000, "how many keys BenchmarkFile audits")

// BenchmarkFile spreads the deadlines over a month, which fills the calendar again and again.
func BenchmarkFile(b *testing.B) {
	path := filepath.Join(b.TempDir(), "dump.rdb")
	file, err := os.Create(path)
	require.NoError(b, err)
	w, rng := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 1))
	fmt.Fprintf(w, "REDIS0009\xfa\x05ctime\x0a%d\xfe\x00", present/1000)
	for i := range *benchmarkKeys {
		name := fmt.Sprintf([]string{"session:%016x", "app:user:%d:cart", "page/%016x/html"}[i%3], rng.Uint64())
		deadline := binary.LittleEndian.AppendUint64(nil, uint64(present+rng.Int64N(30*day.Milliseconds())))
		fmt.Fprintf(w, "\xfc%s\x00%c%s\x20%032d", deadline, len(name), name, i)
	}
	fmt.Fprint(w, "\xff\x00\x00\x00\x00\x00\x00\x00\x00")
	require.NoError(b, w.Flush())
	require.NoError(b, file.Close())
	for b.Loop() {
		r, err := File(b.Context(), path, Options{Progress: func(_, _ int64) {}})
		require.NoError(b, err)
		require.EqualValues(b, *benchmarkKeys, r.Keys)
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(b.N**benchmarkKeys)/b.Elapsed().Seconds(), "keys/s")
	b.ReportMetric(float64(memory.Sys)/1e6, "MB")
}
