// Package sweepmodel decides which keys Redis's sweep looks at, and when. It holds no keys, so that
// an engine and a forecast can share it. Its figures are those that Redis 8.8 shows from the outside.
//
// Redis goes round each database's keys that have a TTL, in the order of their hashes. At each
// tick it checks a sample, and then further ones for as long as too much of the last was stale.
package sweepmodel

import "time"

const (
	// The times are the model's, not measured as it runs, so that it gives the same on every machine.
	checkCost   = 100 * time.Nanosecond
	reclaimCost = 750 * time.Nanosecond

	// fieldsPerSecond is the pace of the separate cycle for hash fields, whatever the settings.
	fieldsPerSecond = 160_000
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

func (s Settings) sampleSize() int       { return 15 + 5*s.Effort }
func (s Settings) toleratedPercent() int { return 11 - s.Effort }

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
		for again := true; again; {
			sample, lapEnded := db.Check(s.sampleSize())
			total.Add(sample)
			if total.cost() > budget {
				return total, true
			}
			again = !lapEnded && 100*sample.Stale/max(1, sample.Checked) > s.toleratedPercent()
		}
	}
	return total, false
}
