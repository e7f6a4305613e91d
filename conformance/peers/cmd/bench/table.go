//go:build linux

package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
)

// printTable prints rows under a heading, unless there are none.
func printTable(title string, header []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	fmt.Printf("\n## %s\n\n| %s |\n| --- |%s\n", title, strings.Join(header, " | "), strings.Repeat(" ---: |", len(header)-1))
	for _, row := range rows {
		fmt.Printf("| %s |\n", strings.Join(row, " | "))
	}
}

// figure writes a whole number, or three significant digits of a small one.
func figure(v float64) string {
	if v >= 100 {
		return humanize.Comma(int64(math.Round(v)))
	}
	return fmt.Sprintf("%.3g", v)
}

func count(n int) string { return humanize.Comma(int64(n)) }

func times(ratio float64) string {
	if math.IsInf(ratio, 0) || math.IsNaN(ratio) {
		return ""
	}
	return figure(ratio) + "x"
}

// figureRow has figures after a name.
func figureRow(name string, values []float64) []string {
	cells := []string{name}
	for _, v := range values {
		cells = append(cells, figure(v))
	}
	return cells
}

// row has figures between a name and a ratio.
func row(name string, values []float64, ratio float64) []string {
	return append(figureRow(name, values), times(ratio))
}

// lead is how many times the first cost fits into the least of the others.
func lead(costs []float64) float64 { return slices.Min(costs[1:]) / costs[0] }

func header(first string, programs []program) []string {
	cells := []string{first}
	for _, p := range programs {
		cells = append(cells, p.name)
	}
	return append(cells, programs[0].name+"'s lead")
}

// printCosts prints server CPU by program, with the geometric means.
func printCosts(title string, programs []program, results []result) {
	var rows [][]string
	means, meanLead := slices.Repeat([]float64{1}, len(programs)), 1.0
	for _, r := range results {
		rows = append(rows, row(r.name, r.cpu, lead(r.cpu)))
		share := 1 / float64(len(results))
		meanLead *= math.Pow(lead(r.cpu), share)
		for i, cost := range r.cpu {
			means[i] *= math.Pow(cost, share)
		}
	}
	if len(rows) > 1 {
		rows = append(rows, row("**Geometric mean**", means, meanLead))
	}
	printTable(title, header("Server CPU, ns a request", programs), rows)
}

// printGrowth prints how the costs of sellby and Redis grow from one size to another, sellby's steepest first.
func (b *bench) printGrowth(title string, small, large int, measure func(programs []program, size int) []result) {
	before := map[string][]float64{}
	for _, r := range measure(b.programs[:2], small) {
		before[r.name] = r.cpu
	}
	results := slices.DeleteFunc(measure(b.programs[:2], large), func(r result) bool { return before[r.name] == nil })
	growth := func(r result, server int) float64 { return r.cpu[server] / before[r.name][server] }
	slices.SortFunc(results, func(a, b result) int { return cmp.Compare(growth(b, 0), growth(a, 0)) })
	var rows [][]string
	for _, r := range results {
		rows = append(rows, append(row(r.name, []float64{before[r.name][0], r.cpu[0]}, growth(r, 0)), times(growth(r, 1)), times(lead(r.cpu))))
	}
	printTable(title, []string{"Server CPU, ns a request", "sellby at " + count(small), "sellby at " + count(large),
		"sellby's growth", "Redis's growth", "sellby's lead at " + count(large)}, rows)
}
