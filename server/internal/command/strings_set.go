package command

import (
	"math"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/internal/spec"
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
func (c *Call) setArgs(single bool) (a setArgs) {
	var (
		x        expiryArg
		nx, xx   bool
		compared comparison
	)
	for c.More() {
		switch option := c.Option(); {
		case c.expiryOption(&x, option, keepTTL):
		case option == "NX" && !xx:
			nx, a.guard = true, a.guard.And(engine.IfMissing)
		case option == "XX" && !nx:
			xx, a.guard = true, a.guard.And(engine.IfExists)
		case option == "GET" && single:
			a.get = true
		case comparisons[option] != noComparison && single && !nx && !xx && (compared == noComparison || compared == comparisons[option]):
			compared = comparisons[option]
			a.guard = guards[compared](c.Next())
		default:
			c.Fail(errSyntax)
		}
	}
	if nx && a.get && !c.Version.Has(spec.SetNXWithGet) {
		c.Fail(errSyntax)
	}
	a.expiry = c.expiry(x)
	return a
}

func set(c *Call) error {
	key, value, a := c.Next(), c.Next(), c.setArgs(true)
	if err := c.Done(); err != nil {
		return err
	}
	if a.get {
		return c.Value(c.DB.GetSet(key, value, a.expiry, a.guard))
	}
	done, err := c.DB.SetIf(key, value, a.expiry, a.guard)
	if err == nil && !done {
		return c.orNull(engine.ErrNotFound)
	}
	return c.OK(err)
}

func setnx(c *Call) error {
	return c.Flag(c.DB.SetIf(c.Next(), c.Next(), engine.NoExpiry, engine.IfMissing))
}

func getset(c *Call) error {
	return c.Value(c.DB.GetSet(c.Next(), c.Next(), engine.NoExpiry, engine.Guard{}))
}

func setex(t timing) func(*Call) error {
	return func(c *Call) error {
		key, expiry, value := c.Next(), c.expiry(expiryArg{t, c.Next()}), c.Next()
		if err := c.Done(); err != nil {
			return err
		}
		return c.OK(c.DB.Set(key, value, expiry))
	}
}

func mset(c *Call) error {
	pairs := c.Paired(c.Rest())
	if err := c.Done(); err != nil {
		return err
	}
	_, err := c.DB.MSet(engine.NoExpiry, engine.Guard{}, pairs...)
	return c.OK(err)
}

func msetnx(c *Call) error {
	pairs := c.Paired(c.Rest())
	if err := c.Done(); err != nil {
		return err
	}
	return c.Flag(c.DB.MSet(engine.NoExpiry, engine.IfMissing, pairs...))
}

func msetex(c *Call) error {
	count := c.countUpTo(math.MaxInt32, failure("ERR invalid numkeys value"))
	pairs, a := c.Paired(c.Take(2*count, failure("ERR wrong number of key-value pairs"))), c.setArgs(false)
	if err := c.Done(); err != nil {
		return err
	}
	return c.Flag(c.DB.MSet(a.expiry, a.guard, pairs...))
}

func delex(c *Call) error {
	key := c.Next()
	switch c.Left() {
	case 0:
		return c.Count(c.DB.Del(key), nil)
	case 2:
	default:
		return c.Cmd.ArityError()
	}
	if compared := comparisons[c.Option()]; compared != noComparison {
		return c.Flag(c.DB.DelIf(key, guards[compared](c.Next())))
	}
	switch c.DB.Type(key) { // Redis looks at the key before the condition
	case engine.TypeNone:
		return c.Count(0, nil)
	case engine.TypeString:
		return failure("ERR Invalid condition. Use IFEQ, IFNE, IFDEQ, or IFDNE")
	default:
		return engine.ErrGuardNotString
	}
}
