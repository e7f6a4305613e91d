package command

import (
	"math"

	"github.com/sellby-dev/sellby/engine"
)

// A comparison is one of the IFEQ family of options.
type comparison uint8

const (
	noComparison comparison = iota
	ifEqual
	ifNotEqual
	ifDigestEqual
	ifDigestNotEqual
)

var (
	comparisons = map[string]comparison{"IFEQ": ifEqual, "IFNE": ifNotEqual, "IFDEQ": ifDigestEqual, "IFDNE": ifDigestNotEqual}
	guards      = [...]func(string) engine.Guard{
		ifEqual: engine.IfEqual, ifNotEqual: engine.IfNotEqual,
		ifDigestEqual: engine.IfDigestEqual, ifDigestNotEqual: engine.IfDigestNotEqual,
	}
)

// setArgs is the options of SET and MSETEX.
type setArgs struct {
	expiry engine.Expiry
	guard  engine.Guard
	get    bool
}

// setArgs reads them. GET and the comparisons are only for a single key.
func (c *call) setArgs(single bool) (a setArgs) {
	var (
		x        expiryArg
		nx, xx   bool
		compared comparison
	)
	for c.more() {
		switch option := c.option(); {
		case c.expiryOption(&x, option, keepTTL):
		case option == "NX" && !xx:
			nx, a.guard = true, a.guard.And(engine.IfMissing)
		case option == "XX" && !nx:
			xx, a.guard = true, a.guard.And(engine.IfExists)
		case option == "GET" && single:
			a.get = true
		case comparisons[option] != noComparison && single && !nx && !xx && (compared == noComparison || compared == comparisons[option]):
			compared = comparisons[option]
			a.guard = guards[compared](c.next())
		default:
			c.fail(errSyntax)
		}
	}
	if nx && a.get && c.hub.version < v7_0 {
		c.fail(errSyntax)
	}
	a.expiry = c.expiry(x)
	return a
}

func set(c *call) error {
	key, value, a := c.next(), c.next(), c.setArgs(true)
	if err := c.done(); err != nil {
		return err
	}
	if a.get {
		return c.value(c.db.GetSet(key, value, a.expiry, a.guard))
	}
	done, err := c.db.SetIf(key, value, a.expiry, a.guard)
	if err == nil && !done {
		return c.orNull(engine.ErrNotFound)
	}
	return c.ok(err)
}

func setnx(c *call) error {
	return c.flag(c.db.SetIf(c.next(), c.next(), engine.NoExpiry, engine.IfMissing))
}

func getset(c *call) error {
	return c.value(c.db.GetSet(c.next(), c.next(), engine.NoExpiry, engine.Guard{}))
}

func setex(t timing) func(*call) error {
	return func(c *call) error {
		key, expiry, value := c.next(), c.expiry(expiryArg{t, c.next()}), c.next()
		if err := c.done(); err != nil {
			return err
		}
		return c.ok(c.db.Set(key, value, expiry))
	}
}

func mset(c *call) error {
	pairs := c.paired(c.rest())
	if err := c.done(); err != nil {
		return err
	}
	_, err := c.db.MSet(engine.NoExpiry, engine.Guard{}, pairs...)
	return c.ok(err)
}

func msetnx(c *call) error {
	pairs := c.paired(c.rest())
	if err := c.done(); err != nil {
		return err
	}
	return c.flag(c.db.MSet(engine.NoExpiry, engine.IfMissing, pairs...))
}

func msetex(c *call) error {
	count := c.countUpTo(math.MaxInt32, failure("ERR invalid numkeys value"))
	pairs, a := c.paired(c.take(2*count, failure("ERR wrong number of key-value pairs"))), c.setArgs(false)
	if err := c.done(); err != nil {
		return err
	}
	return c.flag(c.db.MSet(a.expiry, a.guard, pairs...))
}

func delex(c *call) error {
	key := c.next()
	switch c.left() {
	case 0:
		return c.count(c.db.Del(key), nil)
	case 2:
	default:
		return c.cmd.arityError()
	}
	if compared := comparisons[c.option()]; compared != noComparison {
		return c.flag(c.db.DelIf(key, guards[compared](c.next())))
	}
	switch c.db.Type(key) { // Redis looks at the key before the condition
	case engine.TypeNone:
		return c.count(0, nil)
	case engine.TypeString:
		return failure("ERR Invalid condition. Use IFEQ, IFNE, IFDEQ, or IFDNE")
	default:
		return engine.ErrGuardNotString
	}
}
