package report

import (
	"math"
	"strconv"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/lab"
)

const notAvailable = "n/a"

func percent(f lab.Figure) string { return scaled(f, 1, "%") }

func size(bytes lab.Figure) string { return scaled(bytes, 1000, " B", " kB", " MB", " GB") }

func duration(millis lab.Figure) string {
	if millis == 0 {
		return "0 ms"
	}
	return scaled(millis*1e6, 1000, " ns", " µs", " ms", " s")
}

// scaled shows three significant digits, in the largest unit that fits.
func scaled(f lab.Figure, step float64, units ...string) string {
	if !f.Known() {
		return notAvailable
	}
	n := float64(f)
	for len(units) > 1 && math.Round(n) >= step {
		n, units = n/step, units[1:]
	}
	n, _ = strconv.ParseFloat(strconv.FormatFloat(n, 'g', 3, 64), 64)
	return strconv.FormatFloat(n, 'f', -1, 64) + units[0]
}
