//go:build linux

package main

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

func (b *bench) fixture() {
	var rows [][]string
	for _, r := range b.goBenchmarks("WholeTest|RoundTrip|AdvanceWithNothingDue", "sellby", "miniredis", "sellby-TCP", "miniredis-TCP") {
		for i, way := range []string{"in memory", "over TCP"} {
			pair := r.nanos[2*i:][:2]
			rows = append(rows, row(r.name+", "+way, pair, pair[1]/pair[0]))
		}
	}
	printTable("The fixture, with go-redis", []string{"Elapsed ns", "sellby", "miniredis", "sellby's lead"}, rows)

	rows = nil
	for _, r := range b.goBenchmarks("DirectCalls", "sellby", "miniredis") {
		rows = append(rows, row(strings.Replace(r.name, ",", ", among ", 1), r.nanos, lead(r.nanos)))
	}
	printTable("Direct calls of the package miniredis", []string{"Elapsed ns", "sellby", "miniredis", "sellby's lead"}, rows)
}

func (b *bench) interfaces() {
	var rows [][]string
	for _, r := range b.goBenchmarks("Interfaces", "Go", "Lua", "Dial", "TCP") {
		rows = append(rows, figureRow(strings.Replace(r.name, ",", ", ", 1), r.nanos))
	}
	printTable("Interfaces", []string{"Elapsed ns a command", "Go API", "From Lua", "Round trip in memory", "Round trip over TCP"}, rows)
}

// A timing has the medians of a Go benchmark's variants.
type timing struct {
	name  string
	nanos []float64
}

// benchmarkLine finds the last two parts of a benchmark's name, and its time.
var benchmarkLine = regexp.MustCompile(`(?m)^Benchmark(?:\S*/)?([^/\s]+)/([^/\s]+?)(?:-\d+)?\s+\d+\s+([\d.]+) ns/op`)

// goBenchmarks runs this module's benchmarks that match a pattern, each of which has these variants.
// It repeats the whole run, so that a change in the machine's speed meets them all.
func (b *bench) goBenchmarks(pattern string, variants ...string) (timings []timing) {
	var names []string
	samples := map[[2]string][]float64{}
	for range pick(b, 5, 1) {
		out, err := b.output("go", "test", "-run=^$", "-bench="+pattern, "-benchtime="+b.turn.String(), ".")
		if !b.note(pattern, err) {
			return nil
		}
		for _, m := range benchmarkLine.FindAllStringSubmatch(string(out), -1) {
			nanos, _ := strconv.ParseFloat(m[3], 64) // the pattern admits only a number
			samples[[2]string(m[1:])] = append(samples[[2]string(m[1:])], nanos)
			if !slices.Contains(names, m[1]) && b.match.MatchString(m[1]) {
				names = append(names, m[1])
			}
		}
	}
	for _, name := range names {
		t := timing{name: name}
		for _, variant := range variants {
			t.nanos = append(t.nanos, median(samples[[2]string{name, variant}]))
		}
		timings = append(timings, t)
	}
	return timings
}
