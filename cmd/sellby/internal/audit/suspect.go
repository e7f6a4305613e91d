package audit

import (
	"slices"
	"time"
)

const (
	day  = 24 * time.Hour
	week = 7 * day
	year = 365 * day
)

// The kinds of suspect.
const (
	MillisAsSeconds  = "milliseconds_as_seconds"
	TimestampAsTTL   = "timestamp_as_ttl"
	FieldOutlivesKey = "field_outlives_key"
)

var suspectKinds = [...]string{MillisAsSeconds, TimestampAsTTL, FieldOutlivesKey}

// roundTTLs are those that people choose.
var roundTTLs = []time.Duration{
	30 * time.Second, time.Minute, 2 * time.Minute, 5 * time.Minute, 10 * time.Minute, 15 * time.Minute, 20 * time.Minute,
	30 * time.Minute, time.Hour, 2 * time.Hour, 3 * time.Hour, 4 * time.Hour, 6 * time.Hour, 8 * time.Hour, 12 * time.Hour,
	day, 2 * day, 3 * day, week, 2 * week, 30 * day,
}

// intendedTTL returns the round TTL that a TTL in milliseconds is just under a thousand times of, or 0.
func intendedTTL(ttl int64) time.Duration {
	for _, round := range roundTTLs {
		mistaken := 1000 * round.Milliseconds()
		if ttl > mistaken+1000 {
			continue
		}
		tolerance := mistaken / 100
		if mistaken < week.Milliseconds() { // the usual TTLs of a day and a week run down through these lengths
			tolerance = mistaken / 500
		}
		if ttl < mistaken-tolerance {
			return 0
		}
		return round
	}
	return 0
}

// isTimestamp reports whether a TTL is about as long as the time since 1970, in either unit.
func isTimestamp(ttl, now int64) bool {
	near := func(t int64) bool { return max(t-now, now-t) < 5*year.Milliseconds() }
	return near(ttl) || near(ttl/1000)
}

// countSuspects takes a key that has a deadline of its own, or from its fields.
func (t *tally) countSuspects(k *Key, ttl, now int64) {
	outlives := func(field int64) bool { return field > k.Deadline }
	signs := [len(suspectKinds)]bool{
		intendedTTL(ttl) != 0,
		isTimestamp(ttl, now),
		k.Deadline != 0 && slices.ContainsFunc(k.FieldDeadlines, outlives),
	}
	for i, shown := range signs {
		if shown {
			t.suspects[i]++
		}
	}
}

func (t *tally) listSuspects() (suspects []Suspect) {
	for i, keys := range t.suspects {
		s := Suspect{Kind: suspectKinds[i], Pattern: t.pattern, Keys: keys}
		if s.Kind == MillisAsSeconds {
			// Any long TTL runs down through these lengths, so only the longest of a group counts.
			s.Intended = intendedTTL(t.longest).Milliseconds()
			if s.Intended == 0 {
				continue
			}
		}
		if keys > 0 {
			suspects = append(suspects, s)
		}
	}
	return suspects
}
