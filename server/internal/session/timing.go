package session

import (
	"time"

	"github.com/sellby-dev/sellby/server/internal/spec"
	"github.com/sellby-dev/sellby/server/internal/stats"
)

// sampleEvery is the share of a fast command's calls that are timed in a pipeline or a script.
const sampleEvery = 64

// statsOf returns the counts of a command.
func (h *Hub) statsOf(cmd *spec.Command) *stats.Command {
	counted := &h.counts.byCommand[cmd.Index]
	if *counted == nil {
		*counted = new(stats.Command)
	}
	return *counted
}

// worthTiming spares most calls of a fast command, for which reading the clock twice would be a good part of the work.
func (c *call) worthTiming(cmd *spec.Command, calls int64) bool {
	return !cmd.Is(spec.Fast|spec.Brief) || calls%sampleEvery == 0 || c.hub.timesAll || c.alone && !c.InScript
}

// needsAllTimes reports whether the settings ask about commands so short that a fast one could be among them.
func (h *Hub) needsAllTimes() bool {
	a := h.settings.Admin
	return a.SpikeMillis > 0 || a.SlowMicros >= 0 && a.SlowMicros < defaultSettings.Admin.SlowMicros
}

// noteIfSlow puts a call in the slow log and among the spikes, if it took long enough.
func (c *call) noteIfSlow(cmd *spec.Command, words []string, took time.Duration) {
	h, a := c.hub, &c.hub.settings.Admin
	if a.SlowMicros >= 0 && took.Microseconds() >= int64(a.SlowMicros) && !cmd.Is(spec.SkipSlowlog) {
		slow := stats.SlowCall{At: h.tx.Now(), Took: took, Words: spec.Redacted(cmd, words), Addr: c.remoteAddr, Name: c.name}
		h.slowLog.Add(slow, a.SlowLogLength)
	}
	if a.SpikeMillis > 0 && took.Milliseconds() >= int64(a.SpikeMillis) {
		event := "command"
		if cmd.Is(spec.Fast) {
			event = "fast-command"
		}
		if h.spikes == nil {
			h.spikes = map[string]stats.Spikes{}
		}
		spikes := h.spikes[event]
		spikes.Add(stats.Spike{UnixSecond: h.tx.Now().Unix(), Millis: took.Milliseconds()})
		h.spikes[event] = spikes
	}
}
