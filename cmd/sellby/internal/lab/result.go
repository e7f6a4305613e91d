package lab

import (
	"math"
	"strconv"
	"time"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/format"
)

// A Figure is a measurement, or [NotAvailable], which is null in JSON. Arithmetic keeps that mark.
type Figure float64

// NotAvailable stands for what the server does not expose, or the run did not reach.
var NotAvailable = Figure(math.NaN())

// Known reports whether the figure was measured.
func (f Figure) Known() bool { return !math.IsNaN(float64(f)) && !math.IsInf(float64(f), 0) }

// MarshalJSON keeps three decimals.
func (f Figure) MarshalJSON() ([]byte, error) {
	if !f.Known() {
		return []byte("null"), nil
	}
	return strconv.AppendFloat(nil, math.Round(float64(f)*1000)/1000, 'f', -1, 64), nil
}

func millis(d time.Duration) Figure { return Figure(d) / Figure(time.Millisecond) }

// A Status is how a run ended.
type Status string

// The statuses.
const (
	Complete    Status = "complete"
	TimedOut    Status = "timed_out"
	Unsupported Status = "unsupported"
)

// A Result is what one scenario showed of one server.
type Result struct {
	Scenario string `json:"scenario"`
	Load     string `json:"load"`
	Jitter   Figure `json:"jitter_ms"`
	shaped   bool   // the scenario itself has many deadlines

	Server   string `json:"server"`
	Target   string `json:"target"`
	Software string `json:"software"`
	Hz       Figure `json:"hz"`
	Effort   Figure `json:"active_expire_effort"`

	Rounds int              `json:"rounds"`
	Ranges map[string]Range `json:"ranges,omitempty"` // by the measure's name, after several rounds

	Status Status `json:"status"`
	Reason string `json:"reason,omitempty"` // why it is unsupported

	Items     int    `json:"items"`
	Due       int    `json:"due"`
	Reclaimed int    `json:"reclaimed"`
	Watched   Figure `json:"watched_ms"` // after the last deadline
	Polls     int    `json:"polls"`
	Loads     int    `json:"loads"` // over 1 if loading missed its deadline, which can leave more memory in use

	Reclaim Spread `json:"reclaim_ms"` // from the last deadline until that share of what is due was gone
	Lag     Spread `json:"lag_ms"`     // from each item's own deadline until it was gone
	Wait    Spread `json:"wait_ms"`

	PeakStale  Figure `json:"peak_stale_percent"`
	Burst      Figure `json:"burst_items"` // the most that were reclaimed within burstWindow
	CPU        Figure `json:"cpu_ms"`
	CPULate    Figure `json:"cpu_lingering_ms"`
	CPUPerItem Figure `json:"cpu_per_item_ns"`

	Empty           Memory `json:"memory_empty"`
	Loaded          Memory `json:"memory_loaded"`
	After           Memory `json:"memory_after"`
	ResidentPerItem Figure `json:"resident_bytes_per_item"`

	Series []Point `json:"series"`
}

// Name tells a result from the others of its scenario.
func (r Result) Name() string {
	if r.Jitter == 0 {
		return r.Server
	}
	return r.Server + " with " + format.Span(int64(r.Jitter)) + " of jitter"
}

// HasManyDeadlines reports whether things fell due over time, and not at one moment.
func (r Result) HasManyDeadlines() bool { return r.shaped || r.Jitter > 0 }

// percentReclaimed is rounded down, so that a part never reads as all.
func (r Result) percentReclaimed() Figure {
	return Figure(math.Floor(1000*float64(r.Reclaimed)/float64(r.Due)) / 10)
}

// A Spread holds percentiles.
type Spread struct {
	P50 Figure `json:"p50"`
	P90 Figure `json:"p90"`
	P99 Figure `json:"p99"`
	Max Figure `json:"max"`
}

func spreadOf(at func(share float64) Figure) Spread { return Spread{at(.5), at(.9), at(.99), at(1)} }

// Memory is a server's size in bytes.
type Memory struct {
	Resident Figure `json:"resident_bytes"`
	Used     Figure `json:"used_bytes"`
}

// A Point is the state of a server at some time after the deadline, or after the start of a steady load.
type Point struct {
	At        Figure `json:"ms"`
	Reclaimed Figure `json:"reclaimed_percent"` // of all that falls due in the run
	Stale     Figure `json:"stale_percent"`     // of what was loaded, or under a steady load of what is held
	Memory
}
