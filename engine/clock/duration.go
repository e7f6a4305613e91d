package clock

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

const day = 24 * time.Hour

var errDuration = errors.New("want milliseconds, or units as in 90s, 2h30m or 7d, up to 292 years")

// ParseDuration is [time.ParseDuration] in any letter case, with a leading number
// of days as in "1d12h". A bare number is milliseconds.
func ParseDuration(text string) (time.Duration, error) {
	text = strings.ToLower(text)
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "ms"
	}
	var days time.Duration
	if count, rest, found := strings.Cut(text, "d"); found {
		hours, err := time.ParseDuration(count + "h")
		if err != nil || strings.Trim(count, "0123456789.") != "" || hours > math.MaxInt64/24 {
			return 0, errDuration
		}
		days, text = 24*hours, "0s"+rest
	}
	d, err := time.ParseDuration(text)
	if err != nil || d > math.MaxInt64-days {
		return 0, errDuration
	}
	return days + d, nil
}

// FormatMillis writes a number of milliseconds as [ParseDuration] reads it, in days from one day on.
func FormatMillis(millis int64) string {
	days := millis / day.Milliseconds()
	rest := time.Duration(millis%day.Milliseconds()) * time.Millisecond
	switch {
	case days == 0:
		return rest.String()
	case rest == 0:
		return fmt.Sprintf("%dd", days)
	}
	return fmt.Sprintf("%dd%v", days, rest)
}
