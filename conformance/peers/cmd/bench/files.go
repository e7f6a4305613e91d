//go:build linux

package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/resp"
	"github.com/sellby-dev/sellby/server/sellbytest"
)

var kindsOfCollection = []string{"list", "set", "zset", "hash", "stream"}

// files has each server read what it wrote itself. The peers do not compress, which is faster, and neither does sellby.
func (b *bench) files() {
	programs := slices.Clone(b.programs)
	for i := 1; i < len(programs); i++ {
		programs[i].args = append(slices.Clone(programs[i].args), "--rdbcompression", "no")
	}
	keys, members := b.million()*3/2, b.million()/10
	var small, large []fill
	for _, kind := range kindsOfCollection {
		small = append(small, collection(kind, kind+"<key/10>", members).data...)
		large = append(large, collection(kind, kind, members).data...)
	}
	printTable("Files", header("Less is better", programs), slices.Concat(
		b.fileRows(programs, count(keys)+" strings with a TTL", fill{keys, setKey}),
		b.fileRows(programs, count(len(small)*members/10)+" collections of ten", small...),
		b.fileRows(programs, "five collections of "+count(members), large...),
	))

	trials := []trial{b.payloadTrial("string of 32 B", deep, fill{1, "SET k <32B>"}), b.payloadTrial("string of 1 MB", single, fill{1, "SET k <1MiB>"})}
	for _, kind := range kindsOfCollection {
		trials = append(trials,
			b.payloadTrial(kind+" of ten", deep, collection(kind, "k", 10).data[0]),
			b.payloadTrial(kind+" of 10,000", single, collection(kind, "k", 10_000).data[0]))
	}
	b.printTrials("Payloads, server CPU in ns a request", programs, trials...)
	b.printRollbacks()
}

// fileRows saves some data and loads it again.
func (b *bench) fileRows(programs []program, name string, data ...fill) (rows [][]string) {
	if !b.match.MatchString(name) {
		return nil
	}
	labels := []string{"SAVE, ms", "SAVE, CPU ms", "Longest wait in BGSAVE, ms", "Start and load, ms", "Start and load, CPU ms", "Resident MB once loaded"}
	figures := make([][]float64, len(labels))
	for _, p := range programs {
		values, err := b.saveAndLoad(p, data)
		if !b.note(name, err) {
			return nil
		}
		for i, value := range values {
			figures[i] = append(figures[i], value)
		}
	}
	for i, label := range labels {
		rows = append(rows, row(label+", "+name, figures[i], lead(figures[i])))
	}
	return rows
}

func (b *bench) saveAndLoad(p program, data []fill) (figures []float64, err error) {
	dir, err := os.MkdirTemp(b.dir, "")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	p.args = append(slices.Clone(p.args), "--dir", dir, "--save", "")
	err = b.with([]program{p}, func(servers []server) error {
		s := servers[0]
		if err := s.fill(data...); err != nil {
			return err
		}
		figures, err = b.medians(func() ([]float64, error) { return timeSave(s) })
		if err != nil {
			return err
		}
		wait, err := waitInBackgroundSave(b.ctx, s)
		figures = append(figures, wait...)
		return err
	})
	if err != nil {
		return nil, err
	}
	loading, err := b.medians(func() ([]float64, error) { return b.timeLoad(p) })
	return append(figures, loading...), err
}

// medians repeats a measurement of several figures.
func (b *bench) medians(measure func() ([]float64, error)) ([]float64, error) {
	var runs [][]float64
	for range pick(b, 3, 1) {
		figures, err := measure()
		if err != nil {
			return nil, err
		}
		runs = append(runs, figures)
	}
	medians := make([]float64, len(runs[0]))
	for i := range medians {
		var samples []float64
		for _, figures := range runs {
			samples = append(samples, figures[i])
		}
		medians[i] = median(samples)
	}
	return medians, nil
}

func millis(d time.Duration) float64 { return d.Seconds() * 1000 }

func timeSave(s server) ([]float64, error) {
	start, busy := time.Now(), s.cpu()
	err := s.fill(fill{1, "SAVE"})
	return []float64{millis(time.Since(start)), millis(s.cpu() - busy)}, err
}

func waitInBackgroundSave(ctx context.Context, s server) ([]float64, error) {
	return longestWait(s, func() error {
		if err := s.fill(fill{1, "BGSAVE"}); err != nil {
			return err
		}
		return s.awaitPersistence(ctx, "rdb_bgsave_in_progress:0")
	})
}

func (b *bench) timeLoad(p program) (figures []float64, err error) {
	start := time.Now()
	err = b.with([]program{p}, func(servers []server) error {
		s := servers[0]
		if err := s.awaitPersistence(b.ctx, "loading:0"); err != nil {
			return err
		}
		figures = []float64{millis(time.Since(start)), millis(s.cpu())}
		bytes, err := s.resident()
		figures = append(figures, bytes/1e6)
		return err
	})
	return figures, err
}

// awaitPersistence returns once that section of INFO has a line.
func (s server) awaitPersistence(ctx context.Context, line string) error {
	c := redis.NewClient(&redis.Options{Addr: s.Addr, ReadTimeout: time.Minute})
	defer c.Close()
	for {
		info, err := c.Info(ctx, "persistence").Result()
		if err != nil || slices.Contains(strings.Fields(info), line) {
			return err
		}
		time.Sleep(5 * time.Millisecond)
	}
}

// payloadTrial measures DUMP and RESTORE of the key k.
func (b *bench) payloadTrial(name string, sh shape, data fill) trial {
	return trial{[]string{"DUMP, " + name, "RESTORE, " + name}, func(s server) (costs []float64, err error) {
		if err := s.fill(data); err != nil {
			return nil, err
		}
		c := redis.NewClient(&redis.Options{Addr: s.Addr})
		defer c.Close()
		payload, err := c.Dump(b.ctx, "k").Result()
		if err != nil {
			return nil, err
		}
		for _, words := range [][]string{{"DUMP", "k"}, {"RESTORE", "k", "0", payload, "REPLACE"}} {
			var w resp.Writer
			w.Bulks(words...)
			requests := []batch{{slices.Repeat(w.Buf, sh.depth), sh.depth}}
			r, err := b.measure([]server{s}, script{slices.Repeat([][]batch{requests}, sh.clients), sh.depth})
			if err != nil {
				return nil, err
			}
			costs = append(costs, r.cpu[0])
		}
		return costs, nil
	}}
}

func (b *bench) printRollbacks() {
	var rows [][]string
	for _, keys := range []int{10, 1000, b.million() / 10} {
		name := count(keys) + " keys with a TTL, rolled back"
		if !b.match.MatchString(name) {
			continue
		}
		figures, err := b.timeRollback(keys)
		if b.note(name, err) {
			rows = append(rows, figureRow(name, figures))
		}
	}
	printTable("The fixture's snapshots", []string{"Elapsed µs", "Snapshot", "Rollback"}, rows)
}

func (b *bench) timeRollback(keys int) ([]float64, error) {
	srv, err := sellbytest.New(sellbytest.Frozen())
	if err != nil {
		return nil, err
	}
	defer srv.Close()
	for i := range keys {
		if err := srv.Set(fmt.Sprintf("key:%012d", i), strings.Repeat("v", 32), engine.In(time.Hour)); err != nil {
			return nil, err
		}
	}
	snapshot := srv.Snapshot()
	return b.medians(func() ([]float64, error) {
		return []float64{b.microsOf(func() { srv.Snapshot() }), b.microsOf(func() { srv.Rollback(snapshot) })}, nil
	})
}

// microsOf returns the mean time of a call, over one turn.
func (b *bench) microsOf(call func()) float64 {
	start, calls := time.Now(), 0
	for ; time.Since(start) < b.turn; calls++ {
		call()
	}
	return 1000 * millis(time.Since(start)) / float64(calls)
}
