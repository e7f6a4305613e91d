package command

import (
	"math"

	"github.com/sellby-dev/sellby/engine"
)

func init() {
	handlers.Bind(map[string]Handler{
		"llen":    llen,
		"lindex":  lindex,
		"lrange":  lrange,
		"lpos":    lpos,
		"lpush":   lpush,
		"rpush":   rpush,
		"lpushx":  lpushx,
		"rpushx":  rpushx,
		"lset":    lset,
		"linsert": linsert,
		"lrem":    lrem,
		"ltrim":   ltrim,
	})
}

func llen(c *Call) error   { return c.Count(c.DB.LLen(c.Next())) }
func lpush(c *Call) error  { return c.Count(c.DB.LPush(c.Next(), c.Rest()...)) }
func rpush(c *Call) error  { return c.Count(c.DB.RPush(c.Next(), c.Rest()...)) }
func lpushx(c *Call) error { return c.Count(c.DB.LPushX(c.Next(), c.Rest()...)) }
func rpushx(c *Call) error { return c.Count(c.DB.RPushX(c.Next(), c.Rest()...)) }

// position reads an index into a list. Redis does not read it for a missing or wrong key.
func (c *Call) position(key string) int {
	position := c.Int()
	if c.err != nil && c.DB.Quiet().Type(key) != engine.TypeList {
		c.err = nil
	}
	return position
}

func lindex(c *Call) error {
	key := c.Next()
	position := c.position(key)
	if err := c.Done(); err != nil {
		return err
	}
	return c.Bulk(c.DB.LIndex(key, position))
}

func lset(c *Call) error {
	key := c.Next()
	position, element := c.position(key), c.Next()
	if err := c.Done(); err != nil {
		return err
	}
	return c.OK(c.DB.LSet(key, position, element))
}

func lrange(c *Call) error {
	key, start, stop := c.Next(), c.Int(), c.Int()
	if err := c.Done(); err != nil {
		return err
	}
	return c.Bulks(c.DB.LRange(key, start, stop))
}

func ltrim(c *Call) error {
	key, start, stop := c.Next(), c.Int(), c.Int()
	if err := c.Done(); err != nil {
		return err
	}
	return c.OK(c.DB.LTrim(key, start, stop))
}

func linsert(c *Call) error {
	key, side, pivot, element := c.Next(), engine.Side(c.Either("BEFORE", "AFTER")), c.Next(), c.Next()
	if err := c.Done(); err != nil {
		return err
	}
	return c.Count(c.DB.LInsert(key, side, pivot, element))
}

func lrem(c *Call) error {
	key, count, element := c.Next(), c.intIn(-math.MaxInt, math.MaxInt), c.Next()
	if err := c.Done(); err != nil {
		return err
	}
	return c.Count(c.DB.LRem(key, count, element))
}

const errZeroRank failure = "ERR RANK can't be zero: use 1 to start from the first match, " +
	"2 from the second ... or use negative to start from the end of the list"

func lpos(c *Call) error {
	key, element, options, counted := c.Next(), c.Next(), engine.PosOptions{Count: 1}, false
	for c.More() {
		switch c.Option() {
		case "RANK":
			options.Rank = c.intIn(-math.MaxInt, math.MaxInt)
			if options.Rank == 0 {
				c.Fail(errZeroRank)
			}
		case "COUNT":
			options.Count, counted = c.IntFrom(0, engine.ErrNegativeMatches), true
		case "MAXLEN":
			options.MaxLen = c.IntFrom(0, engine.ErrNegativeMaxLen)
		default:
			c.Fail(errSyntax)
		}
	}
	if err := c.Done(); err != nil {
		return err
	}
	indexes, err := c.DB.LPos(key, element, options)
	switch {
	case counted:
		return Array(c, indexes, err, c.W.Int)
	case len(indexes) == 0:
		return c.Value(engine.Value{}, err)
	}
	return c.Count(indexes[0], nil)
}
