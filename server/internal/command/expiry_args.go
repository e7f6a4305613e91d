package command

import (
	"math"

	"github.com/sellby-dev/sellby/engine"
)

// A timing is one of the ways in which a command gives a TTL.
type timing uint8

const (
	noTiming timing = iota
	inSeconds
	inMillis
	atSeconds
	atMillis
	keepTTL
	persistTTL
)

func timingOf(option string) timing {
	switch option {
	case "EX":
		return inSeconds
	case "PX":
		return inMillis
	case "EXAT":
		return atSeconds
	case "PXAT":
		return atMillis
	case "KEEPTTL":
		return keepTTL
	case "PERSIST":
		return persistTTL
	}
	return noTiming
}

// timed reports whether a number goes with the timing.
func (t timing) timed() bool { return inSeconds <= t && t <= atMillis }

// An expiryArg is a TTL as it was sent. Redis reads the number only after the other options.
type expiryArg struct {
	timing timing
	word   string
}

// expiryOption reads the rest of an option that gives a TTL, and reports whether
// it was one. Besides the four with a number it takes only untimed. The same
// option may come again, but no other.
func (c *Call) expiryOption(x *expiryArg, option string, untimed timing) bool {
	t := timingOf(option)
	if !t.timed() && t != untimed || x.timing != noTiming && x.timing != t {
		return false
	}
	x.timing = t
	if t.timed() {
		x.word = c.Next()
	}
	return true
}

// expiry converts a TTL for the engine, which judges whether it is in range.
func (c *Call) expiry(x expiryArg) engine.Expiry {
	switch x.timing {
	case noTiming:
		return engine.Expiry{}
	case keepTTL:
		return engine.KeepTTL
	case persistTTL:
		return engine.NoExpiry
	default:
	}
	return c.timedExpiry(x.timing, c.ParseInt(x.word, errNotInteger))
}

func (c *Call) timedExpiry(t timing, n int64) engine.Expiry {
	if t == inSeconds || t == atSeconds {
		if n > math.MaxInt64/1000 || n < math.MinInt64/1000 {
			c.Fail(engine.ErrInvalidExpiry)
		}
		n *= 1000
	}
	if t >= atSeconds {
		return engine.AtUnixMilli(n)
	}
	return engine.InMillis(n)
}

// fieldExpiry is expiry for fields, where the range is checked before the arguments that follow.
func (c *Call) fieldExpiry(x expiryArg) engine.Expiry {
	if !x.timing.timed() {
		return c.expiry(x)
	}
	n := c.ParseInt(x.word, errNotInteger)
	if n < 0 {
		c.Fail(engine.ErrNegativeFieldExpiry)
	}
	expiry := c.timedExpiry(x.timing, n)
	c.Fail(expiry.ValidateForFields(c.Tx.Now()))
	return expiry
}

func conditionOf(option string) engine.Condition {
	switch option {
	case "NX":
		return engine.NX
	case "XX":
		return engine.XX
	case "GT":
		return engine.GT
	case "LT":
		return engine.LT
	}
	return engine.Always
}
