package session

import (
	"strings"
	"time"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/clock"
	"github.com/sellby-dev/sellby/engine/number"
	"github.com/sellby-dev/sellby/server/internal/command"
	"github.com/sellby-dev/sellby/server/internal/spec"
)

func init() {
	handlers.Bind(map[string]handler{
		"sellby|advance": advance,
		"sellby|settime": setTime,
		"sellby|freeze":  freeze,
		"sellby|resume":  resume,
		"sellby|why":     why,
		"sellby|fault":   sellbyFault,
		"sellby|help":    sellbyHelp,
	})
}

func sellbyHelp(c *call) error {
	return command.Array(&c.Call, []string{
		"SELLBY <subcommand> [<arg> ...]. Subcommands are:",
		"ADVANCE <duration>",
		"    Move the clock forward by 1500 (milliseconds), 90s, 2h30m or the like.",
		"SETTIME <unix-ms> | <RFC 3339> | NOW",
		"    Move the clock forward or back. A frozen clock stays frozen.",
		"FREEZE",
		"    Stop the clock.",
		"RESUME",
		"    Let the clock run on.",
		"RESET",
		"    Bring back the data, the clock and all else as they were at the start.",
		"WHY <key> [<field>]",
		"    Tell what last removed a key or a field, or its TTL.",
		"FAULT [DELAY <duration>] [ERROR <text> | DROP [BEFORE|AFTER]] [COMMAND <name>] [KEY <pattern>] [TIMES <n>]",
		"    Make the commands that match go wrong.",
		"FAULT LIST | CLEAR",
		"    Show or remove the faults in force.",
		"HELP",
		"    Print this help.",
	}, nil, c.W.Status)
}

// duration reads a number of milliseconds, or a duration with units.
func (c *call) duration() time.Duration {
	word := c.Next()
	d, err := clock.ParseDuration(word)
	if err != nil {
		c.Fail(spec.Errorf("ERR invalid duration '%.128s': %v", word, err))
	}
	return d
}

// moment reads Unix milliseconds, a time in RFC 3339, or "now" for the real time.
func (c *call) moment() time.Time {
	word := strings.ToUpper(c.Next())
	millis, isNumber := number.ParseInt(word)
	switch {
	case word == "NOW":
		return time.Now()
	case isNumber && 1e9 <= millis && millis < 1e10: // from 2001 to 2286 in seconds, and early 1970 in milliseconds
		c.Fail(spec.Errorf("ERR %d looks like seconds, and the time is in milliseconds: write %[1]d000, or a time in RFC 3339", millis))
	case isNumber:
		return time.UnixMilli(millis)
	}
	t, err := time.Parse(time.RFC3339, strings.Replace(word, " ", "T", 1))
	if err != nil {
		c.Fail(failure("ERR the time must be a number of milliseconds since 1970, now, or RFC 3339 as in 2030-01-31T12:00:00Z"))
	}
	return t
}

func advance(c *call) error {
	d := c.duration()
	if err := c.Done(); err != nil {
		return err
	}
	return c.moveClock(func() error { return c.Tx.Advance(d) })
}

func setTime(c *call) error {
	t := c.moment()
	if err := c.Done(); err != nil {
		return err
	}
	return c.moveClock(func() error { return c.Tx.SetTime(t) })
}

// moveClock steps aside while the clock moves, since other clients' blocked
// commands may run meanwhile. This client then hears of what expired as others
// do, and so before the reply.
func (c *call) moveClock(move func() error) error {
	c.endReply(nil)
	err := move()
	c.beginReply()
	return c.OK(err)
}

func freeze(c *call) error {
	c.Tx.Freeze()
	return c.OK(nil)
}

func resume(c *call) error {
	c.Tx.Resume()
	return c.OK(nil)
}

func why(c *call) error {
	var r engine.Removal
	switch key := c.Next(); c.Left() {
	case 0:
		r = c.DB.Why(key)
	case 1:
		r = c.DB.WhyField(key, c.Next())
	default:
		return c.Cmd.ArityError()
	}
	optionalInt := func(name string, n int64, present bool) {
		if present {
			c.IntEntry(name, n)
		} else {
			c.OptionalEntry(name, "", false)
		}
	}
	if r.Since.IsZero() {
		c.W.Map(9)
	} else {
		c.W.Map(10)
		defer c.IntEntry("history-since", r.Since.UnixMilli())
	}
	c.TextEntry("cause", r.Cause.String())
	c.TextEntry("summary", r.String())
	c.OptionalEntry("scope", map[bool]string{false: "key", true: "field"}[r.OfField], r.Cause != engine.CauseUnknown)
	optionalInt("time", r.At.UnixMilli(), !r.At.IsZero())
	c.OptionalEntry("command", r.By.Command, r.By.Command != "")
	optionalInt("client", r.By.Client, r.By.Client != 0)
	optionalInt("deadline", r.Deadline.UnixMilli(), !r.Deadline.IsZero())
	c.OptionalEntry("ttl-command", r.TTLSetBy.Command, r.TTLSetBy.Command != "")
	optionalInt("ttl-client", r.TTLSetBy.Client, r.TTLSetBy.Client != 0)
	return nil
}
