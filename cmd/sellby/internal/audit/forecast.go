package audit

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/sellby-dev/sellby/engine/sweepmodel"
)

const (
	forecastSteps   = 120
	shortestHorizon = time.Minute
	longestHorizon  = 90 * day
)

// afterACliff lists the milliseconds from a cliff's start at which the forecast looks too.
var afterACliff = []int64{-1, 1, 1000, 2000, 4000, 8000, 15_000, 30_000, 60_000, 120_000, 240_000, 480_000, 900_000, 1_800_000}

// An amount is a number of keys and their bytes.
type amount struct{ keys, bytes int64 }

func (a *amount) addKey(bytes int64) { a.keys, a.bytes = a.keys+1, a.bytes+bytes }

// forecast runs the model of Redis's sweep over the sample.
func (c *census) forecast() {
	r, s := &c.report, c.sample
	var whole, expired, reclaimed amount
	for _, k := range s.keys {
		whole.addKey(k.bytes)
	}
	keyScale, byteScale := s.scale(), ratio(s.bytes, whole.bytes)
	keys, slowdown := c.modelKeys()
	nodes := c.modelNodes(keys, &reclaimed)
	byEnd := s.keys // whose random order the model no longer needs
	slices.SortFunc(byEnd, func(a, b sampledKey) int { return cmp.Compare(a.end, b.end) })
	left := func(gone amount) (keys, bytes int64) {
		return r.Keys + r.DeadKeys - int64(math.Round(keyScale*float64(gone.keys))),
			r.Bytes + r.DeadBytes - int64(math.Round(byteScale*float64(gone.bytes)))
	}
	for _, at := range c.forecastTimes(byEnd) {
		for ; len(byEnd) > 0 && byEnd[0].end < at; byEnd = byEnd[1:] {
			expired.addKey(byEnd[0].bytes)
			if byEnd[0].byFields { // the cycle for fields goes straight to what is due
				reclaimed.addKey(byEnd[0].bytes)
			}
		}
		for _, n := range nodes {
			n.runUntil(at, r.At, slowdown)
		}
		m := Moment{At: at}
		m.LiveKeys, m.LiveBytes = left(expired)
		m.HeldKeys, m.HeldBytes = left(reclaimed)
		r.Forecast = append(r.Forecast, m)
	}
	first := sweepmodel.Defaults
	if len(c.nodes) > 0 {
		first = c.nodes[0]
	}
	r.Hz, r.Effort, r.Sampled = first.Hz, first.Effort, s.seen > whole.keys
}

func ratio(a, b int64) float64 { return float64(max(a, 1)) / float64(max(b, 1)) }

// forecastTimes grow in equal ratios, from a second on until well after all but a hundredth of the deadlines.
func (c *census) forecastTimes(byEnd []sampledKey) []int64 {
	now, horizon := c.report.At, shortestHorizon.Milliseconds()
	if len(byEnd) > 0 {
		ttl := min(byEnd[len(byEnd)*99/100].end-now, longestHorizon.Milliseconds())
		horizon = max(horizon, ttl+ttl/4)
	}
	times := []int64{now}
	for step := range forecastSteps + 1 {
		times = append(times, now+int64(1000*math.Pow(float64(horizon)/1000, float64(step)/forecastSteps)))
	}
	for _, cliff := range c.report.Cliffs {
		for _, after := range afterACliff {
			if cliff.At+after-now <= horizon {
				times = append(times, max(now, cliff.At+after))
			}
		}
	}
	slices.Sort(times)
	return slices.Compact(times)
}

// A modelKey is a sampled key with its parts in the model. Unless the audit has patterns to match, it has both.
type modelKey struct {
	end, bytes int64
	swept      bool // it counts in the sweep's samples, and so sets the pace
	reported   bool // it counts in the forecast
}

// modelKeys returns each place's keys in the order of the sweep. Where each swept
// key stands for several, the model's clock must run that many times slower.
func (c *census) modelKeys() (keys map[place][]modelKey, slowdown float64) {
	keys = map[place][]modelKey{}
	take := func(s *sample, swept, reported bool) {
		for _, k := range s.keys {
			if !k.byFields {
				keys[k.place] = append(keys[k.place], modelKey{k.end, k.bytes, swept, reported})
			}
		}
	}
	if len(c.Match) == 0 {
		take(c.sample, true, true)
		return keys, c.sample.scale()
	}
	take(c.sample, false, true)
	take(c.swept, true, false)
	for _, mixed := range keys {
		rng := rand.New(rand.NewPCG(2, 2))
		rng.Shuffle(len(mixed), func(i, j int) { mixed[i], mixed[j] = mixed[j], mixed[i] })
	}
	return keys, c.swept.scale()
}

// A modelNode is one server's sweep, with its part of the sample.
type modelNode struct {
	sweep     sweepmodel.Sweep
	databases []sweepmodel.Database
	laps      []*lap // the databases
	ticks     int64
	now       int64
}

func (c *census) modelNodes(keys map[place][]modelKey, reclaimed *amount) []*modelNode {
	var nodes []*modelNode
	for _, settings := range c.nodes {
		nodes = append(nodes, &modelNode{sweep: sweepmodel.Sweep{Settings: settings}})
	}
	for _, p := range slices.SortedFunc(maps.Keys(keys), func(a, b place) int { return cmp.Compare(a.db, b.db) }) {
		n := nodes[p.node]
		l := &lap{keys: keys[p], now: &n.now, reclaimed: reclaimed}
		for _, k := range l.keys {
			if k.swept {
				l.swept++
			}
		}
		n.laps, n.databases = append(n.laps, l), append(n.databases, l)
	}
	return nodes
}

func (n *modelNode) runUntil(end, start int64, slowdown float64) {
	period := slowdown * 1000 / float64(n.sweep.Hz)
	timeOf := func(tick int64) int64 { return start + int64(float64(tick)*period) }
	last, largest := int64(float64(end-start)/period), 0
	for _, l := range n.laps {
		largest = max(largest, l.swept)
	}
	if first := last - n.sweep.TicksThatMatter(largest); first > n.ticks {
		n.ticks, n.now = first, timeOf(first)
		for _, l := range n.laps {
			l.reclaimAll()
		}
	}
	for n.ticks < last {
		n.ticks++
		n.now = timeOf(n.ticks)
		n.sweep.Tick(n.databases)
	}
}

// A lap is a database's keys in the order in which the sweep meets them.
// Those that it has passed and kept are keys[:kept], and those ahead keys[next:].
type lap struct {
	keys       []modelKey
	kept, next int
	swept      int // how many of the keys that are left set the pace
	now        *int64
	reclaimed  *amount
}

func (l *lap) Check(count int) (t sweepmodel.Tally, lapEnded bool) {
	for ; t.Checked < count && l.next < len(l.keys); l.next++ {
		k := l.keys[l.next]
		if k.swept {
			t.Checked++
		}
		if k.end >= *l.now {
			l.keys[l.kept] = k
			l.kept++
			continue
		}
		if k.swept {
			t.Stale++
			l.swept--
		}
		if k.reported {
			l.reclaimed.addKey(k.bytes)
		}
	}
	if l.next < len(l.keys) {
		return t, false
	}
	l.keys, l.kept, l.next = l.keys[:l.kept], 0, 0
	return t, true
}

// reclaimAll ends the lap, and makes a whole one.
func (l *lap) reclaimAll() {
	l.Check(math.MaxInt)
	l.Check(math.MaxInt)
}
