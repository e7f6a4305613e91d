// Package format writes figures and times as people read them.
package format

import (
	"math"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"
)

// NotAvailable stands for a figure that is not a number.
const NotAvailable = "n/a"

// Count writes a whole number with its thousands apart.
func Count(n int64) string { return humanize.Comma(n) }

// Roughly writes a count that is an estimate.
func Roughly(n int64) string { return Count(int64(threeDigits(float64(n)))) }

// Counted writes a count of something, such as "1 key" or "2,000 keys".
func Counted(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Count(n) + " " + noun
}

// Percent writes a number of percent.
func Percent(percent float64) string { return scaled(percent, 1, "%") }

// Size writes a number of bytes.
func Size(bytes float64) string { return scaled(bytes, 1000, " B", " kB", " MB", " GB", " TB") }

// Millis writes a measured time.
func Millis(millis float64) string {
	if millis == 0 {
		return "0 ms"
	}
	return scaled(millis*1e6, 1000, " ns", " µs", " ms", " s")
}

// Span writes a number of milliseconds that may be as long as years.
func Span(millis int64) string {
	const minute, hour, day, year = 60e3, 3600e3, 86400e3, 365 * 86400e3
	switch n := float64(millis); {
	case n >= 2*year:
		return scaled(n/year, 1, " years")
	case n >= 2*day:
		return scaled(n/day, 1, " days")
	case n >= hour:
		return scaled(n/hour, 1, " h")
	case n >= 2*minute:
		return scaled(n/minute, 1, " min")
	default:
		return Millis(n)
	}
}

// Moment writes a Unix time in milliseconds in the local zone, with its date unless that is the present's.
func Moment(at, present int64) string {
	t := time.UnixMilli(at)
	if t.Format(time.DateOnly) == time.UnixMilli(present).Format(time.DateOnly) {
		return t.Format(time.TimeOnly)
	}
	return t.Format(time.DateTime)
}

// scaled shows three significant digits, in the largest unit that fits.
func scaled(n, step float64, units ...string) string {
	if math.IsNaN(n) || math.IsInf(n, 0) {
		return NotAvailable
	}
	for len(units) > 1 && math.Round(n) >= step {
		n, units = n/step, units[1:]
	}
	return strconv.FormatFloat(threeDigits(n), 'f', -1, 64) + units[0]
}

func threeDigits(n float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(n, 'g', 3, 64), 64)
	return rounded
}
