package audit

import (
	"cmp"
	"maps"
	"slices"
)

const (
	// A second is steep if at least minCliff items fall due in it, and cliffFactor times the median of those within neighbourhood of it.
	minCliff      = 1000
	cliffFactor   = 10
	neighbourhood = 30

	maxCliffs = 20
	// maxCalendar bounds the calendar. Beyond it the quietest entries are dropped, which can cost a cliff a few of its keys.
	maxCalendar = 200_000
)

// A calendar counts what falls due, by second and pattern.
type calendar map[entry]load

type entry struct {
	second int64
	tally  *tally
}

type load struct{ keys, fields int64 }

func (l load) items() int64         { return l.keys + l.fields }
func (l load) plus(other load) load { return load{l.keys + other.keys, l.fields + other.fields} }

func (c calendar) add(deadline int64, t *tally, l load) {
	e := entry{deadline / 1000, t}
	c[e] = c[e].plus(l)
	if len(c) <= maxCalendar {
		return
	}
	for quiet := int64(1); len(c) > maxCalendar/2; quiet *= 2 {
		maps.DeleteFunc(c, func(_ entry, l load) bool { return l.items() <= quiet })
	}
}

// cliffs returns the runs of steep seconds, largest first.
func (c calendar) cliffs(now int64) []Cliff {
	bySecond := map[int64]int64{}
	for e, l := range c {
		bySecond[e.second] += l.items()
	}
	var runs []*run
	runAt := map[int64]*run{}
	for _, second := range slices.Sorted(maps.Keys(bySecond)) {
		if bySecond[second] < minCliff {
			continue
		}
		usual := usualAround(bySecond, second, now/1000)
		if bySecond[second] < cliffFactor*usual {
			continue
		}
		r := runAt[second-1]
		if r == nil {
			r = &run{first: second, usual: usual, groups: map[string]load{}}
			runs = append(runs, r)
		}
		r.seconds++
		runAt[second] = r
	}
	for e, l := range c {
		if r := runAt[e.second]; r != nil {
			pattern := e.tally.current().pattern
			r.groups[pattern] = r.groups[pattern].plus(l)
		}
	}
	cliffs := []Cliff{}
	for _, r := range runs {
		// What is due from this moment on for some seconds is a steady flow of short TTLs.
		if r.first > now/1000+1 || r.seconds <= 2 {
			cliffs = append(cliffs, r.cliff())
		}
	}
	slices.SortStableFunc(cliffs, func(a, b Cliff) int { return cmp.Compare(b.Keys+b.Fields, a.Keys+a.Fields) })
	return cliffs[:min(len(cliffs), maxCliffs)]
}

func usualAround(bySecond map[int64]int64, second, present int64) int64 {
	var counts []int64
	for s := min(second, max(present, second-neighbourhood)); s <= second+neighbourhood; s++ {
		counts = append(counts, bySecond[s])
	}
	slices.Sort(counts)
	return counts[len(counts)/2]
}

// A run is steep seconds in a row.
type run struct {
	first, seconds, usual int64
	groups                map[string]load
}

func (r *run) cliff() Cliff {
	c := Cliff{At: r.first * 1000, Seconds: r.seconds, Usual: r.usual}
	for pattern, l := range r.groups {
		c.Keys += l.keys
		c.Fields += l.fields
		c.Groups = append(c.Groups, CliffGroup{pattern, l.keys, l.fields})
	}
	slices.SortFunc(c.Groups, func(a, b CliffGroup) int {
		return cmp.Or(cmp.Compare(b.Keys+b.Fields, a.Keys+a.Fields), cmp.Compare(a.Pattern, b.Pattern))
	})
	c.Pattern = c.Groups[0].Pattern
	gentleRate := max(r.usual, minCliff/2)
	seconds := roundUp(c.Keys+c.Fields, gentleRate) / gentleRate
	if seconds > 60 {
		seconds = roundUp(seconds, 60)
	}
	c.Jitter = 1000 * seconds
	return c
}

func roundUp(n, step int64) int64 { return (n + step - 1) / step * step }
