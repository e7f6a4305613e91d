package engine_test

import (
	"bytes"
	"fmt"
	"io"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/rdb"
)

func BenchmarkFile(b *testing.B) {
	for _, keys := range []int{150_000, 1_500_000} {
		_, db := frozenDB(b, engine.SweepSampled)
		for i := range keys {
			require.NoError(b, db.Set(fmt.Sprintf("key:%012d", i), fmt.Sprintf("value:%026d", i), engine.In(time.Hour+time.Duration(i))))
		}
		file := savedFile(b, db)
		each := func(name string, run func() error) {
			b.Run(fmt.Sprint(name, "/", keys), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					require.NoError(b, run())
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*keys), "ns/key")
			})
		}
		each("save", func() error { return db.SaveAll(io.Discard, engine.SaveOptions{}) })
		each("load", func() error {
			_, err := db.LoadAll(bytes.NewReader(file), engine.LoadOptions{})
			return err
		})
		each("scan", func() error {
			r, err := rdb.NewReader(bytes.NewReader(file))
			for err == nil {
				_, err = r.Next()
			}
			if err == io.EOF {
				return nil
			}
			return err
		})
	}
}

func BenchmarkPayload(b *testing.B) {
	for _, size := range []int{10, 10_000} {
		_, db := frozenDB(b, engine.SweepSampled)
		for i := range size {
			member := fmt.Sprint("member:", i)
			must(db.RPush("list", member))
			must(db.SAdd("set", member))
			must(db.ZIncrBy("zset", member, float64(i)))
			must(db.HSet("hash", engine.Pair{Name: member, Value: "value"}))
			must(db.XAdd("stream", engine.XAddOptions{}, engine.Pair{Name: "field", Value: member}))
		}
		for _, key := range []string{"list", "set", "zset", "hash", "stream"} {
			payload := must(db.Serialize(key, 0))
			b.Run(fmt.Sprint("dump/", key, "/", size), func(b *testing.B) {
				for b.Loop() {
					must(db.Serialize(key, 0))
				}
			})
			b.Run(fmt.Sprint("restore/", key, "/", size), func(b *testing.B) {
				for b.Loop() {
					if err := db.Restore(key, payload, engine.RestoreOptions{Replace: true}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
