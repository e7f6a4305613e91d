package stream

import (
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A record is an entry as the model keeps it, with its fields in one text.
type record struct {
	id     ID
	fields string
}

func records(entries iter.Seq[Entry]) (all []record) {
	for e := range entries {
		var text strings.Builder
		for name, value := range e.Fields() {
			text.WriteString(name + "=" + value + ";")
		}
		all = append(all, record{e.ID, text.String()})
	}
	return all
}

func everything(l *Log) []record { return records(l.Ascend(ID{}, MaxID)) }

// A model is a log beside the slice that it must behave as.
type model struct {
	*testing.T
	rng  *rand.Rand
	log  Log
	want []record
}

func (m *model) anyID() ID {
	if len(m.want) > 0 && m.rng.IntN(4) > 0 {
		return m.want[m.rng.IntN(len(m.want))].id
	}
	return ID{m.rng.Uint64N(m.log.LastID.Millis + 2), m.rng.Uint64N(3)}
}

func (m *model) append() {
	id, _ := m.log.LastID.Next()
	if m.rng.IntN(3) == 0 {
		id = ID{id.Millis + 1 + m.rng.Uint64N(200), []uint64{0, 200, math.MaxUint64}[m.rng.IntN(3)]}
	}
	fields, text := make([]Field, 1+m.rng.IntN(5)/3), ""
	for i := range fields {
		fields[i] = Field{[]string{"a", "a", "a", "", "other"}[m.rng.IntN(5)], strconv.Itoa(m.rng.IntN(1000))}
		if m.rng.IntN(20) == 0 {
			fields[i].Value = strings.Repeat("x", []int{0, 130, 5000}[m.rng.IntN(3)])
		}
		text += fields[i].Name + "=" + fields[i].Value + ";"
	}
	m.log.Append(id, fields, usualLimits)
	m.want = append(m.want, record{id, text})
}

func (m *model) delete() {
	id, before := m.anyID(), len(m.want)
	m.want = slices.DeleteFunc(m.want, func(r record) bool { return r.id == id })
	require.Equal(m, len(m.want) < before, m.log.Delete(id))
}

func (m *model) trim() {
	cut := Cut{MaxLen: m.rng.IntN(len(m.want) + 1)}
	if m.rng.IntN(2) == 0 {
		cut = Cut{MinID: m.anyID(), ByID: true}
	}
	var release func(ID) bool
	if m.rng.IntN(2) == 0 {
		release = func(id ID) bool { return !cut.ByID || id.Millis%3 > 0 }
	}
	left := len(m.want)
	m.want = slices.DeleteFunc(m.want, func(r record) bool {
		goes := left > cut.MaxLen && (!cut.ByID || r.id.Before(cut.MinID)) && (release == nil || release(r.id))
		if goes {
			left--
		}
		return goes
	})
	before := m.log.Len()
	require.Equal(m, before-left, m.log.Trim(cut, release))
}

func (m *model) read() {
	from, to := m.anyID(), m.anyID()
	want := slices.DeleteFunc(slices.Clone(m.want), func(r record) bool { return r.id.Before(from) || to.Before(r.id) })
	require.True(m, slices.Equal(want, records(m.log.Ascend(from, to))), "from %v up to %v", from, to)
	slices.Reverse(want)
	require.True(m, slices.Equal(want, records(m.log.Descend(to, from))), "from %v down to %v", to, from)
}

func TestLogBehavesAsASlice(t *testing.T) {
	for seed := range uint64(8) {
		m := model{T: t, rng: rand.New(rand.NewPCG(seed, 0))}
		for range 2000 {
			switch n := m.rng.IntN(200); {
			case n < 140:
				m.append()
			case n < 180:
				m.delete()
			case n < 183:
				m.trim()
			case n < 184:
				m.log = m.log.Clone()
			case n < 186:
				m.log.LastID = m.log.Newest()
			default:
				m.read()
			}
			require.Equal(t, len(m.want), m.log.Len())
		}
		assert.Equal(t, m.want, everything(&m.log))
	}
}

func filled(entries int, value string) *Log {
	l := new(Log)
	for i := range entries {
		l.Append(ID{uint64(i + 1), 0}, []Field{{"f", value}}, usualLimits)
	}
	return l
}

func TestTrimOfWholeNodes(t *testing.T) {
	l := filled(450, "v")
	assert.Zero(t, l.Trim(Cut{MaxLen: 351, WholeNodes: true}, nil))
	assert.Equal(t, 100, l.Trim(Cut{WholeNodes: true, Limit: 199}, nil))
	assert.Equal(t, 100, l.Trim(Cut{MinID: ID{300, 0}, ByID: true, WholeNodes: true}, nil))
	assert.Equal(t, ID{201, 0}, l.Oldest())
}

func TestRefusalsDoNotCarryATrimPastItsLastNode(t *testing.T) {
	l, release := filled(250, "v"), func(id ID) bool { return id.Millis > 100 }
	assert.Zero(t, l.Trim(Cut{MaxLen: 200}, release))
	assert.Equal(t, 100, l.Trim(Cut{MaxLen: 150}, release))
}

func TestAppendBelowANodeThatWasEmptied(t *testing.T) {
	l := filled(102, "v")
	l.Trim(Cut{MaxLen: 101}, func(id ID) bool { return id.Millis == 102 })
	l.Trim(Cut{MinID: ID{102, 0}, ByID: true}, func(id ID) bool { return id.Millis == 101 })
	l.LastID = l.Newest()
	l.Append(ID{100, 1}, []Field{{"f", "new"}}, usualLimits)
	assert.Equal(t, []record{{ID{100, 1}, "f=new;"}}, records(l.Ascend(ID{100, 1}, MaxID)))
}

func TestACloneAndItsOriginalAreIndependent(t *testing.T) {
	for changed := range 2 {
		original := filled(150, "v")
		clone := original.Clone()
		logs := [2]*Log{original, &clone}
		l, other := logs[changed], logs[1-changed]
		other.Append(ID{151, 0}, []Field{{"f", "own"}}, usualLimits)
		want := everything(other)
		l.Delete(ID{120, 0})
		for millis := range uint64(300) { // enough to reuse a trimmed node
			l.Append(ID{151 + millis, 0}, []Field{{"f", "new"}}, usualLimits)
			l.Trim(Cut{MaxLen: 10, WholeNodes: true}, nil)
		}
		assert.Equal(t, want, everything(other))
	}
}

var usualLimits = NodeLimits{usualNodeEntries, usualNodeBytes}
