package audit

import (
	"cmp"
	"math"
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
var afterACliff = []int64{-1, 1, 500, 1000, 2000, 4000, 8000, 15_000, 30_000, 60_000, 120_000, 240_000, 480_000, 900_000, 1_800_000}

// An amount is a number of keys and their bytes.
type amount struct{ keys, bytes int64 }

func (a *amount) add(k sampledKey) { a.keys, a.bytes = a.keys+1, a.bytes+k.bytes }

// forecast runs the model of Redis's sweep over the sample.
func (c *census) forecast() {
	r, s := &c.report, c.sample
	var whole, expired, reclaimed amount
	for _, k := range s.keys {
		whole.add(k)
	}
	keyScale, byteScale := s.scale(), ratio(s.bytes, whole.bytes)
	keys, slowdown := c.modelKeys()
	nodes := c.modelNodes(keys, &reclaimed)
	byEnd := slices.SortedFunc(slices.Values(s.keys), func(a, b sampledKey) int { return cmp.Compare(a.end, b.end) })
	left := func(gone amount) (keys, bytes int64) {
		return r.Keys + r.DeadKeys - int64(math.Round(keyScale*float64(gone.keys))),
			r.Bytes + r.DeadBytes - int64(math.Round(byteScale*float64(gone.bytes)))
	}
	for _, at := range c.forecastTimes(byEnd) {
		for ; len(byEnd) > 0 && byEnd[0].end < at; byEnd = byEnd[1:] {
			expired.add(byEnd[0])
			if byEnd[0].byFields { // the cycle for fields goes straight to what is due
				reclaimed.add(byEnd[0])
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
	sampledKey
	swept    bool // it counts in the sweep's samples, and so sets the pace
	reported bool // it counts in the forecast
}

// modelKeys returns the keys in the order of the sweep. Where each swept key
// stands for several, the model's clock must run that many times slower.
func (c *census) modelKeys() (keys []modelKey, slowdown float64) {
	everyKeyMatches := len(c.Match) == 0
	keys = make([]modelKey, 0, len(c.sample.keys)+len(c.swept.keys))
	for _, k := range c.sample.keys {
		keys = append(keys, modelKey{k, everyKeyMatches, true})
	}
	if everyKeyMatches {
		return keys, c.sample.scale()
	}
	for _, k := range c.swept.keys {
		keys = append(keys, modelKey{k, true, false})
	}
	c.swept.rng.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
	return keys, c.swept.scale()
}

// A modelNode is one server's sweep, with its part of the sample.
type modelNode struct {
	sweep     sweepmodel.Sweep
	databases []sweepmodel.Database
	laps      map[int32]*lap
	ticks     int64
	now       int64
}

func (c *census) modelNodes(keys []modelKey, reclaimed *amount) []*modelNode {
	var nodes []*modelNode
	for _, settings := range c.nodes {
		nodes = append(nodes, &modelNode{sweep: sweepmodel.Sweep{Settings: settings}, laps: map[int32]*lap{}})
	}
	for _, k := range keys {
		if k.byFields {
			continue
		}
		n := nodes[k.node]
		if n.laps[k.db] == nil {
			n.laps[k.db] = &lap{now: &n.now, reclaimed: reclaimed}
			n.databases = append(n.databases, n.laps[k.db])
		}
		n.laps[k.db].add(k)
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

func (l *lap) add(k modelKey) {
	l.keys = append(l.keys, k)
	if k.swept {
		l.swept++
	}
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
			l.reclaimed.add(k.sampledKey)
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
