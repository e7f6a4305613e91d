//go:build linux

package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/go-analyze/charts"
	"github.com/redis/go-redis/v9"
	"github.com/tidwall/redcon"
)

// A wave is keys whose deadlines, in seconds from the start, are drawn from one distribution.
type wave struct {
	keys, db int
	deadline func(*rand.Rand) float64
}

func evenly(from, to float64) func(*rand.Rand) float64 {
	return func(r *rand.Rand) float64 { return from + (to-from)*r.Float64() }
}

func logNormal(median, sigma float64) func(*rand.Rand) float64 {
	return func(r *rand.Rand) float64 { return median * math.Exp(sigma*r.NormFloat64()) }
}

var (
	soon     = evenly(0.5, 0.5)
	forHours = evenly(7200, 14400)
)

// A sweepLoad is written in the order of its waves, and then watched for so many seconds.
type sweepLoad struct {
	name, title         string
	seconds, hz, effort int
	waves               []wave
}

// The last two had no part in making the model.
var sweepLoads = []sweepLoad{
	{"due-last", "40,000 long TTLs, then 30,000 due", 6, 10, 1, []wave{{40_000, 0, forHours}, {30_000, 0, soon}}},
	{"due-first", "8,000 due, then 86,000 long TTLs", 6, 10, 1, []wave{{8000, 0, soon}, {86_000, 0, forHours}}},
	{"ramp", "80,000 keys, 60,000 of them due over 20 s", 24, 10, 1, []wave{{20_000, 0, forHours}, {60_000, 0, evenly(0, 20)}}},
	{"log-normal", "150,000 log-normal TTLs and a cliff of 25,000", 30, 10, 1, []wave{{150_000, 0, logNormal(40, 1.2)}, {25_000, 0, evenly(17.5, 17.5)}}},
	{"settings", "Three databases, at hz 4 and effort 2", 30, 4, 2, []wave{
		{45_000, 0, evenly(0, 90)}, {50_000, 2, forHours}, {9000, 2, evenly(3, 6)}, {16_000, 5, logNormal(10, 0.5)},
	}},
	{"cliffs", "Three cliffs among 70,000 long TTLs", 30, 10, 1, []wave{
		{12_000, 0, evenly(2.3, 2.3)}, {70_000, 0, forHours}, {20_000, 0, evenly(9, 10)}, {26_000, 0, evenly(21, 24)},
	}},
	{"fast", "Two databases, at hz 50 and effort 4", 30, 50, 4, []wave{
		{90_000, 0, logNormal(60, 0.8)}, {30_000, 1, evenly(5, 45)}, {40_000, 1, forHours},
	}},
}

// redisServers get the same keys. Chance sets them apart, so the model is held against their median.
const redisServers = 9

// tolerance is the gap that the model aims to stay within, in percent of all keys.
const tolerance = 3

// model sets the keys that the redis sweep holds against those of Redis, once a second.
func (b *bench) model() {
	var rows [][]string
	for _, l := range sweepLoads {
		if !b.match.MatchString(l.name) {
			continue
		}
		h, err := b.watchLoad(l)
		if !b.note(l.name, err) {
			continue
		}
		rows = append(rows, []string{l.title, h.gap(h.running), h.gap(h.jumping), h.gap(h.redis...), h.gap(h.live), figure(h.dayJump.Seconds())})
		if b.charts != "" {
			b.note(l.name, h.draw(l.title, filepath.Join(b.charts, "model-"+l.name+".svg")))
		}
	}
	printTable("The model of Redis's sweep", []string{fmt.Sprint("Gap to the median Redis, % of all keys: mean, widest, seconds over ", tolerance),
		"model in real time", "model after a jump", "one Redis", "live keys", "a day's jump, s"}, rows)
}

// holdings are counts of keys, at each second from the start.
type holdings struct {
	redis                  [][]float64 // by server
	running, jumping, live []float64
	dayJump                time.Duration
}

// acrossRedis sums up the Redis servers at each second.
func (h holdings) acrossRedis(summary func([]float64) float64) (counts []float64) {
	for second := range h.live {
		var held []float64
		for _, server := range h.redis {
			held = append(held, server[second])
		}
		counts = append(counts, summary(held))
	}
	return counts
}

// gap gives the mean and the widest gap to the median Redis, and at how
// many seconds it is over the tolerance. Of several runs it gives the medians.
func (h holdings) gap(runs ...[]float64) string {
	var means, widests, misses []float64
	for _, counts := range runs {
		var sum, widest, missed float64
		for second, held := range h.acrossRedis(median) {
			gap := 100 * math.Abs(counts[second]-held) / h.live[0]
			sum, widest = sum+gap, max(widest, gap)
			if gap > tolerance {
				missed++
			}
		}
		means, widests, misses = append(means, sum/float64(len(counts))), append(widests, widest), append(misses, missed)
	}
	return fmt.Sprintf("%.1f, %.1f, %.0f of %d", median(means), median(widests), median(misses), len(h.live))
}

// A watched server has one connection that writes loads at little cost, and one that reads its figures.
type watched struct {
	writer client
	*redis.Client
}

func (b *bench) watchLoad(l sweepLoad) (h holdings, err error) {
	sellby, reference := b.programs[0], b.programs[1]
	running := program{"model", sellby.path, []string{"serve", "--sweep", "redis"}}
	frozen := program{"frozen model", sellby.path, append(slices.Clone(running.args), "--frozen")}
	err = b.with(append([]program{frozen, running}, slices.Repeat([]program{reference}, redisServers)...), func(servers []server) error {
		var clients []watched
		for _, s := range servers {
			writer, err := s.dial()
			if err != nil {
				return err
			}
			defer writer.Close()
			reader := redis.NewClient(&redis.Options{Addr: s.Addr, PoolSize: 1, ReadTimeout: time.Minute})
			defer reader.Close()
			clients = append(clients, watched{writer, reader})
		}
		inRealTime, err := b.watchInRealTime(l, clients[1:])
		if err != nil {
			return err
		}
		h.running, h.redis = inRealTime[0], inRealTime[1:]
		for second := range l.seconds + 1 {
			held, _, err := b.jump(l, clients[0], time.Duration(second)*time.Second)
			if err != nil {
				return err
			}
			h.jumping, h.live = append(h.jumping, held), append(h.live, l.liveAt(second))
		}
		_, h.dayJump, err = b.jump(l, clients[0], 24*time.Hour)
		return err
	})
	return h, err
}

// watchInRealTime returns what each server holds at each second.
func (b *bench) watchInRealTime(l sweepLoad, clients []watched) ([][]float64, error) {
	timeToLoad := time.Duration(l.liveAt(0)) * time.Duration(len(clients)) * 10 * time.Microsecond
	start := time.Now().Add(timeToLoad)
	load := l.encode(start)
	for _, client := range clients {
		if _, err := client.writer.exchange(load); err != nil {
			return nil, err
		}
	}
	if time.Now().After(start) {
		return nil, fmt.Errorf("loading took over %v", timeToLoad)
	}
	counts := make([][]float64, len(clients))
	for second := range l.seconds + 1 {
		time.Sleep(time.Until(start.Add(time.Duration(second) * time.Second)))
		for i, client := range clients {
			held, err := b.keysHeld(client)
			if err != nil {
				return nil, err
			}
			counts[i] = append(counts[i], held)
		}
	}
	return counts, nil
}

// jump loads a frozen server afresh, and moves its clock in one step.
func (b *bench) jump(l sweepLoad, client watched, length time.Duration) (held float64, took time.Duration, err error) {
	start, err := client.Time(b.ctx).Result()
	if err != nil {
		return 0, 0, err
	}
	if _, err := client.writer.exchange(l.encode(start)); err != nil {
		return 0, 0, err
	}
	began := time.Now()
	if err := client.Do(b.ctx, "SELLBY", "SETTIME", start.Add(length).UnixMilli()).Err(); err != nil {
		return 0, 0, err
	}
	took = time.Since(began)
	held, err = b.keysHeld(client)
	return held, took, err
}

// deadlines yields each key's database and deadline, the same every time.
func (l sweepLoad) deadlines(yield func(db int, after time.Duration) bool) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, w := range l.waves {
		for range w.keys {
			if !yield(w.db, time.Millisecond+time.Duration(w.deadline(rng)*float64(time.Second))) {
				return
			}
		}
	}
}

func (l sweepLoad) liveAt(second int) (keys float64) {
	for _, after := range l.deadlines {
		if after > time.Duration(second)*time.Second {
			keys++
		}
	}
	return keys
}

// encode returns the commands that give a server the load and its settings.
func (l sweepLoad) encode(start time.Time) batch {
	load := request(fmt.Sprintf("FLUSHALL; CONFIG SET hz %d active-expire-effort %d", l.hz, l.effort))
	add := func(words ...string) {
		load.bytes = redcon.AppendArray(load.bytes, len(words))
		for _, word := range words {
			load.bytes = redcon.AppendBulkString(load.bytes, word)
		}
		load.replies++
	}
	selected := -1
	for db, after := range l.deadlines {
		if db != selected {
			add("SELECT", strconv.Itoa(db))
			selected = db
		}
		add("SET", "key:"+strconv.Itoa(load.replies), "v", "PXAT", strconv.FormatInt(start.Add(after).UnixMilli(), 10))
	}
	return load
}

func (b *bench) keysHeld(client watched) (total float64, err error) {
	info, err := client.InfoMap(b.ctx, "keyspace").Result()
	if err != nil {
		return 0, err
	}
	for _, line := range info["Keyspace"] {
		var keys float64
		if _, err := fmt.Sscanf(line, "keys=%f", &keys); err != nil {
			return 0, err
		}
		total += keys
	}
	return total, nil
}

func (h holdings) draw(title, path string) error {
	option := charts.NewLineChartOptionWithData([][]float64{
		h.acrossRedis(slices.Min), h.acrossRedis(slices.Max), h.acrossRedis(median), h.running, h.jumping, h.live,
	})
	grey := charts.ColorRGB(200, 200, 200)
	option.Theme = charts.GetDefaultTheme().WithSeriesColors([]charts.Color{
		grey, grey, charts.ColorBlack, charts.ColorRGB(84, 112, 198), charts.ColorRGB(238, 102, 102), charts.ColorRGB(59, 162, 114),
	})
	option.Title.Text, option.Padding = title, charts.NewBox(16, 16, 24, 12)
	option.Symbol.Shape, option.LineStrokeWidth = charts.SymbolNone, 2
	option.Legend = charts.LegendOption{
		SeriesNames: []string{"Redis: least", "most", "median", "model", "jump", "live"},
		Offset:      charts.OffsetStr{Top: charts.PositionBottom}, Symbol: charts.SymbolSquare,
	}
	option.XAxis = charts.XAxisOption{LabelCount: 7, BoundaryGap: new(false)}
	for second := range h.live {
		option.XAxis.Labels = append(option.XAxis.Labels, fmt.Sprint(second, " s"))
	}
	option.YAxis[0] = charts.YAxisOption{Title: "keys held", ValueFormatter: func(keys float64) string { return count(int(keys)) }}
	painter := charts.NewPainter(charts.PainterOptions{OutputFormat: charts.ChartOutputSVG, Width: 640, Height: 360})
	if err := painter.LineChart(option); err != nil {
		return err
	}
	svg, err := painter.Bytes()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, svg, 0o666)
}
