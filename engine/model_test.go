package engine_test

import (
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
)

var modelSeeds = flag.Uint64("model-seeds", 3, "how many random runs TestAgainstAModel makes under each sweep")

var everySweep = []engine.Sweep{engine.SweepSampled, engine.SweepOrdered, engine.SweepRedis, engine.SweepOff}

func TestAgainstAModel(t *testing.T) {
	for _, sweep := range everySweep {
		for seed := range *modelSeeds {
			t.Run(fmt.Sprint(sweep, "/", seed), func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					e := engine.New(engine.Config{Sweep: sweep, Seed: seed})
					defer e.Close()
					m := &model{T: t, e: e, db: e.DB(0), rng: rand.New(rand.NewPCG(seed, 0)), now: e.Now().UnixMilli()}
					m.run()
				})
			})
		}
	}
}

const forever = math.MaxInt64

// A datum is a string, a hash or a field.
type datum struct {
	value    string
	fields   *names // of a hash
	deadline int64
}

// names is the keys of a database or the fields of a hash, with a scan that is under way.
type names struct {
	live   map[string]*datum
	cursor uint64
	owed   map[string]int // how often the scan has given each name that has existed since it began
}

func (n *names) set(name string, d *datum) *datum {
	if n.live == nil {
		n.live = map[string]*datum{}
	}
	n.live[name] = d
	return d
}

func (n *names) remove(name string) {
	delete(n.live, name)
	delete(n.owed, name)
}

// expire removes at once what the engine may remove late.
func (n *names) expire(now int64) {
	for name, d := range n.live {
		if d.fields != nil {
			d.fields.expire(now)
		}
		if d.deadline <= now || d.fields != nil && len(d.fields.live) == 0 {
			n.remove(name)
		}
	}
}

// A model makes random calls on an engine, and on maps that say what they should do.
type model struct {
	*testing.T
	e    *engine.Engine
	db   *engine.DB
	rng  *rand.Rand
	now  int64
	keys names
}

func (m *model) run() {
	steps := []func(){
		m.set, m.set, m.fill, m.append, m.del, m.expire, m.expire, m.rename, m.read, m.read, m.scan, m.scan,
		m.hset, m.hset, m.hexpire, m.hexpire, m.hread, m.hscan, m.passTime,
	}
	for i := range 3000 {
		steps[m.rng.IntN(len(steps))]()
		if i%20 == 0 {
			require.NoError(m, m.e.Check())
		}
	}
	require.ElementsMatch(m, slices.Collect(maps.Keys(m.keys.live)), m.db.Keys("*"))
	volatile := 0
	for key, d := range m.keys.live {
		m.compare(key)
		if d.deadline != forever {
			volatile++
		}
	}
	census := m.db.Census() // everything has been touched, so the counts are exact
	require.Equal(m, []int{len(m.keys.live), volatile}, []int{census.Keys, census.VolatileKeys})
}

// name picks mostly from a few names, so that calls meet, and else from enough to fill several pages.
func (m *model) name() string { return strconv.Itoa(m.rng.IntN([]int{8, 8, 700}[m.rng.IntN(3)])) }

func (m *model) value() string {
	return strings.Repeat(m.name(), []int{0, 1, 1, 5, 20, 130}[m.rng.IntN(6)])
}

// expiry picks a deadline, on a grid so that the clock often stops exactly on one.
func (m *model) expiry() (engine.Expiry, int64) {
	if m.rng.IntN(4) == 0 {
		return engine.NoExpiry, forever
	}
	millis := 10 * (1 + m.rng.Int64N(1<<m.rng.IntN(9)))
	return engine.InMillis(millis), m.now + millis
}

func (m *model) passTime() {
	switch d := time.Duration(m.rng.IntN(8)) * 10 * time.Millisecond; m.rng.IntN(8) {
	case 0:
		require.NoError(m, m.e.SetTime(m.e.Now().Add(-d)))
	case 1, 2, 3:
		require.NoError(m, m.e.Advance(d))
	default:
		time.Sleep(d) // in which the background sweep runs
		synctest.Wait()
	}
	m.now = m.e.Now().UnixMilli()
	m.keys.expire(m.now)
}

func (m *model) set() {
	key, value := m.name(), m.value()
	expiry, deadline := m.expiry()
	if old := m.keys.live[key]; old != nil && m.rng.IntN(4) == 0 {
		expiry, deadline = engine.KeepTTL, old.deadline
	}
	require.NoError(m, m.db.Set(key, value, expiry))
	m.keys.set(key, &datum{value: value, deadline: deadline})
}

func (m *model) fill() {
	for range m.rng.IntN(30) {
		m.set()
	}
}

func (m *model) append() {
	key, suffix := m.name(), m.value()
	length, err := m.db.Append(key, suffix)
	d := m.keys.live[key]
	if d == nil {
		d = m.keys.set(key, &datum{deadline: forever})
	}
	if d.fields != nil {
		require.ErrorIs(m, err, engine.ErrWrongType)
		return
	}
	d.value += suffix
	require.Len(m, d.value, length)
}

func (m *model) del() {
	key := m.name()
	require.Equal(m, m.keys.live[key] != nil, m.db.Del(key) == 1)
	m.keys.remove(key)
}

// renew picks a change of a deadline, and returns a function that makes it and tells if it applied.
func (m *model) renew() (engine.Expiry, engine.Condition, func(*datum) bool) {
	expiry, next := m.expiry()
	condition := []engine.Condition{engine.Always, engine.NX, engine.XX, engine.GT, engine.LT}[m.rng.IntN(5)]
	if next == forever {
		condition = engine.XX
	}
	return expiry, condition, func(d *datum) bool {
		applies := d != nil && map[engine.Condition]bool{
			engine.Always: true, engine.NX: d.deadline == forever, engine.XX: d.deadline != forever,
			engine.GT: next > d.deadline, engine.LT: next < d.deadline,
		}[condition]
		if applies {
			d.deadline = next
		}
		return applies
	}
}

func (m *model) expire() {
	key := m.name()
	expiry, condition, apply := m.renew()
	if expiry == engine.NoExpiry {
		require.Equal(m, apply(m.keys.live[key]), m.db.Persist(key))
		return
	}
	applied, err := m.db.Expire(key, expiry, condition)
	require.NoError(m, err)
	require.Equal(m, apply(m.keys.live[key]), applied)
}

func (m *model) rename() {
	from, to := m.name(), m.name()
	err, d := m.db.Rename(from, to), m.keys.live[from]
	require.Equal(m, d != nil, err == nil)
	if d != nil && from != to {
		m.keys.remove(from)
		m.keys.set(to, d)
	}
}

func (m *model) read() { m.compare(m.name()) }

func (m *model) compare(key string) {
	d := m.keys.live[key]
	require.Equal(m, m.pttl(d), m.db.TTL(key).Milliseconds(), key)
	if d != nil && d.fields != nil {
		pairs, err := m.db.HGetAll(key)
		require.NoError(m, err)
		require.Len(m, pairs, len(d.fields.live))
		m.comparePairs(d.fields, pairs)
	} else if d != nil {
		value, err := m.db.Get(key)
		require.NoError(m, err)
		require.Equal(m, d.value, value)
	}
}

func (m *model) comparePairs(fields *names, pairs []engine.Pair) (found []string) {
	for _, p := range pairs {
		if f := fields.live[p.Name]; f == nil || f.value != p.Value {
			m.Fatalf("got the field %v, want %v", p, f)
		}
		found = append(found, p.Name)
	}
	return found
}

func (m *model) pttl(d *datum) int64 {
	switch {
	case d == nil:
		return -2
	case d.deadline == forever:
		return -1
	}
	return d.deadline - m.now
}

// hash picks a key that is missing or holds a hash, and returns its fields.
func (m *model) hash() (key string, fields *names) {
	for {
		key = []string{"h", "i", m.name()}[m.rng.IntN(3)]
		if d := m.keys.live[key]; d == nil {
			return key, new(names)
		} else if d.fields != nil {
			return key, d.fields
		}
	}
}

func (m *model) hset() {
	key, fields := m.hash()
	if m.keys.live[key] == nil {
		m.keys.set(key, &datum{fields: fields, deadline: forever})
	}
	expiry, deadline := m.expiry()
	pairs := make([]engine.Pair, []int{1, 1, 1, 2, 3, 10, 30, 300}[m.rng.IntN(8)])
	for i := range pairs {
		pairs[i] = engine.Pair{Name: m.name(), Value: m.value()}
		fields.set(pairs[i].Name, &datum{value: pairs[i].Value, deadline: deadline})
	}
	_, err := m.db.HSetEx(key, expiry, engine.Guard{}, pairs...)
	require.NoError(m, err)
}

func (m *model) hexpire() {
	key, fields := m.hash()
	name := m.name()
	expiry, condition, apply := m.renew()
	var (
		outcomes []engine.FieldOutcome
		err      error
	)
	if expiry == engine.NoExpiry {
		outcomes, err = m.db.HPersist(key, name)
	} else {
		outcomes, err = m.db.HExpire(key, expiry, condition, name)
	}
	require.NoError(m, err)
	require.Equal(m, apply(fields.live[name]), outcomes[0] == engine.FieldTTLChanged)
}

func (m *model) hread() {
	key, fields := m.hash()
	name := m.name()
	ttls, err := m.db.HTTL(key, name)
	require.NoError(m, err)
	require.Equal(m, m.pttl(fields.live[name]), ttls[0].Milliseconds())

	values, err := m.db.HGetDel(key, name)
	require.NoError(m, err)
	var want engine.Value
	if f := fields.live[name]; f != nil {
		want = engine.Value{Text: f.value, Exists: true}
	}
	require.Equal(m, want, values[0])
	fields.remove(name)
	if len(fields.live) == 0 {
		m.keys.remove(key)
	}
}

func (m *model) scan() {
	found, next := m.db.Scan(m.keys.cursor, engine.ScanOptions{Count: 1 + m.rng.IntN(20)})
	m.scanned(&m.keys, found, next)
}

func (m *model) hscan() {
	key, fields := m.hash()
	pairs, next, err := m.db.HScan(key, fields.cursor, engine.ScanOptions{Count: 1 + m.rng.IntN(100)})
	require.NoError(m, err)
	m.scanned(fields, m.comparePairs(fields, pairs), next)
}

// scanned checks one step of a scan: it gives only what is live, and by its end, once each, all that lived through it.
func (m *model) scanned(n *names, found []string, next uint64) {
	if n.cursor == 0 {
		n.owed = map[string]int{}
		for name := range n.live {
			n.owed[name] = 0
		}
	}
	for _, name := range found {
		require.NotNil(m, n.live[name], "the scan gave %q", name)
		if _, ok := n.owed[name]; ok {
			n.owed[name]++
		}
	}
	n.cursor = next
	if next == 0 {
		for name, times := range n.owed {
			require.Equal(m, 1, times, "times that the scan gave %q", name)
		}
	}
}
