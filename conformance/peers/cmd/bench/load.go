//go:build linux

package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// A group is loads that run on the same data, in fresh servers.
type group struct {
	name  string
	among int // each request is for a random number below this
	shape shape
	data  []fill
	crowd crowd
	loads []load
}

// A load is a template to send over and over.
type load struct{ name, template string }

// A shape is how many clients send how many requests at a time.
type shape struct{ clients, depth int }

var (
	deep   = shape{4, 64}
	alone  = shape{1, 64} // so that nobody comes between the commands of a request
	single = shape{1, 1}
)

// A result has a load's medians, by server.
type result struct {
	name      string
	cpu, rate []float64 // nanoseconds a request, and requests a second
}

// compare measures the groups' loads on the programs, side by side.
func (b *bench) compare(programs []program, groups ...group) (results []result) {
	for _, g := range groups {
		name := func(l load) string { return l.name + ", " + g.name }
		loads := slices.DeleteFunc(slices.Clone(g.loads), func(l load) bool { return !b.match.MatchString(name(l)) })
		if len(loads) == 0 {
			continue
		}
		b.note(g.name, b.with(programs, func(servers []server) error {
			for _, s := range servers {
				if err := s.fill(g.data...); err != nil {
					return err
				}
				if err := g.crowd.join(s); err != nil {
					return err
				}
			}
			for _, l := range loads {
				r, err := b.measure(servers, g.encode(l))
				r.name = name(l)
				if b.note(r.name, err) {
					results = append(results, r)
				}
			}
			return nil
		}))
	}
	return results
}

// note keeps the error of a row that could not be measured, and reports whether there was none.
func (b *bench) note(row string, err error) bool {
	if err != nil {
		b.failures = append(b.failures, fmt.Errorf("%s: %w", row, err))
	}
	return err == nil
}

// A script is the batches that each client sends in a circle.
type script struct {
	batches [][]batch
	depth   int
}

// encode prepares enough requests that going round them again gains nothing from the caches.
func (g group) encode(l load) script {
	const mostBytes = 128 << 20
	t, random := parse(l.template), rand.New(rand.NewPCG(1, 2))
	s := script{make([][]batch, g.shape.clients), g.shape.depth}
	for requests, size := 0, 0; requests < 2*g.among && size < mostBytes; {
		for i := range s.batches {
			next := t.batch(s.depth, func() int { return random.IntN(g.among) })
			s.batches[i] = append(s.batches[i], next)
			requests, size = requests+s.depth, size+len(next.bytes)
		}
	}
	return s
}

// measure gives the servers turns, so that a change in the machine's speed meets them all.
func (b *bench) measure(servers []server, s script) (r result, err error) {
	players := make([]player, len(servers))
	for i, srv := range servers {
		p := &players[i]
		p.server, p.script, p.positions = srv, s, make([]int, len(s.batches))
		for range s.batches {
			c, err := srv.dial()
			if err != nil {
				return r, err
			}
			defer c.Close()
			p.clients = append(p.clients, c)
		}
	}
	const warmUp = 1
	for range warmUp + pick(b, 5, 3) {
		for i := range players {
			if err := players[i].play(b.turn); err != nil {
				return r, fmt.Errorf("%s: %w", players[i].name, err)
			}
		}
		// Read last, so that what a server does after its turn, such as collecting garbage, counts.
		for i := range players {
			players[i].charge()
		}
	}
	for _, p := range players {
		r.cpu, r.rate = append(r.cpu, median(p.costs[warmUp:])), append(r.rate, median(p.rates[warmUp:]))
	}
	return r, nil
}

// A player sends a script to one server.
type player struct {
	server
	script
	clients      []client
	positions    []int
	requests     float64       // in the last turn
	charged      time.Duration // the server's CPU time before that turn
	costs, rates []float64     // by turn
}

func (p *player) play(turn time.Duration) error {
	var group errgroup.Group
	var batches atomic.Int64
	p.charged = p.cpu()
	start := time.Now()
	for i, c := range p.clients {
		group.Go(func() error {
			for more := true; more; more = time.Since(start) < turn {
				if _, err := c.exchange(p.batches[i][p.positions[i]%len(p.batches[i])]); err != nil {
					return err
				}
				p.positions[i]++
				batches.Add(1)
			}
			return nil
		})
	}
	err := group.Wait()
	p.requests = float64(batches.Load()) * float64(p.depth)
	p.rates = append(p.rates, p.requests/time.Since(start).Seconds())
	return err
}

func (p *player) charge() { p.costs = append(p.costs, float64(p.cpu()-p.charged)/p.requests) }

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
