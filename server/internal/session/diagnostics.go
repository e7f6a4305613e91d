package session

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/sellby-dev/sellby/server/internal/command"
	"github.com/sellby-dev/sellby/server/internal/spec"
	"github.com/sellby-dev/sellby/server/internal/stats"
)

func init() {
	handlers.Bind(map[string]handler{
		"slowlog|get":       slowLogGet,
		"slowlog|len":       slowLogLen,
		"slowlog|reset":     slowLogReset,
		"latency|latest":    latencyLatest,
		"latency|history":   latencyHistory,
		"latency|reset":     latencyReset,
		"latency|histogram": latencyHistogram,
		"module|list":       moduleList,
	})
}

func moduleList(c *call) error { return c.Bulks(nil, nil) }
func slowLogLen(c *call) error { return c.Count(len(c.hub.slowLog.Calls), nil) }

func slowLogReset(c *call) error {
	c.hub.slowLog.Calls = nil
	return c.OK(nil)
}

func slowLogGet(c *call) error {
	calls, count := c.hub.slowLog.Calls, 10
	if c.Left() > 1 {
		return c.SubcommandError()
	}
	if c.More() {
		count = c.IntFrom(-1, failure("ERR count should be greater than or equal to -1"))
	}
	if count >= 0 {
		calls = calls[max(0, len(calls)-count):]
	}
	calls = slices.Clone(calls)
	slices.Reverse(calls)
	return command.Array(&c.Call, calls, c.Err(), func(slow stats.SlowCall) {
		c.W.Array(6)
		c.W.Int64(slow.ID)
		c.W.Int64(slow.At.Unix())
		c.W.Int64(slow.Took.Microseconds())
		c.W.Bulks(slow.Words...)
		c.W.Bulk(slow.Addr)
		c.W.Bulk(slow.Name)
	})
}

func latencyLatest(c *call) error {
	return command.Array(&c.Call, slices.Sorted(maps.Keys(c.hub.spikes)), nil, func(event string) {
		spikes := c.hub.spikes[event]
		last := spikes.Latest[len(spikes.Latest)-1]
		c.W.Array(4)
		c.IntEntry(event, last.UnixSecond)
		c.W.Int64(last.Millis)
		c.W.Int64(spikes.Highest)
	})
}

func latencyHistory(c *call) error {
	return command.Array(&c.Call, c.hub.spikes[c.Next()].Latest, nil, func(spike stats.Spike) {
		_ = command.Array(&c.Call, []int64{spike.UnixSecond, spike.Millis}, nil, c.W.Int64)
	})
}

func latencyReset(c *call) error {
	events, before := c.Rest(), len(c.hub.spikes)
	maps.DeleteFunc(c.hub.spikes, func(event string, _ stats.Spikes) bool { return len(events) == 0 || slices.Contains(events, event) })
	return c.Count(before-len(c.hub.spikes), nil)
}

// counted yields the commands that have been run or refused, by name.
func (h *Hub) counted() iter.Seq2[*spec.Command, *stats.Command] {
	return func(yield func(*spec.Command, *stats.Command) bool) {
		for i, counts := range h.counts.byCommand {
			if counts != nil && counts.Calls+counts.Rejected > 0 && !yield(spec.All[i], counts) {
				return
			}
		}
	}
}

// withLatency returns those whose latency is shown.
func (h *Hub) withLatency() (commands []*spec.Command) {
	for cmd, counts := range h.counted() {
		if counts.Calls > 0 && h.settings.Admin.TrackLatency {
			commands = append(commands, cmd)
		}
	}
	return commands
}

func latencyHistogram(c *call) error {
	asked := map[*spec.Command]bool{}
	for _, name := range c.Rest() {
		asked[c.Version.Named(name)] = true
	}
	commands := slices.DeleteFunc(c.hub.withLatency(), func(cmd *spec.Command) bool {
		return len(asked) > 0 && !asked[cmd] && !asked[cmd.Container]
	})
	c.W.Map(len(commands))
	for _, cmd := range commands {
		counts := c.hub.statsOf(cmd)
		c.W.Bulk(cmd.Name)
		c.W.Map(2)
		c.IntEntry("calls", counts.Calls)
		c.W.Bulk("histogram_usec")
		steps := counts.Histogram()
		c.W.Map(len(steps))
		for _, step := range steps {
			c.W.Int64(step.Under.Microseconds())
			c.W.Int64(step.Calls)
		}
	}
	return nil
}

func micros(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }

func (r *report) commandStats() {
	for cmd, counts := range r.hub.counted() {
		total := counts.Total()
		r.text("cmdstat_"+cmd.Name, fmt.Sprintf("calls=%d,usec=%d,usec_per_call=%.2f,rejected_calls=%d,failed_calls=%d",
			counts.Calls, total.Microseconds(), micros(total)/float64(max(1, counts.Calls)), counts.Rejected, counts.Failed))
	}
}

func (r *report) latencyStats() {
	percents := r.hub.settings.Admin.Percentiles()
	for _, cmd := range r.hub.withLatency() {
		var parts []string
		for _, percent := range percents {
			parts = append(parts, fmt.Sprintf("p%g=%.3f", percent, micros(r.hub.statsOf(cmd).Percentile(percent))))
		}
		if len(parts) > 0 {
			r.text("latency_percentiles_usec_"+cmd.Name, strings.Join(parts, ","))
		}
	}
}

func (r *report) errorStats() {
	byCode := r.hub.counts.errors.ByCode
	for _, code := range slices.Sorted(maps.Keys(byCode)) {
		r.text("errorstat_"+code, fmt.Sprint("count=", byCode[code]))
	}
}
