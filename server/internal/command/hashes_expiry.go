package command

import (
	"math"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/internal/spec"
)

func init() {
	handlers.Bind(map[string]Handler{
		"hexpire":      hexpire(inSeconds),
		"hpexpire":     hexpire(inMillis),
		"hexpireat":    hexpire(atSeconds),
		"hpexpireat":   hexpire(atMillis),
		"httl":         httl(engine.TTL.Seconds),
		"hpttl":        httl(engine.TTL.Milliseconds),
		"hexpiretime":  httl(engine.TTL.Unix),
		"hpexpiretime": httl(engine.TTL.UnixMilli),
		"hpersist":     hpersist,
		"hgetdel":      hgetdel,
		"hgetex":       hgetex,
		"hsetex":       hsetex,
	})
}

const (
	errFieldsTwice   failure = "ERR FIELDS keyword specified multiple times"
	errFieldsMissing failure = "ERR missing FIELDS argument"
	errFieldsCount   failure = "ERR invalid number of fields"
)

// onlyFields reads a FIELDS block that is all there is after the key.
func (c *Call) onlyFields() []string {
	if !c.Accept("FIELDS") {
		c.Fail(failure("ERR Mandatory argument FIELDS is missing or not at the right position"))
	}
	if c.IntFrom(1, failure("ERR Number of fields must be a positive integer")) != c.Left() {
		c.Fail(failure("ERR The `numfields` parameter must match the number of arguments"))
	}
	return c.Rest()
}

// fieldBlock reads what follows a FIELDS that may stand among other options:
// a count, and width words for each field. earlier is the block read before, if any.
func (c *Call) fieldBlock(earlier []string, width int, invalidCount error) []string {
	if earlier != nil {
		c.Fail(errFieldsTwice)
	} else if c.Left() == 0 {
		c.Fail(c.Cmd.ArityError())
	}
	count := c.countUpTo(math.MaxInt32, invalidCount)
	return c.Take(count*width, failure("ERR wrong number of arguments"))
}

// fieldExpiryOption reads the rest of an option that gives fields a TTL, of which there may be only one.
func (c *Call) fieldExpiryOption(expiry *engine.Expiry, t timing, untimed string) {
	x := expiryArg{timing: t}
	switch {
	case *expiry != engine.Expiry{}:
		c.Fail(spec.Errorf("ERR Only one of EX, PX, EXAT, PXAT or %s arguments can be specified", untimed))
	case t.timed() && c.Left() == 0:
		c.Fail(failure("ERR missing expire time"))
	case t.timed():
		x.word = c.Next()
	}
	*expiry = c.fieldExpiry(x)
}

func (c *Call) unknownArgument() { c.Fail(spec.Errorf("ERR unknown argument: %s", c.Last())) }

func (c *Call) requireFields(fields []string) {
	if fields == nil {
		c.Fail(errFieldsMissing)
	}
}

func (c *Call) outcomes(outcomes []engine.FieldOutcome, err error) error {
	return Array(c, outcomes, err, func(o engine.FieldOutcome) { c.W.Int(int(o)) })
}

func hexpire(t timing) func(*Call) error {
	return func(c *Call) error {
		key, expiry, condition := c.Next(), c.fieldExpiry(expiryArg{t, c.Next()}), engine.Always
		var fields []string
		for c.More() {
			switch option := c.Option(); {
			case option == "FIELDS" && fields == nil && c.Left() < 2:
				c.Fail(failure("ERR FIELDS requires at least numfields and one field argument"))
			case option == "FIELDS":
				fields = c.fieldBlock(fields, 1, failure("ERR Parameter `numFields` should be greater than 0"))
			case conditionOf(option) != engine.Always:
				condition |= conditionOf(option)
			default:
				c.unknownArgument()
			}
		}
		c.requireFields(fields)
		if condition&(condition-1) != 0 {
			c.Fail(failure("ERR Multiple condition flags specified"))
		}
		if err := c.doneOnWritten(key, engine.TypeHash); err != nil {
			return err
		}
		return c.outcomes(c.DB.HExpire(key, expiry, condition, fields...))
	}
}

func httl(unit func(engine.TTL) int64) func(*Call) error {
	return func(c *Call) error {
		key, fields := c.Next(), c.onlyFields()
		if err := c.doneOn(key, engine.TypeHash); err != nil {
			return err
		}
		ttls, err := c.DB.HTTL(key, fields...)
		return Array(c, ttls, err, func(t engine.TTL) { c.W.Int64(unit(t)) })
	}
}

func hpersist(c *Call) error {
	key, fields := c.Next(), c.onlyFields()
	if err := c.doneOnWritten(key, engine.TypeHash); err != nil {
		return err
	}
	return c.outcomes(c.DB.HPersist(key, fields...))
}

func hgetdel(c *Call) error {
	key, fields := c.Next(), c.onlyFields()
	if err := c.doneOnWritten(key, engine.TypeHash); err != nil {
		return err
	}
	return c.values(c.DB.HGetDel(key, fields...))
}

func hgetex(c *Call) error {
	key, expiry := c.Next(), engine.Expiry{}
	var fields []string
	for c.More() {
		option := c.Option()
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
	return c.values(c.DB.HGetEx(key, expiry, fields...))
}

func hsetex(c *Call) error {
	key, expiry, guard := c.Next(), engine.Expiry{}, engine.Guard{}
	var words []string
	for c.More() {
		option := c.Option()
		switch t := timingOf(option); {
		case t.timed() || t == keepTTL:
			c.fieldExpiryOption(&expiry, t, "KEEPTTL")
		case option == "FIELDS":
			words = c.fieldBlock(words, 2, errFieldsCount)
		case (option == "FNX" || option == "FXX") && guard != engine.Guard{}:
			c.Fail(failure("ERR Only one of FXX or FNX arguments can be specified"))
		case option == "FNX":
			guard = engine.IfMissing
		case option == "FXX":
			guard = engine.IfExists
		default:
			c.unknownArgument()
		}
	}
	c.requireFields(words)
	if err := c.Done(); err != nil {
		return err
	}
	return c.Flag(c.DB.HSetEx(key, expiry, guard, c.Paired(words)...))
}
