package command

import (
	"strings"
	"time"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/clock"
	"github.com/sellby-dev/sellby/engine/number"
)

func init() {
	// Time stands still in a transaction and in a script, so the clock cannot be moved from either.
	const control, clockControl = admin | noScript | anyState, admin | noScript | anyState | noMulti
	register("sellby", []row{
		{"sellby|advance", 3, clockControl, noKeys, base, advance},
		{"sellby|settime", 3, clockControl, noKeys, base, setTime},
		{"sellby|freeze", 2, clockControl, noKeys, base, freeze},
		{"sellby|resume", 2, clockControl, noKeys, base, resume},
		{"sellby|why", -3, readonly | untracked, keyRange(2, 2), base, why},
		{"sellby|fault", -3, control, noKeys, base, sellbyFault},
		{"sellby|help", 2, anyState, noKeys, base, sellbyHelp},
	})
}

func sellbyHelp(c *call) error {
	return array(c, []string{
		"SELLBY <subcommand> [<arg> ...]. Subcommands are:",
		"ADVANCE <duration>",
		"    Move the clock forward by 1500 (milliseconds), 90s, 2h30m or the like.",
		"SETTIME <unix-ms> | <RFC 3339> | NOW",
		"    Move the clock forward or back. A frozen clock stays frozen.",
		"FREEZE",
		"    Stop the clock.",
		"RESUME",
		"    Let the clock run on.",
		"WHY <key> [<field>]",
		"    Tell what last removed a key or a field, or its TTL.",
		"FAULT [DELAY <duration>] [ERROR <text> | DROP [BEFORE|AFTER]] [COMMAND <name>] [KEY <pattern>] [TIMES <n>]",
		"    Make the commands that match go wrong.",
		"FAULT LIST | CLEAR",
		"    Show or remove the faults in force.",
		"HELP",
		"    Print this help.",
	}, nil, c.w.Status)
}

// duration reads a number of milliseconds, or a duration with units.
func (c *call) duration() time.Duration {
	word := c.next()
	d, err := clock.ParseDuration(word)
	if err != nil {
		c.fail(failf("ERR invalid duration '%.128s': %v", word, err))
	}
	return d
}

// moment reads Unix milliseconds, a time in RFC 3339, or "now" for the real time.
func (c *call) moment() time.Time {
	word := strings.ToUpper(c.next())
	millis, isNumber := number.ParseInt(word)
	switch {
	case word == "NOW":
		return time.Now()
	case isNumber && 1e9 <= millis && millis < 1e10: // from 2001 to 2286 in seconds, and early 1970 in milliseconds
		c.fail(failf("ERR %d looks like seconds, and the time is in milliseconds: write %[1]d000, or a time in RFC 3339", millis))
	case isNumber:
		return time.UnixMilli(millis)
	}
	t, err := time.Parse(time.RFC3339, strings.Replace(word, " ", "T", 1))
	if err != nil {
		c.fail(failure("ERR the time must be a number of milliseconds since 1970, now, or RFC 3339 as in 2030-01-31T12:00:00Z"))
	}
	return t
}

func advance(c *call) error {
	d := c.duration()
	if err := c.done(); err != nil {
		return err
	}
	return c.moveClock(func() error { return c.tx.Advance(d) })
}

func setTime(c *call) error {
	t := c.moment()
	if err := c.done(); err != nil {
		return err
	}
	return c.moveClock(func() error { return c.tx.SetTime(t) })
}

// moveClock steps aside while the clock moves, since other clients' blocked
// commands may run meanwhile. This client then hears of what expired as others
// do, and so before the reply.
func (c *call) moveClock(move func() error) error {
	c.queueReplies()
	c.hub.current = nil
	defer func() { c.hub.current = c.Session }()
	return c.ok(move())
}

func freeze(c *call) error {
	c.tx.Freeze()
	return c.ok(nil)
}

func resume(c *call) error {
	c.tx.Resume()
	return c.ok(nil)
}

func why(c *call) error {
	var r engine.Removal
	switch key := c.next(); c.left() {
	case 0:
		r = c.db.Why(key)
	case 1:
		r = c.db.WhyField(key, c.next())
	default:
		return c.cmd.arityError()
	}
	optionalInt := func(name string, n int64, present bool) {
		if present {
			c.intEntry(name, n)
		} else {
			c.optionalEntry(name, "", false)
		}
	}
	if r.Since.IsZero() {
		c.w.Map(9)
	} else {
		c.w.Map(10)
		defer c.intEntry("history-since", r.Since.UnixMilli())
	}
	c.textEntry("cause", r.Cause.String())
	c.textEntry("summary", r.String())
	c.optionalEntry("scope", map[bool]string{false: "key", true: "field"}[r.OfField], r.Cause != engine.CauseUnknown)
	optionalInt("time", r.At.UnixMilli(), !r.At.IsZero())
	c.optionalEntry("command", r.By.Command, r.By.Command != "")
	optionalInt("client", r.By.Client, r.By.Client != 0)
	optionalInt("deadline", r.Deadline.UnixMilli(), !r.Deadline.IsZero())
	c.optionalEntry("ttl-command", r.TTLSetBy.Command, r.TTLSetBy.Command != "")
	optionalInt("ttl-client", r.TTLSetBy.Client, r.TTLSetBy.Client != 0)
	return nil
}
