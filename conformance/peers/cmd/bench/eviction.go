//go:build linux

package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"
)

func limit(size, policy string) fill {
	return fill{1, fmt.Sprintf("CONFIG SET maxmemory %s maxmemory-policy %s", size, policy)}
}

func (b *bench) eviction() {
	n := b.million()
	var groups []group
	for _, policy := range []string{"allkeys-lru", "allkeys-lfu", "volatile-lru", "volatile-ttl"} {
		// About a tenth of the keys fit, so most writes evict one.
		const write = "SET <key> <32B> PX 36<random>000"
		data := []fill{limit(strconv.Itoa(12*n), policy), {n, write}}
		groups = append(groups, group{name: policy, among: n, shape: deep, data: data, loads: []load{{"SET PX at the limit", write}}})
	}
	printCosts("Writes at the limit", b.programs, b.compare(b.programs, groups...))

	trials := []trial{
		{[]string{"Longest wait while " + count(2*n) + " keys are written into 64 MB, ms", "Resident MB afterwards"},
			func(s server) ([]float64, error) { return waitAtLimit(s, fill{2 * n, setKey}) }},
		{[]string{"Longest wait while " + count(n) + " keys are evicted down to 4 MB, ms"},
			func(s server) ([]float64, error) { return waitForLowerLimit(s, fill{n, setKey}) }},
	}
	for _, policy := range []string{"allkeys-lru", "allkeys-lfu"} {
		trials = append(trials, trial{
			[]string{"Misses on a Zipf load, " + policy + ", %", "Keys held meanwhile, " + policy},
			func(s server) ([]float64, error) {
				return zipfMisses(b.ctx, s, policy, pick(b, 12*time.Second, 2*time.Second))
			},
		})
	}
	b.printTrials("Waits and misses under eviction", b.programs, trials...)
}

func waitAtLimit(s server, writes fill) ([]float64, error) {
	wait, err := longestWait(s, func() error { return s.fill(limit("64mb", "allkeys-lru"), writes) })
	if err != nil {
		return nil, err
	}
	bytes, err := s.resident()
	return append(wait, bytes/1e6), err
}

func waitForLowerLimit(s server, data fill) ([]float64, error) {
	if err := s.fill(data); err != nil {
		return nil, err
	}
	return longestWait(s, func() error {
		defer time.Sleep(settle)
		return s.fill(limit("4mb", "allkeys-lru"))
	})
}

// zipfMisses limits a server to what a number of keys take there, and writes ten times as many with Zipf's
// distribution. A write that evicts is a miss. The load is slow, since Redis tells idle times apart only to the second.
func zipfMisses(ctx context.Context, s server, policy string, length time.Duration) ([]float64, error) {
	const held, perBatch, interval = 10_000, 100, 10 * time.Millisecond
	control := redis.NewClient(&redis.Options{Addr: s.Addr, PoolSize: 1})
	defer control.Close()
	info := func(section, name string) float64 {
		figure, _ := strconv.ParseFloat(control.InfoMap(ctx).Item(section, name), 64)
		return figure
	}
	c, err := s.dial()
	if err != nil {
		return nil, err
	}
	defer c.Close()
	if err := s.fill(fill{held, "SET <key> <32B>"}); err != nil {
		return nil, err
	}
	if err := s.fill(limit(fmt.Sprintf("%.0f", info("Memory", "used_memory")), policy)); err != nil {
		return nil, err
	}

	zipf, write := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.01, 1, 10*held), parse("SET <key> <32B>")
	batches, pace := int(length/interval), time.Tick(interval)
	var evictedBefore float64
	for i := range batches {
		if i == batches/2 {
			evictedBefore = info("Stats", "evicted_keys")
		}
		<-pace
		// The keys that it starts with are not the popular ones.
		if _, err := c.exchange(write.batch(perBatch, func() int { return held + int(zipf.Uint64()) })); err != nil {
			return nil, err
		}
	}
	misses := 100 * (info("Stats", "evicted_keys") - evictedBefore) / float64((batches-batches/2)*perBatch)
	keys, err := control.DBSize(ctx).Result()
	return []float64{misses, float64(keys)}, err
}
