package command

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/sellby-dev/sellby/engine"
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
		"SETTIME <unix-ms>",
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
	word := strings.ToLower(c.next())
	if _, err := strconv.ParseFloat(word, 64); err == nil {
		word += "ms"
	}
	var days time.Duration
	if before, after, ok := strings.Cut(word, "d"); ok {
		if n, err := strconv.ParseUint(before, 10, 16); err == nil {
			days, word = time.Duration(n)*24*time.Hour, "0s"+after
		}
	}
	d, err := time.ParseDuration(word)
	if err != nil || d > math.MaxInt64-days {
		c.fail(failf("ERR invalid duration '%.128s': want milliseconds, or units as in 90s, 2h30m or 7d, up to 292 years", c.last()))
	}
	return days + d
}

func advance(c *call) error {
	d := c.duration()
	if err := c.done(); err != nil {
		return err
	}
	return c.moveClock(func() error { return c.tx.Advance(d) })
}

func setTime(c *call) error {
	millis := c.parseInt(c.next(), failure("ERR the time must be a number of milliseconds since 1970"))
	if err := c.done(); err != nil {
		return err
	}
	return c.moveClock(func() error { return c.tx.SetTime(time.UnixMilli(millis)) })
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
	c.w.Map(9)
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
