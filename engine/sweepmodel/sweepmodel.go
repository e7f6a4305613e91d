// Package sweepmodel decides which keys Redis's sweep looks at, and when. It holds no keys, so that
// an engine and a forecast can share it. Its figures are those that Redis 8.8 shows from the outside.
//
// Redis goes round each database's keys that have a TTL, in the order of their hashes. At each
// tick it checks a sample, and then further ones for as long as too much of the last was stale.
package sweepmodel

import (
	"math"
	"time"
)

const (
	// The times are the model's, not measured as it runs, so that it gives the same on every machine.
	checkCost   = 100 * time.Nanosecond
	reclaimCost = 750 * time.Nanosecond

	// fieldsPerSecond is the pace of the separate cycle for hash fields, whatever the settings.
	fieldsPerSecond = 160_000

	// shortRun is how many samples in a row are left to chance.
	shortRun = 6
	// overshoot is the mean number of keys by which a sample runs over, since Redis checks whole buckets of its table.
	overshoot = 0.4
)

// Settings are Redis's hz and active-expire-effort.
type Settings struct{ Hz, Effort int }

// Defaults are Redis's.
var Defaults = Settings{Hz: 10, Effort: 1}

// Clamped returns the nearest settings that Redis would run with.
func (s Settings) Clamped() Settings {
	return Settings{Hz: min(max(s.Hz, 1), 500), Effort: min(max(s.Effort, 1), 10)}
}

// Period returns the time between two ticks.
func (s Settings) Period() time.Duration { return time.Duration(1000/s.Hz) * time.Millisecond }

// FieldsPerTick returns how many fields that are due a tick reclaims, earliest first.
func (s Settings) FieldsPerTick() int { return fieldsPerSecond / s.Hz }

// TicksThatMatter returns how far back the sweep's state depends on its past, if no database has more keys with a TTL.
// It is two of the slowest laps: whatever was due before those is gone, so a long run can start there.
func (s Settings) TicksThatMatter(keys int) int64 { return 2 * int64(keys/s.sampleSize()+2) }

func (s Settings) sampleSize() int { return 15 + 5*s.Effort }

// toleratedStale returns the most stale keys in a sample that is clean enough. Redis rounds their percentage down.
func (s Settings) toleratedStale() int {
	percent := 11 - s.Effort
	return ((percent+1)*s.sampleSize() - 1) / 100
}

func (s Settings) slowBudget() time.Duration { return s.Period() * time.Duration(23+2*s.Effort) / 100 }
func (s Settings) fastBudget() time.Duration {
	return time.Duration(750+250*s.Effort) * time.Microsecond
}

// A Database is keys with a TTL, in an order that has nothing to do with their deadlines, and a cursor.
type Database interface {
	// Check looks at up to count keys from the cursor on, and reclaims those that are stale.
	// It stops early at the end of a lap, and the next call begins another.
	Check(count int) (t Tally, lapEnded bool)
}

// A Tally counts the keys that were checked, and those of them that were due.
type Tally struct{ Checked, Stale int }

// Add counts another tally in.
func (t *Tally) Add(other Tally) { t.Checked, t.Stale = t.Checked+other.Checked, t.Stale+other.Stale }

func (t Tally) cost() time.Duration {
	return time.Duration(t.Checked)*checkCost + time.Duration(t.Stale)*reclaimCost
}

// A Sweep is the state of one server's sweep.
type Sweep struct {
	Settings
	next int // the database at which the next cycle starts
}

// Tick runs a slow cycle, and reports whether that ran out of time. If so a fast cycle
// follows. That is all on a quiet server; clients that keep Redis awake earn it more fast cycles.
func (s *Sweep) Tick(databases []Database) (total Tally, cutShort bool) {
	total, cutShort = s.cycle(databases, s.slowBudget())
	if cutShort {
		fast, _ := s.cycle(databases, s.fastBudget())
		total.Add(fast)
	}
	return total, cutShort
}

func (s *Sweep) cycle(databases []Database, budget time.Duration) (total Tally, cutShort bool) {
	for range databases {
		s.next %= len(databases)
		db := databases[s.next]
		s.next++
		var run Tally
		for samples := 1; ; samples++ {
			sample, lapEnded := db.Check(s.sampleSize())
			run.Add(sample)
			total.Add(sample)
			if total.cost() > budget {
				return total, true
			}
			if lapEnded || s.endsRun(samples, sample, run) {
				break
			}
		}
	}
	return total, false
}

// endsRun decides whether a run of samples ends with the last.
//
// Redis stops at the first that is clean enough. Over many short runs that luck evens out, but the
// luck of a few long ones sets two servers far apart. So the model gives a long run its mean
// length, and holds what a typical server holds.
func (s Settings) endsRun(samples int, last, run Tally) bool {
	if samples <= shortRun {
		return last.Stale <= s.toleratedStale()
	}
	meanRest := 1 / s.chanceOfCleanSample(float64(run.Stale)/float64(run.Checked))
	return float64(samples-shortRun) >= math.Round(meanRest)
}

// chanceOfCleanSample sums the binomial distribution, for keys of which a share is stale.
func (s Settings) chanceOfCleanSample(share float64) (chance float64) {
	size, ways := float64(s.sampleSize())+overshoot, 1.0
	for i := range s.toleratedStale() + 1 {
		stale := float64(i)
		chance += ways * math.Pow(share, stale) * math.Pow(1-share, size-stale)
		ways *= (size - stale) / (stale + 1)
	}
	return chance
}
