//go:build linux

package main

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// A trial takes figures from one fresh server at a time. Less is better for each.
type trial struct {
	names []string
	run   func(server) ([]float64, error)
}

const settle = 3 * time.Second

func footprints(n int) []trial {
	many := count(n)
	return []trial{
		{[]string{"Resident bytes a key with a TTL, " + many + " keys", "CPU of an idle server that holds them, µs a second"},
			func(s server) ([]float64, error) { return footprint(s, fill{n, setKey}) }},
		{[]string{"Resident bytes a field with a TTL, " + many + " fields, ten to a hash"},
			func(s server) ([]float64, error) {
				return footprint(s, fill{n, "HSETEX <key/10> PX 3600000 FIELDS 1 field:<i%10> <32B>"})
			}},
	}
}

// memberFootprints has n members of each type in one key, then ten to a key, and then in
// keys that grow side by side to seven, as an application's do.
func memberFootprints(n int) (trials []trial) {
	side := n * 12 / 100
	for _, layout := range []struct {
		name, key string
		members   int
	}{
		{"in one key", "big", n}, {"ten to a key", "<key/10>", n},
		{"seven to a key, grown side by side", fmt.Sprintf("<key%%%d>", side), 7 * side},
	} {
		for _, kind := range []string{"list", "set", "zset", "hash", "stream"} {
			trials = append(trials, trial{
				[]string{fmt.Sprintf("Resident bytes a member of a %s, %s members, %s", kind, count(layout.members), layout.name)},
				func(s server) ([]float64, error) {
					return footprint(s, collection(kind, layout.key, layout.members).data[0])
				},
			})
		}
	}
	return append(trials, trial{
		[]string{"Resident bytes a field with a TTL, " + count(7*side) + " fields, seven to a hash, grown side by side"},
		func(s server) ([]float64, error) {
			return footprint(s, fill{7 * side, fmt.Sprintf("HSETEX <key%%%d> PX 3600000 FIELDS 1 field:<i/%[1]d> <32B>", side)})
		},
	})
}

func (b *bench) memory() {
	n := b.million()
	many := count(n)
	b.printTrials("Memory and waits", b.programs, slices.Concat(footprints(n), memberFootprints(n), []trial{
		{[]string{fmt.Sprintf("Resident MB %v after %s keys have expired", settle, many)},
			func(s server) ([]float64, error) { return leftOver(s, n) }},
		{[]string{"Resident MB a second after FLUSHALL of " + many + " keys"},
			func(s server) ([]float64, error) {
				return residentAfter(s, fill{n, setKey}, fill{1, "FLUSHALL"})
			}},
		{[]string{"Resident MB after 4,000 small hashes have each lost a value of 30 KB"},
			func(s server) ([]float64, error) {
				return residentAfter(s, fill{4000, "HSET <key> small 1 large <30KB>; HDEL <key> large"})
			}},
		{[]string{"Longest wait while the table grows to " + count(4*n) + " keys, ms"},
			func(s server) ([]float64, error) {
				return longestWait(s, func() error { return s.fill(fill{4 * n, setKey}) })
			}},
		{[]string{"Longest wait while the " + many + " fields of one hash expire, ms"},
			func(s server) ([]float64, error) {
				return waitInExpiry(s, fill{n, "HSET big <key> <32B>"}, fill{n, "HPEXPIREAT big %d FIELDS 1 <key>"})
			}},
		{[]string{"Longest wait while a hash of " + many + " fields expires as a key, ms"},
			func(s server) ([]float64, error) {
				return waitInExpiry(s, fill{n, "HSET big <key> <32B>"}, fill{1, "PEXPIREAT big %d"})
			}},
	})...)
}

func (b *bench) printTrials(title string, programs []program, trials ...trial) {
	var rows [][]string
	for _, t := range trials {
		figures := b.try(programs, t)
		for i := range figures {
			rows = append(rows, row(t.names[i], figures[i], lead(figures[i])))
		}
	}
	printTable(title, header("Less is better", programs), rows)
}

// try returns a trial's figures by name and program, or none if it is left out or fails.
func (b *bench) try(programs []program, t trial) [][]float64 {
	if !b.match.MatchString(fmt.Sprint(t.names)) {
		return nil
	}
	figures := make([][]float64, len(t.names))
	for _, p := range programs {
		if !b.note(t.names[0], b.with([]program{p}, func(servers []server) error {
			values, err := t.run(servers[0])
			for i := range min(len(values), len(figures)) {
				figures[i] = append(figures[i], values[i])
			}
			return err
		})) {
			return nil
		}
	}
	return figures
}

// scale compares the cost of a key among ten million with that among one million.
func (b *bench) scale() {
	b.printGrowth("Growth with the number of keys", b.million(), 10*b.million(), func(programs []program, n int) []result {
		g := keys(n, deep, setAndGet...)
		g.name = "keys"
		results := b.compare(programs, g)
		reclaim := trial{[]string{"Reclaim, keys"}, func(s server) ([]float64, error) { return reclaimCost(s, n) }}
		for _, costs := range b.try(programs, reclaim) {
			results = append(results, result{name: reclaim.names[0], cpu: costs})
		}
		return results
	})
}

// footprint returns the resident bytes that each request of a fill adds, and the CPU of the server at rest afterwards.
func footprint(s server, f fill) ([]float64, error) {
	before, errBefore := s.resident()
	errFill := s.fill(f)
	time.Sleep(time.Second)
	busy := s.cpu()
	time.Sleep(time.Second)
	after, errAfter := s.resident()
	return []float64{(after - before) / float64(f.n), float64((s.cpu() - busy).Microseconds())}, errors.Join(errBefore, errFill, errAfter)
}

func residentAfter(s server, fills ...fill) ([]float64, error) {
	if err := s.fill(fills...); err != nil {
		return nil, err
	}
	time.Sleep(time.Second)
	bytes, err := s.resident()
	return []float64{bytes / 1e6}, err
}

func leftOver(s server, n int) ([]float64, error) {
	if _, err := reclaimCost(s, n); err != nil {
		return nil, err
	}
	bytes, err := s.resident()
	return []float64{bytes / 1e6}, err
}

// reclaimCost lets the server settle once it is empty, so that what it puts off, such as collecting garbage, counts.
func reclaimCost(s server, n int) ([]float64, error) {
	if err := s.doom(fill{n, setKey}, fill{n, "PEXPIREAT <key> %d"}); err != nil {
		return nil, err
	}
	before := s.cpu()
	err := s.awaitEmpty()
	time.Sleep(settle)
	return []float64{float64(s.cpu()-before) / float64(n)}, err
}

func waitInExpiry(s server, data, expire fill) ([]float64, error) {
	if err := s.doom(data, expire); err != nil {
		return nil, err
	}
	return longestWait(s, s.awaitEmpty)
}

// doom writes data, gives all of it one deadline, and returns just before that.
func (s server) doom(data, expire fill) error {
	start := time.Now()
	if err := s.fill(data); err != nil {
		return err
	}
	const margin = 20 * time.Millisecond
	expected := time.Since(start).Seconds() * float64(expire.n) / float64(data.n)
	deadline := time.Now().Add(time.Duration((1.5*expected + 0.5) * float64(time.Second)))
	if err := s.fill(fill{expire.n, fmt.Sprintf(expire.template, deadline.UnixMilli())}); err != nil {
		return err
	}
	if time.Until(deadline) < margin {
		return fmt.Errorf("%s: the deadline came before it was set everywhere: is the machine busy?", s.name)
	}
	time.Sleep(time.Until(deadline) - margin)
	return nil
}

// awaitEmpty asks with DBSIZE, which expires nothing.
func (s server) awaitEmpty() error {
	c, err := s.dial()
	if err != nil {
		return err
	}
	defer c.Close()
	for start, size := time.Now(), request("DBSIZE"); time.Since(start) < 5*time.Minute; time.Sleep(10 * time.Millisecond) {
		if n, err := c.exchange(size); n == 0 || err != nil {
			return err
		}
	}
	return fmt.Errorf("%s still holds expired keys after five minutes", s.name)
}

// longestWait returns the milliseconds of the slowest PING during some work.
func longestWait(s server, work func() error) ([]float64, error) {
	c, err := s.dial()
	if err != nil {
		return nil, err
	}
	defer c.Close()
	done := make(chan error, 1)
	go func() { done <- work() }()
	var longest time.Duration
	for ping := request("PING"); ; {
		select {
		case err := <-done:
			return []float64{longest.Seconds() * 1000}, err
		case <-time.After(200 * time.Microsecond):
		}
		start := time.Now()
		if _, err := c.exchange(ping); err != nil {
			return nil, err
		}
		longest = max(longest, time.Since(start))
	}
}
