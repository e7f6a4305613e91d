package deque

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A model runs random operations on a Deque and on a slice.
type model struct {
	*rand.Rand
	d        *Deque
	want     []string
	lengths  []int
	twin     *Deque // the other of the last copy
	twinWant []string
}

func (m *model) element() string {
	return strings.Repeat(string("ab\xff"[m.IntN(3)]), m.lengths[m.IntN(len(m.lengths))])
}

// matches returns the indexes of an element among the first limit from an end.
func (m *model) matches(end End, element string, limit int) (indexes []int) {
	for i := range min(limit, len(m.want)) {
		if index := end.of(i, len(m.want)); m.want[index] == element {
			indexes = append(indexes, index)
		}
	}
	return indexes
}

func (m *model) step(t *testing.T) {
	end, element, length := End(m.IntN(2) == 0), m.element(), len(m.want)
	index := m.IntN(max(length, 1))
	switch choice := m.IntN(100); {
	case choice < 30 || length == 0:
		m.d.Push(end, element)
		m.want = slices.Insert(m.want, end.of(0, length+1), element)
	case choice < 38:
		to, toWant, side := m.d, &m.want, End(m.IntN(2) == 0)
		if m.IntN(3) == 0 {
			to, toWant = m.twin, &m.twinWant
		}
		index = end.of(0, length)
		element = m.want[index]
		require.Equal(t, element, m.d.Move(end, to, side))
		m.want = slices.Delete(m.want, index, index+1)
		*toWant = slices.Insert(*toWant, side.of(0, len(*toWant)+1), element)
	case choice < 48:
		index = end.of(0, length)
		require.Equal(t, m.want[index], m.d.Pop(end))
		m.want = slices.Delete(m.want, index, index+1)
	case choice < 70:
		index = m.IntN(length + 1)
		m.d.Insert(index, element)
		m.want = slices.Insert(m.want, index, element)
	case choice < 80:
		m.d.Set(index, element)
		m.want[index] = element
	case choice < 85:
		require.Equal(t, m.want[index], m.d.At(index))
		n := m.IntN(length - index + 1)
		require.True(t, slices.Equal(m.want[index:index+n], m.d.AppendRange(nil, index, n)))
	case choice < 90:
		require.True(t, slices.Equal(m.matches(end, element, index), slices.Collect(m.d.Find(end, element, index))))
	case choice < 97:
		limit, indexes := m.amount(length), m.matches(end, element, length)
		indexes = indexes[:min(limit, len(indexes))]
		require.Len(t, indexes, m.d.Remove(end, element, limit))
		for _, i := range slices.Backward(slices.Sorted(slices.Values(indexes))) {
			m.want = slices.Delete(m.want, i, i+1)
		}
	case choice < 99:
		n := m.amount(length)
		m.d.Drop(end, n)
		if end == Front {
			m.want = m.want[n:]
		} else {
			m.want = m.want[:length-n]
		}
	default:
		require.True(t, slices.Equal(m.twinWant, m.twin.AppendRange(nil, 0, m.twin.Len())))
		m.twin, m.twinWant = new(Deque), slices.Clone(m.want)
		m.d.CopyTo(m.twin)
		if end == Front {
			m.d, m.twin = m.twin, m.d
		}
	}
}

// amount is mostly small, so that the Deque grows.
func (m *model) amount(limit int) int {
	if m.IntN(20) == 0 {
		return limit - m.IntN(2)*m.IntN(limit)
	}
	return m.IntN(min(limit, 3) + 1)
}

func TestAgreesWithASlice(t *testing.T) {
	for seed, lengths := range [][]int{{0, 1, 2}, {10, 60}, {253, 254, 255, 256}, {1, 1, 1, 700, 4096, 9000}} {
		t.Run(fmt.Sprint(lengths), func(t *testing.T) {
			m := model{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), d: new(Deque), twin: new(Deque), lengths: lengths}
			for range 2500 {
				m.step(t)
				require.Len(t, m.want, m.d.Len())
				require.True(t, slices.Equal(m.want, m.d.AppendRange(nil, 0, m.d.Len())))
				require.False(t, m.d.Len() > 0 && slices.ContainsFunc(m.d.chunks.items(), func(c chunk) bool { return c.count == 0 }))
			}
		})
	}
}

func TestMemoryFollowsTheElements(t *testing.T) {
	const n, element = 50_000, "0123456789"
	var d Deque
	for i := range n {
		d.Push(i%2 == 0, element)
		if i%100 == 0 {
			d.Push(Back, "rare")
		}
	}
	assert.Less(t, d.Size(), n*(len(element)+3))
	d.Remove(Front, element, n)
	assert.Less(t, d.Size(), 3*chunkSize)
}

func TestInsertingInOnePlaceSplitsItsChunk(t *testing.T) {
	var d Deque
	for range 5000 {
		d.Insert(d.Len()/2, "0123456789")
	}
	for _, c := range d.chunks.items() {
		assert.LessOrEqual(t, c.len(), 2*chunkSize)
	}
}

func TestAnEmptiedQueueAllocatesNothing(t *testing.T) {
	var d Deque
	assert.Zero(t, testing.AllocsPerRun(100, func() {
		d.Push(Front, "job")
		d.Pop(Back)
	}))
}

func TestAShortQueueAllocatesNothing(t *testing.T) {
	var d Deque
	for range 10 {
		d.Push(Front, "job")
	}
	assert.Zero(t, testing.AllocsPerRun(1, func() {
		for range 1000 {
			d.Push(Front, "job")
			d.Pop(Back)
		}
	}))
}
