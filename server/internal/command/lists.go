package command

import (
	"math"

	"github.com/sellby-dev/sellby/engine"
)

func init() {
	register("list", []row{
		{"llen", 2, readonly | fast, oneKey, base, llen},
		{"lindex", 3, readonly | brief, oneKey, base, lindex},
		{"lrange", 4, readonly, oneKey, base, lrange},
		{"lpos", -3, readonly, oneKey, base, lpos},
		{"lpush", -3, write | denyOOM | fast, oneKey, base, lpush},
		{"rpush", -3, write | denyOOM | fast, oneKey, base, rpush},
		{"lpushx", -3, write | denyOOM | fast, oneKey, base, lpushx},
		{"rpushx", -3, write | denyOOM | fast, oneKey, base, rpushx},
		{"lset", 4, write | denyOOM | brief, oneKey, base, lset},
		{"linsert", 5, write | denyOOM, oneKey, base, linsert},
		{"lrem", 4, write, oneKey, base, lrem},
		{"ltrim", 4, write | brief, oneKey, base, ltrim},
	})
}

func llen(c *call) error   { return c.count(c.db.LLen(c.next())) }
func lpush(c *call) error  { return c.count(c.db.LPush(c.next(), c.rest()...)) }
func rpush(c *call) error  { return c.count(c.db.RPush(c.next(), c.rest()...)) }
func lpushx(c *call) error { return c.count(c.db.LPushX(c.next(), c.rest()...)) }
func rpushx(c *call) error { return c.count(c.db.RPushX(c.next(), c.rest()...)) }

// position reads an index into a list. Redis does not read it for a missing or wrong key.
func (c *call) position(key string) int {
	position := c.int()
	if c.err != nil && c.db.Quiet().Type(key) != engine.TypeList {
		c.err = nil
	}
	return position
}

func lindex(c *call) error {
	key := c.next()
	position := c.position(key)
	if err := c.done(); err != nil {
		return err
	}
	return c.bulk(c.db.LIndex(key, position))
}

func lset(c *call) error {
	key := c.next()
	position, element := c.position(key), c.next()
	if err := c.done(); err != nil {
		return err
	}
	return c.ok(c.db.LSet(key, position, element))
}

func lrange(c *call) error {
	key, start, stop := c.next(), c.int(), c.int()
	if err := c.done(); err != nil {
		return err
	}
	return c.bulks(c.db.LRange(key, start, stop))
}

func ltrim(c *call) error {
	key, start, stop := c.next(), c.int(), c.int()
	if err := c.done(); err != nil {
		return err
	}
	return c.ok(c.db.LTrim(key, start, stop))
}

func linsert(c *call) error {
	key, side, pivot, element := c.next(), engine.Side(c.either("BEFORE", "AFTER")), c.next(), c.next()
	if err := c.done(); err != nil {
		return err
	}
	return c.count(c.db.LInsert(key, side, pivot, element))
}

func lrem(c *call) error {
	key, count, element := c.next(), c.intIn(-math.MaxInt, math.MaxInt), c.next()
	if err := c.done(); err != nil {
		return err
	}
	return c.count(c.db.LRem(key, count, element))
}

const errZeroRank failure = "ERR RANK can't be zero: use 1 to start from the first match, " +
	"2 from the second ... or use negative to start from the end of the list"

func lpos(c *call) error {
	key, element, options, counted := c.next(), c.next(), engine.PosOptions{Count: 1}, false
	for c.more() {
		switch c.option() {
		case "RANK":
			if options.Rank = c.intIn(-math.MaxInt, math.MaxInt); options.Rank == 0 {
				c.fail(errZeroRank)
			}
		case "COUNT":
			options.Count, counted = c.intFrom(0, engine.ErrNegativeMatches), true
		case "MAXLEN":
			options.MaxLen = c.intFrom(0, engine.ErrNegativeMaxLen)
		default:
			c.fail(errSyntax)
		}
	}
	if err := c.done(); err != nil {
		return err
	}
	indexes, err := c.db.LPos(key, element, options)
	switch {
	case counted:
		return array(c, indexes, err, c.w.Int)
	case len(indexes) == 0:
		return c.value(engine.Value{}, err)
	}
	return c.count(indexes[0], nil)
}
