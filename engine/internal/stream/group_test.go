package stream

import (
	"cmp"
	"iter"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type holding struct {
	id    ID
	owner string // empty for none
	time  int64
}

func holdings(deliveries iter.Seq[*Delivery]) []holding {
	all := []holding{}
	for d := range deliveries {
		h := holding{id: d.ID, time: d.Time}
		if d.Owner != nil {
			h.owner = d.Owner.Name
		}
		all = append(all, h)
	}
	return all
}

func TestGroupBehavesAsASlice(t *testing.T) {
	rng, g := rand.New(rand.NewPCG(1, 0)), new(Group)
	want := []holding{} // in the order of assignment
	for step := range 3000 {
		h := holding{ID{rng.Uint64N(150), 0}, []string{"", "ann", "bob"}[rng.IntN(3)], rng.Int64N(10)}
		var owner *Consumer
		if h.owner != "" {
			owner, _ = g.Join(h.owner, 0)
		}
		others := slices.DeleteFunc(slices.Clone(want), func(o holding) bool { return o.id == h.id })
		switch n := rng.IntN(100); {
		case n < 70:
			g.Assign(h.id, owner, h.time)
			want = append(others, h)
		case n < 98:
			require.Equal(t, len(others) < len(want), g.Ack(h.id))
			want = others
		case owner != nil:
			g.Expel(owner)
			want = slices.DeleteFunc(want, func(o holding) bool { return o.owner == h.owner })
		default:
			g = g.Clone()
		}
		if step%20 == 19 {
			checkGroup(t, g, want)
		}
	}
}

func checkGroup(t *testing.T, g *Group, assigned []holding) {
	want := slices.Clone(assigned)
	slices.SortStableFunc(want, func(a, b holding) int { return cmp.Compare(a.time, b.time) })
	require.Equal(t, want, holdings(g.Stalest()))
	slices.SortFunc(want, func(a, b holding) int { return cmp.Compare(a.id.Millis, b.id.Millis) })
	require.Equal(t, want, holdings(g.Pending.From(ID{})))
	ownedBy := func(name string) []holding {
		return slices.DeleteFunc(slices.Clone(want), func(h holding) bool { return h.owner != name })
	}
	require.Len(t, ownedBy(""), g.Unowned())
	for _, c := range g.Consumers.Values() {
		require.Equal(t, ownedBy(c.Name), holdings(c.Pending.From(ID{})))
	}
}

func TestReceiptsForgetByCountAndByAge(t *testing.T) {
	var r Receipts
	remembers := func(producer, message string) bool {
		_, ok := r.Find(producer, message)
		return ok
	}
	r.Add("idle", "a", ID{1, 0}, 2)
	for i, message := range []string{"a", "b", "c"} {
		r.Add("busy", message, ID{uint64(2 + i), 0}, 2)
	}
	assert.True(t, remembers("idle", "a"))
	assert.False(t, remembers("busy", "a"))

	clone := r.Clone()
	r.Expire(3)
	assert.False(t, remembers("busy", "b"))
	assert.True(t, remembers("busy", "c"))
	assert.Equal(t, []int{1, 1, 2, 3}, []int{r.Producers(), r.Len(), clone.Producers(), clone.Len()})
}
