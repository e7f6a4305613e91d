package dict_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine/internal/dict"
	"github.com/sellby-dev/sellby/engine/internal/table"
)

type field struct {
	name, value string
	deadline    table.Deadline
}

func fieldsOf(d *dict.Dict) []field {
	fields := []field{}
	for f := range d.All() {
		fields = append(fields, field{d.Name(f), d.Value(f), d.Deadline(f)})
	}
	return fields
}

func TestADictIsAListOfFields(t *testing.T) {
	for _, c := range []struct {
		names, longestValue int
		packed              bool
	}{{10, 64, true}, {500, 64, true}, {3000, 8, false}, {10, 70_000, false}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			rng := rand.New(rand.NewPCG(1, 2))
			var d dict.Dict
			want := []field{}
			for step := range 3000 {
				name, value := strings.TrimLeft(strconv.Itoa(rng.IntN(c.names)), "0"), strings.Repeat("v", rng.IntN(c.longestValue+1))
				i := slices.IndexFunc(want, func(f field) bool { return f.name == name })
				f, found := d.Find(name)
				require.Equal(t, i >= 0, found)
				switch action := rng.IntN(4); {
				case !found:
					d.Add(name, value)
					want = append(want, field{name, value, table.Never})
				case action == 0:
					d.Delete(f)
					want = slices.Delete(want, i, i+1)
				case action == 1:
					d.SetValue(f, value)
					want[i].value = value
				default:
					want[i].deadline = []table.Deadline{table.Never, dict.MaxDeadline, table.Deadline(step + rng.IntN(200))}[rng.IntN(3)]
					d.SetDeadline(f, want[i].deadline)
				}
				if step%100 == 99 {
					want = reclaimAndCompare(t, &d, want, table.Deadline(step))
				}
			}
			assert.Equal(t, c.packed, d.Packed())
		})
	}
}

func reclaimAndCompare(t *testing.T, d *dict.Dict, want []field, now table.Deadline) []field {
	clone, before, reclaimed := d.Clone(), len(want), 0
	for d.Earliest() <= now {
		d.Reclaim(now, func(string, table.Deadline) { reclaimed++ })
	}
	want = slices.DeleteFunc(want, func(f field) bool { return f.deadline <= now })
	require.Equal(t, before-len(want), reclaimed)
	require.Equal(t, len(want), d.Len())
	require.Len(t, fieldsOf(&clone), before)

	got := fieldsOf(d)
	if !d.Packed() { // only a small one keeps the order of insertion
		byName := func(a, b field) int { return cmp.Compare(a.name, b.name) }
		slices.SortFunc(got, byName)
		slices.SortFunc(want, byName)
	}
	require.Equal(t, want, got)
	return want
}

func TestWhatRedisKeepsInOrderStaysPacked(t *testing.T) {
	var d dict.Dict
	for i := range 512 {
		d.Add(fmt.Sprintf("%064d", i), strings.Repeat("v", 64))
	}
	assert.True(t, d.Packed())
	d.Add("one more", "")
	assert.False(t, d.Packed())
}
