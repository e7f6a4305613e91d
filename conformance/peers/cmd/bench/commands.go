//go:build linux

package main

import (
	"slices"
)

const (
	setKey   = "SET <key> <32B> PX 3600000"
	setField = "HSETEX <key> PX 3600000 FIELDS 1 field <32B>"
)

var (
	onStrings = []load{{"SET PX", setKey}, {"GET", "GET <key>"}, {"PTTL", "PTTL <key>"}, {"PEXPIRE", "PEXPIRE <key> 3600000"}}
	setAndGet = onStrings[:2]
)

func keys(n int, s shape, loads ...load) group {
	return group{name: count(n) + " keys", among: n, shape: s, data: []fill{{n, setKey}}, loads: loads}
}

func fieldRenewal(n int) group {
	g := keys(n, deep, load{"HGETEX PX", "HGETEX <key> PX 3600000 FIELDS 1 field"})
	g.data = []fill{{n, setField}}
	return g
}

func (b *bench) pipelined() {
	for _, n := range []int{5_000, 100_000, 500_000} {
		strings := keys(n, deep, onStrings...)
		printCosts("Pipelined, "+strings.name, b.programs, b.compare(b.programs, strings, fieldRenewal(n)))
	}
}

// users has the user's keys match the last of its patterns.
func (b *bench) users() {
	var groups []group
	for _, patterns := range []int{2, 100} {
		g := keys(100_000, deep, onStrings[0], onStrings[1], load{"GET in a script", `EVAL 'return redis.call("GET", KEYS[1])' 1 <key>`})
		g.name = count(patterns) + " key patterns"
		g.data = append(g.data, fill{1, "ACL SETUSER default resetkeys -keys -flushall"},
			fill{patterns - 1, "ACL SETUSER default ~other:<i>:*"}, fill{1, "ACL SETUSER default ~key:*"})
		groups = append(groups, g)
	}
	printCosts("A user with rules", b.programs, b.compare(b.programs, groups...))
}

func (b *bench) unpipelined() { b.printRates("Without pipelining", b.programs) }

func (b *bench) printRates(title string, programs []program) {
	one, fifty := keys(100_000, single, setAndGet...), keys(100_000, shape{50, 1}, setAndGet...)
	one.name, fifty.name = "1 client", "50 clients"
	var rows [][]string
	for _, r := range b.compare(programs, one, fifty) {
		rows = append(rows, row(r.name, r.rate, r.rate[0]/slices.Max(r.rate[1:])))
	}
	printTable(title, header("Requests a second", programs), rows)
}
