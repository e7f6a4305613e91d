package command

import (
	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/number"
	"github.com/sellby-dev/sellby/server/internal/spec"
	"github.com/sellby-dev/sellby/server/resp"
)

// increxArgs is the options of INCREX. The bounds stay words until it is known which type they have.
type increxArgs struct {
	byInt, low, high *string
	byFloat          *engine.Decimal
	expiry           engine.Expiry
	saturate, enx    bool
	// expiryErr is reported after any error in the bounds, some of which only the
	// engine finds. The expiry is then one that the engine refuses in its turn.
	expiryErr error
}

func (a increxArgs) explain(err error) error {
	if err == engine.ErrInvalidExpiry && a.expiryErr != nil {
		return a.expiryErr
	}
	return err
}

func (c *Call) increxArgs() (a increxArgs) {
	var x expiryArg
	for c.More() {
		switch option := c.Option(); {
		case option == "BYINT" && a.byInt == nil && a.byFloat == nil:
			a.byInt = given(c.Next())
			c.ParseInt(*a.byInt, failure("ERR Increment is not an integer or out of range"))
		case option == "BYFLOAT" && a.byInt == nil && a.byFloat == nil:
			a.byFloat = c.decimal(given(c.Next()), "Increment")
			if f, ok := number.ParseLong(string(*a.byFloat)); ok && f.IsInf() {
				c.Fail(engine.ErrInfiniteIncrement)
			}
		case option == "LBOUND" && a.low == nil:
			a.low = given(c.Next())
		case option == "UBOUND" && a.high == nil:
			a.high = given(c.Next())
		case option == "SATURATE" && !a.saturate:
			a.saturate = true
		case option == "ENX" && !a.enx && x.timing != persistTTL:
			a.enx = true
		case x.timing == noTiming && (option != "PERSIST" || !a.enx) && c.expiryOption(&x, option, persistTTL):
		default:
			c.Fail(errSyntax)
		}
	}
	if c.err != nil {
		return a
	}
	if a.enx && !x.timing.timed() {
		c.Fail(failure("ERR ENX flag requires an expiration"))
	}
	a.expiry = c.expiry(x)
	if c.err != nil {
		a.expiry, a.expiryErr, c.err = engine.InMillis(0), c.err, nil
	}
	return a
}

// decimal checks a word that may be absent.
func (c *Call) decimal(word *string, name string) *engine.Decimal {
	if word == nil {
		return nil
	}
	if _, ok := number.ParseLong(*word); !ok {
		c.Fail(spec.Errorf("ERR %s is not a valid float", name))
	}
	return (*engine.Decimal)(word)
}

// optionalInt reads a word that may be absent.
func (c *Call) optionalInt(word *string, name string) *int64 {
	if word == nil {
		return nil
	}
	n, ok := number.ParseInt(*word)
	if !ok {
		c.Fail(spec.Errorf("ERR %s is not an integer or out of range", name))
	}
	return &n
}

func increx(c *Call) error {
	key, a := c.Next(), c.increxArgs()
	if a.byFloat != nil {
		return increxFloat(c, key, a)
	}
	step := engine.Increment[int64]{
		By: 1, Min: c.optionalInt(a.low, "LBOUND"), Max: c.optionalInt(a.high, "UBOUND"),
		Saturate: a.saturate, Expiry: a.expiry, OnlyIfNoTTL: a.enx,
	}
	if err := c.Done(); err != nil {
		return err
	}
	if a.byInt != nil {
		step.By, _ = number.ParseInt(*a.byInt)
	}
	value, added, err := c.DB.IncrEx(key, step)
	return Array(c, []int64{value, added}, a.explain(err), c.W.Int64)
}

func increxFloat(c *Call, key string, a increxArgs) error {
	step := engine.Increment[engine.Decimal]{
		By: *a.byFloat, Min: c.decimal(a.low, "LBOUND"), Max: c.decimal(a.high, "UBOUND"),
		Saturate: a.saturate, Expiry: a.expiry, OnlyIfNoTTL: a.enx,
	}
	if err := c.Done(); err != nil {
		return err
	}
	value, added, err := c.DB.IncrExFloat(key, step)
	return Array(c, []engine.Decimal{value, added}, a.explain(err), func(d engine.Decimal) { c.W.Number(resp.Double, string(d)) })
}
