package command

import (
	"math"

	"github.com/sellby-dev/sellby/engine"
)

func init() {
	register("hash", []row{
		{"hexpire", -6, write | fast | memberLast, oneKey, v7_4, hexpire(inSeconds)},
		{"hpexpire", -6, write | fast | memberLast, oneKey, v7_4, hexpire(inMillis)},
		{"hexpireat", -6, write | fast | memberLast, oneKey, v7_4, hexpire(atSeconds)},
		{"hpexpireat", -6, write | fast | memberLast, oneKey, v7_4, hexpire(atMillis)},
		{"httl", -5, readonly | fast | memberLast, oneKey, v7_4, httl(engine.TTL.Seconds)},
		{"hpttl", -5, readonly | fast | memberLast, oneKey, v7_4, httl(engine.TTL.Milliseconds)},
		{"hexpiretime", -5, readonly | fast | memberLast, oneKey, v7_4, httl(engine.TTL.Unix)},
		{"hpexpiretime", -5, readonly | fast | memberLast, oneKey, v7_4, httl(engine.TTL.UnixMilli)},
		{"hpersist", -5, write | fast | memberLast, oneKey, v7_4, hpersist},
		{"hgetdel", -5, write | fast | memberLast, oneKey, v8_0, hgetdel},
		{"hgetex", -5, write | fast | memberLast, oneKey, v8_0, hgetex},
		{"hsetex", -6, write | denyOOM | fast, oneKey, v8_0, hsetex},
	})
}

const (
	errFieldsTwice   failure = "ERR FIELDS keyword specified multiple times"
	errFieldsMissing failure = "ERR missing FIELDS argument"
	errFieldsCount   failure = "ERR invalid number of fields"
)

// onlyFields reads a FIELDS block that is all there is after the key.
func (c *call) onlyFields() []string {
	if !c.accept("FIELDS") {
		c.fail(failure("ERR Mandatory argument FIELDS is missing or not at the right position"))
	}
	if c.intFrom(1, failure("ERR Number of fields must be a positive integer")) != c.left() {
		c.fail(failure("ERR The `numfields` parameter must match the number of arguments"))
	}
	return c.rest()
}

// fieldBlock reads what follows a FIELDS that may stand among other options:
// a count, and width words for each field. earlier is the block read before, if any.
func (c *call) fieldBlock(earlier []string, width int, invalidCount error) []string {
	if earlier != nil {
		c.fail(errFieldsTwice)
	} else if c.left() == 0 {
		c.fail(c.cmd.arityError())
	}
	count := c.countUpTo(math.MaxInt32, invalidCount)
	return c.take(count*width, failure("ERR wrong number of arguments"))
}

// fieldExpiryOption reads the rest of an option that gives fields a TTL, of which there may be only one.
func (c *call) fieldExpiryOption(expiry *engine.Expiry, t timing, untimed string) {
	x := expiryArg{timing: t}
	switch {
	case *expiry != engine.Expiry{}:
		c.fail(failf("ERR Only one of EX, PX, EXAT, PXAT or %s arguments can be specified", untimed))
	case t.timed() && c.left() == 0:
		c.fail(failure("ERR missing expire time"))
	case t.timed():
		x.word = c.next()
	}
	*expiry = c.fieldExpiry(x)
}

func (c *call) unknownArgument() { c.fail(failf("ERR unknown argument: %s", c.last())) }

func (c *call) requireFields(fields []string) {
	if fields == nil {
		c.fail(errFieldsMissing)
	}
}

func (c *call) outcomes(outcomes []engine.FieldOutcome, err error) error {
	return array(c, outcomes, err, func(o engine.FieldOutcome) { c.w.Int(int(o)) })
}

func hexpire(t timing) func(*call) error {
	return func(c *call) error {
		key, expiry, condition := c.next(), c.fieldExpiry(expiryArg{t, c.next()}), engine.Always
		var fields []string
		for c.more() {
			switch option := c.option(); {
			case option == "FIELDS" && fields == nil && c.left() < 2:
				c.fail(failure("ERR FIELDS requires at least numfields and one field argument"))
			case option == "FIELDS":
				fields = c.fieldBlock(fields, 1, failure("ERR Parameter `numFields` should be greater than 0"))
			case conditionOf(option) != engine.Always:
				condition |= conditionOf(option)
			default:
				c.unknownArgument()
			}
		}
		if c.requireFields(fields); condition&(condition-1) != 0 {
			c.fail(failure("ERR Multiple condition flags specified"))
		}
		if err := c.doneOnWritten(key, engine.TypeHash); err != nil {
			return err
		}
		return c.outcomes(c.db.HExpire(key, expiry, condition, fields...))
	}
}

func httl(unit func(engine.TTL) int64) func(*call) error {
	return func(c *call) error {
		key, fields := c.next(), c.onlyFields()
		if err := c.doneOn(key, engine.TypeHash); err != nil {
			return err
		}
		ttls, err := c.db.HTTL(key, fields...)
		return array(c, ttls, err, func(t engine.TTL) { c.w.Int64(unit(t)) })
	}
}

func hpersist(c *call) error {
	key, fields := c.next(), c.onlyFields()
	if err := c.doneOnWritten(key, engine.TypeHash); err != nil {
		return err
	}
	return c.outcomes(c.db.HPersist(key, fields...))
}

func hgetdel(c *call) error {
	key, fields := c.next(), c.onlyFields()
	if err := c.doneOnWritten(key, engine.TypeHash); err != nil {
		return err
	}
	return c.values(c.db.HGetDel(key, fields...))
}

func hgetex(c *call) error {
	key, expiry := c.next(), engine.Expiry{}
	var fields []string
	for c.more() {
		option := c.option()
		switch t := timingOf(option); {
		case t.timed() || t == persistTTL:
			c.fieldExpiryOption(&expiry, t, "PERSIST")
		case option == "FIELDS":
			fields = c.fieldBlock(fields, 1, errFieldsCount)
		default:
			c.unknownArgument()
		}
	}
	c.requireFields(fields)
	if err := c.doneOnWritten(key, engine.TypeHash); err != nil {
		return err
	}
	return c.values(c.db.HGetEx(key, expiry, fields...))
}

func hsetex(c *call) error {
	key, expiry, guard := c.next(), engine.Expiry{}, engine.Guard{}
	var words []string
	for c.more() {
		option := c.option()
		switch t := timingOf(option); {
		case t.timed() || t == keepTTL:
			c.fieldExpiryOption(&expiry, t, "KEEPTTL")
		case option == "FIELDS":
			words = c.fieldBlock(words, 2, errFieldsCount)
		case (option == "FNX" || option == "FXX") && guard != engine.Guard{}:
			c.fail(failure("ERR Only one of FXX or FNX arguments can be specified"))
		case option == "FNX":
			guard = engine.IfMissing
		case option == "FXX":
			guard = engine.IfExists
		default:
			c.unknownArgument()
		}
	}
	c.requireFields(words)
	if err := c.done(); err != nil {
		return err
	}
	return c.flag(c.db.HSetEx(key, expiry, guard, c.paired(words)...))
}
