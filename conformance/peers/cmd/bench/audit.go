//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// incident is so many keys of four patterns: a leak, a cliff, and TTLs that run to hours and to months.
func incident(keys int) []fill {
	return []fill{
		{keys / 10, "HSET app:basket:<i> item <32B>"},
		{keys / 5, fmt.Sprintf("SET page/<i>/html <32B> PXAT %d", time.Now().Add(time.Hour).UnixMilli())},
		{keys / 2, "SET session:<random>f<i>e <32B> EX 1<i%100000>00"},
		{keys / 5, "SET user:<i>:profile <32B> EX 7<i%1000>0"},
	}
}

// A reader is a program that goes through all the keys.
type reader struct {
	name  string
	words []string
	proof string // in its output, if it has seen them all
}

// audit times sellby audit on a Redis and on its file, beside the redis-cli that came with that Redis.
func (b *bench) audit() {
	keys, file := b.million(), filepath.Join(b.dir, "dump.rdb")
	defer os.Remove(file) // or the next Redis would load it
	sellby, redis := b.programs[0], b.programs[1]
	var rows [][]string
	b.note("audit", b.with([]program{redis}, func(servers []server) error {
		s, url := servers[0], "redis://"+servers[0].Addr
		if err := s.fill(append(incident(keys), fill{1, "SAVE"})...); err != nil {
			return err
		}
		total := strconv.Itoa(keys)
		for _, r := range []reader{
			{"`redis-cli --memkeys`", []string{filepath.Join(filepath.Dir(redis.path), "redis-cli"), "-u", url, "--memkeys"}, "Sampled " + total},
			{"`sellby audit --url`", []string{sellby.path, "audit", "--json", "--url", url}, `"keys":` + total},
			{"`sellby audit dump.rdb`", []string{sellby.path, "audit", "--json", file}, `"keys":` + total},
		} {
			if !b.match.MatchString(r.name) {
				continue
			}
			figures, err := b.timeReader(r, s, keys)
			if b.note(r.name, err) {
				rows = append(rows, figureRow(r.name, figures))
			}
		}
		return nil
	}))
	printTable("The audit", []string{count(keys) + " keys on Redis", "seconds", "keys a second", "its own CPU, s", "Redis's CPU, s"}, rows)
}

func (b *bench) timeReader(r reader, s server, keys int) ([]float64, error) {
	cmd := exec.CommandContext(b.ctx, r.words[0], r.words[1:]...)
	began, serverBefore := time.Now(), s.cpu()
	out, err := cmd.CombinedOutput()
	seconds, serverCPU := time.Since(began).Seconds(), s.cpu()-serverBefore
	if err != nil {
		return nil, fmt.Errorf("%w: %s", err, out)
	}
	if !strings.Contains(string(out), r.proof) {
		return nil, fmt.Errorf("its output lacks %q", r.proof)
	}
	ownCPU := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	return []float64{seconds, float64(keys) / seconds, ownCPU.Seconds(), serverCPU.Seconds()}, nil
}
