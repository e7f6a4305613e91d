package command

import (
	"math"
	"slices"

	"github.com/sellby-dev/sellby/engine"
)

func init() {
	keysWithValues := keySpec{first: 1, last: -1, step: 2}
	register("string", []row{
		{"get", 2, readonly | fast, oneKey, base, get},
		{"getex", -2, write | fast, oneKey, base, getex},
		{"getdel", 2, write | fast, oneKey, base, getdel},
		{"getset", 3, write | denyOOM | fast, oneKey, base, getset},
		{"getrange", 4, readonly | brief, oneKey, base, getrange},
		{"substr", 4, readonly | brief, oneKey, base, getrange},
		{"mget", -2, readonly | fast, allKeys, base, mget},
		{"strlen", 2, readonly | fast, oneKey, base, strlen},
		{"digest", 2, readonly | fast, oneKey, v8_4, digest},
		{"lcs", -3, readonly, twoKeys, v7_0, lcs},
		{"set", -3, write | denyOOM | brief, oneKey, base, set},
		{"setnx", 3, write | denyOOM | fast, oneKey, base, setnx},
		{"setex", 4, write | denyOOM | brief, oneKey, base, setex(inSeconds)},
		{"psetex", 4, write | denyOOM | brief, oneKey, base, setex(inMillis)},
		{"mset", -3, write | denyOOM, keysWithValues, base, mset},
		{"msetnx", -3, write | denyOOM, keysWithValues, base, msetnx},
		{"msetex", -4, write | denyOOM, noKeys.counted(1, 2), v8_4, msetex},
		{"delex", -2, write | fast, oneKey, v8_4, delex},
		{"append", 3, write | denyOOM | fast, oneKey, base, appendString},
		{"setrange", 4, write | denyOOM, oneKey, base, setrange},
		{"incr", 2, write | denyOOM | fast, oneKey, base, incr},
		{"decr", 2, write | denyOOM | fast, oneKey, base, decr},
		{"incrby", 3, write | denyOOM | fast, oneKey, base, incrby},
		{"decrby", 3, write | denyOOM | fast, oneKey, base, decrby},
		{"incrbyfloat", 3, write | denyOOM | fast, oneKey, base, incrbyfloat},
		{"increx", -2, write | denyOOM | fast, oneKey, v8_8, increx},
	})
}

func get(c *call) error          { return c.stringValue(c.db.Get(c.next())) }
func getdel(c *call) error       { return c.stringValue(c.db.GetDel(c.next())) }
func mget(c *call) error         { return c.values(c.db.MGet(c.rest()...), nil) }
func strlen(c *call) error       { return c.count(c.db.StrLen(c.next())) }
func digest(c *call) error       { return c.bulk(c.db.Digest(c.next())) }
func appendString(c *call) error { return c.count(c.db.Append(c.next(), c.next())) }
func incr(c *call) error         { return c.integer(c.db.IncrBy(c.next(), 1)) }
func decr(c *call) error         { return c.integer(c.db.IncrBy(c.next(), -1)) }

func getex(c *call) error {
	key, x := c.next(), expiryArg{}
	for c.more() {
		if !c.expiryOption(&x, c.option(), persistTTL) {
			c.fail(errSyntax)
		}
	}
	if err := c.done(); err != nil {
		return err
	}
	expiry := c.expiry(x)
	if c.err != nil { // Redis looks at the key before the number
		if _, err := c.db.Get(key); err != nil {
			return c.orNull(err)
		}
		return c.err
	}
	return c.stringValue(c.db.GetEx(key, expiry))
}

func getrange(c *call) error {
	key, start, end := c.next(), c.int(), c.int()
	if err := c.done(); err != nil {
		return err
	}
	return c.bulk(c.db.GetRange(key, start, end))
}

func setrange(c *call) error {
	key, offset, text := c.next(), c.int(), c.next()
	if err := c.done(); err != nil {
		return err
	}
	return c.count(c.db.SetRange(key, offset, text))
}

func incrby(c *call) error {
	key, by := c.next(), c.int64()
	if err := c.done(); err != nil {
		return err
	}
	return c.integer(c.db.IncrBy(key, by))
}

func decrby(c *call) error {
	key, by := c.next(), c.int64()
	if by == math.MinInt64 {
		c.fail(failure("ERR decrement would overflow"))
	}
	if err := c.done(); err != nil {
		return err
	}
	return c.integer(c.db.IncrBy(key, -by))
}

func incrbyfloat(c *call) error {
	sum, err := c.db.IncrByFloat(c.next(), engine.Decimal(c.next()))
	return c.bulk(string(sum), err)
}

func lcs(c *call) error {
	keyA, keyB := c.next(), c.next()
	var onlyLen, indexes, withLen bool
	minLen := 0
	for c.more() {
		switch c.option() {
		case "LEN":
			onlyLen = true
		case "IDX":
			indexes = true
		case "WITHMATCHLEN":
			withLen = true
		case "MINMATCHLEN":
			minLen = c.int()
		default:
			c.fail(errSyntax)
		}
	}
	if onlyLen && indexes {
		c.fail(failure("ERR If you want both the length and indexes, please just use IDX."))
	}
	if err := c.done(); err != nil {
		if errA, errB := c.doneOn(keyA, engine.TypeString), c.doneOn(keyB, engine.TypeString); errA != err || errB != err {
			return engine.ErrLCSNotStrings
		}
		return err
	}
	common, err := c.db.LCS(keyA, keyB)
	switch {
	case err != nil || onlyLen:
		return c.count(len(common.Text), err)
	case !indexes:
		return c.bulk(common.Text, nil)
	}
	c.w.Map(2)
	c.w.Bulk("matches")
	c.matches(slices.DeleteFunc(common.Matches, func(m engine.Match) bool { return m.Len < minLen }), withLen)
	c.intEntry("len", int64(len(common.Text)))
	return nil
}

func (c *call) matches(matches []engine.Match, withLen bool) {
	c.w.Array(len(matches))
	for _, m := range matches {
		if withLen {
			c.w.Array(3)
		} else {
			c.w.Array(2)
		}
		for _, start := range []int{m.A, m.B} {
			c.w.Array(2)
			c.w.Int(start)
			c.w.Int(start + m.Len - 1)
		}
		if withLen {
			c.w.Int(m.Len)
		}
	}
}
