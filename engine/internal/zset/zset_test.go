package zset

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A model is a Set beside a sorted slice that is given the same changes.
type model struct {
	Set
	*testing.T
	entries []Entry
	scores  map[string]float64
}

func (m *model) rankOf(e Entry) int {
	rank, _ := slices.BinarySearchFunc(m.entries, e, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.Score, b.Score), strings.Compare(a.Member, b.Member))
	})
	return rank
}

// take removes a member from the slice, and checks that the Set has it at the same rank.
func (m *model) take(member string) (Place, bool) {
	p, found := m.Find(member)
	score, want := m.scores[member]
	rank := m.rankOf(Entry{member, score})
	if found != want || found && (p.Score != score || m.Rank(p) != rank) {
		m.Fatalf("%.20q: found is %t with score %g, want %t with score %g at rank %d", member, found, p.Score, want, score, rank)
	}
	if found {
		m.entries = slices.Delete(m.entries, rank, rank+1)
		delete(m.scores, member)
	}
	return p, found
}

func (m *model) put(e Entry) {
	if p, found := m.take(e.Member); found {
		m.Update(p, e)
	} else {
		m.Add(e, usualLimits)
	}
	m.entries, m.scores[e.Member] = slices.Insert(m.entries, m.rankOf(e), e), e.Score
}

func (m *model) deleteRange(from, to int) {
	m.DeleteRange(from, to)
	for _, e := range m.entries[from:to] {
		delete(m.scores, e.Member)
	}
	m.entries = slices.Delete(m.entries, from, to)
}

func (m *model) checkRange(from, to int) {
	if got := slices.Collect(m.Range(from, to)); !slices.Equal(m.entries[from:to], got) {
		require.Equal(m, m.entries[from:to], got)
	}
	if from < to && m.Search(m.entries[from].follows) != from {
		m.Fatalf("a search misses rank %d", from)
	}
	if from < to {
		low, high := m.entries[from].Score, m.entries[to-1].Score
		if !slices.Equal(m.entries[m.rankOf(Entry{Score: low}):m.rankOf(Entry{Score: high})], slices.Collect(m.Between(low, high))) {
			m.Fatalf("the entries from %v to %v are wrong", low, high)
		}
	}
}

func TestSetAgreesWithASortedSlice(t *testing.T) {
	extremes := []float64{math.Inf(-1), -1.5, 0, math.SmallestNonzeroFloat64, 0.1, math.MaxFloat64, math.Inf(1)}
	scorings := map[string]func(rng *rand.Rand, step int) float64{
		"random":  func(rng *rand.Rand, _ int) float64 { return rng.NormFloat64() },
		"tied":    func(rng *rand.Rand, _ int) float64 { return extremes[rng.IntN(len(extremes))] },
		"rising":  func(_ *rand.Rand, step int) float64 { return float64(step) },
		"falling": func(_ *rand.Rand, step int) float64 { return float64(-step) },
	}
	shapes := []struct{ members, steps, padding int }{{100, 2000, 0}, {300, 3000, 6000}, {3000, 16000, 0}}
	for name, score := range scorings {
		for _, shape := range shapes {
			t.Run(fmt.Sprint(name, shape), func(t *testing.T) {
				rng, m := rand.New(rand.NewPCG(1, uint64(shape.members))), model{T: t, scores: map[string]float64{}}
				members := make([]string, shape.members) // the first stays empty
				for i := range members[1:] {
					members[i+1] = fmt.Sprint(i) + strings.Repeat("x", (shape.padding>>(i%16))+i%3)
				}
				for step := range shape.steps {
					member, from := members[rng.IntN(len(members))], rng.IntN(m.Len()+1)
					to := min(from+rng.IntN(50), m.Len())
					m.checkRange(from, to)
					// The Set grows and shrinks by turns, so that its tree gains and loses levels.
					switch growing := step*4/shape.steps%2 == 0; {
					case growing || rng.IntN(4) == 0:
						m.put(Entry{member, score(rng, step)})
					case rng.IntN(20) == 0:
						m.deleteRange(from, to)
					default:
						if p, found := m.take(member); found {
							m.Delete(p)
						}
					}
					if step%1000 == 999 {
						require.Equal(t, len(m.entries), m.Len())
						require.True(t, slices.Equal(m.entries, slices.Collect(m.All())))
					}
					if step%3000 == 1500 {
						m.Set = m.Clone()
					}
				}
			})
		}
	}
}

func numbered(n int) Set {
	entries := make([]Entry, n)
	for i := range entries {
		entries[i] = Entry{fmt.Sprintf("member:%07d", i), float64(i)}
	}
	return Of(entries, usualLimits)
}

func TestScanVisitsEachLastingMemberOnce(t *testing.T) {
	s, rng, seen := numbered(1000), rand.New(rand.NewPCG(1, 2)), map[string]int{}
	for cursor, started := uint64(0), false; cursor != 0 || !started; started = true {
		cursor = s.Scan(cursor, 7, func(e Entry) { seen[strings.Clone(e.Member)]++ })
		moved := Entry{fmt.Sprintf("member:%07d", rng.IntN(1000)), -rng.Float64()}
		p, _ := s.Find(moved.Member)
		s.Update(p, moved)
	}
	assert.Len(t, seen, 1000)
	for member, times := range seen {
		assert.Equal(t, 1, times, member)
	}
}

func TestThinningGivesLeavesBack(t *testing.T) {
	s := numbered(20000)
	for rank := 1; rank < s.Len(); rank++ {
		s.DeleteRange(rank, min(rank+19, s.Len()))
	}
	assert.Equal(t, 1000, s.Len())
	leaves := map[*node]bool{}
	for _, leaf := range s.large.homes {
		leaves[leaf] = true
	}
	assert.Less(t, len(leaves), s.Len()/4)
}

func BenchmarkSet(b *testing.B) {
	for _, n := range []int{100, 1000, 1000000} {
		s, rng := numbered(n), rand.New(rand.NewPCG(1, 2))
		members := make([]string, 1<<18)
		for i := range members {
			members[i] = fmt.Sprintf("member:%07d", rng.IntN(n))
		}
		b.Run(fmt.Sprint("update/", n), func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				e := Entry{members[i%len(members)], float64(rng.IntN(n))}
				p, _ := s.Find(e.Member)
				s.Update(p, e)
			}
		})
		b.Run(fmt.Sprint("rank/", n), func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				p, _ := s.Find(members[i%len(members)])
				s.Rank(p)
			}
		})
	}
}

var usualLimits = Limits{128, 64}
