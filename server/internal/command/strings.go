package command

import (
	"math"
	"slices"

	"github.com/sellby-dev/sellby/engine"
)

func init() {
	handlers.Bind(map[string]Handler{
		"get":         get,
		"getex":       getex,
		"getdel":      getdel,
		"getset":      getset,
		"getrange":    getrange,
		"substr":      getrange,
		"mget":        mget,
		"strlen":      strlen,
		"digest":      digest,
		"lcs":         lcs,
		"set":         set,
		"setnx":       setnx,
		"setex":       setex(inSeconds),
		"psetex":      setex(inMillis),
		"mset":        mset,
		"msetnx":      msetnx,
		"msetex":      msetex,
		"delex":       delex,
		"append":      appendString,
		"setrange":    setrange,
		"incr":        incr,
		"decr":        decr,
		"incrby":      incrby,
		"decrby":      decrby,
		"incrbyfloat": incrbyfloat,
		"increx":      increx,
	})
}

func get(c *Call) error          { return c.stringValue(c.DB.Get(c.Next())) }
func getdel(c *Call) error       { return c.stringValue(c.DB.GetDel(c.Next())) }
func mget(c *Call) error         { return c.values(c.DB.MGet(c.Rest()...), nil) }
func strlen(c *Call) error       { return c.Count(c.DB.StrLen(c.Next())) }
func digest(c *Call) error       { return c.Bulk(c.DB.Digest(c.Next())) }
func appendString(c *Call) error { return c.Count(c.DB.Append(c.Next(), c.Next())) }
func incr(c *Call) error         { return c.Integer(c.DB.IncrBy(c.Next(), 1)) }
func decr(c *Call) error         { return c.Integer(c.DB.IncrBy(c.Next(), -1)) }

func getex(c *Call) error {
	key, x := c.Next(), expiryArg{}
	for c.More() {
		if !c.expiryOption(&x, c.Option(), persistTTL) {
			c.Fail(errSyntax)
		}
	}
	if err := c.Done(); err != nil {
		return err
	}
	expiry := c.expiry(x)
	if c.err != nil { // Redis looks at the key before the number
		if _, err := c.DB.Get(key); err != nil {
			return c.orNull(err)
		}
		return c.err
	}
	return c.stringValue(c.DB.GetEx(key, expiry))
}

func getrange(c *Call) error {
	key, start, end := c.Next(), c.Int(), c.Int()
	if err := c.Done(); err != nil {
		return err
	}
	return c.Bulk(c.DB.GetRange(key, start, end))
}

func setrange(c *Call) error {
	key, offset, text := c.Next(), c.Int(), c.Next()
	if err := c.Done(); err != nil {
		return err
	}
	return c.Count(c.DB.SetRange(key, offset, text))
}

func incrby(c *Call) error {
	key, by := c.Next(), c.Int64()
	if err := c.Done(); err != nil {
		return err
	}
	return c.Integer(c.DB.IncrBy(key, by))
}

func decrby(c *Call) error {
	key, by := c.Next(), c.Int64()
	if by == math.MinInt64 {
		c.Fail(failure("ERR decrement would overflow"))
	}
	if err := c.Done(); err != nil {
		return err
	}
	return c.Integer(c.DB.IncrBy(key, -by))
}

func incrbyfloat(c *Call) error {
	sum, err := c.DB.IncrByFloat(c.Next(), engine.Decimal(c.Next()))
	return c.Bulk(string(sum), err)
}

func lcs(c *Call) error {
	keyA, keyB := c.Next(), c.Next()
	var onlyLen, indexes, withLen bool
	minLen := 0
	for c.More() {
		switch c.Option() {
		case "LEN":
			onlyLen = true
		case "IDX":
			indexes = true
		case "WITHMATCHLEN":
			withLen = true
		case "MINMATCHLEN":
			minLen = c.Int()
		default:
			c.Fail(errSyntax)
		}
	}
	if onlyLen && indexes {
		c.Fail(failure("ERR If you want both the length and indexes, please just use IDX."))
	}
	if err := c.Done(); err != nil {
		if errA, errB := c.doneOn(keyA, engine.TypeString), c.doneOn(keyB, engine.TypeString); errA != err || errB != err {
			return engine.ErrLCSNotStrings
		}
		return err
	}
	common, err := c.DB.LCS(keyA, keyB)
	switch {
	case err != nil || onlyLen:
		return c.Count(len(common.Text), err)
	case !indexes:
		return c.Bulk(common.Text, nil)
	}
	c.W.Map(2)
	c.W.Bulk("matches")
	c.matches(slices.DeleteFunc(common.Matches, func(m engine.Match) bool { return m.Len < minLen }), withLen)
	c.IntEntry("len", int64(len(common.Text)))
	return nil
}

func (c *Call) matches(matches []engine.Match, withLen bool) {
	c.W.Array(len(matches))
	for _, m := range matches {
		if withLen {
			c.W.Array(3)
		} else {
			c.W.Array(2)
		}
		for _, start := range []int{m.A, m.B} {
			c.W.Array(2)
			c.W.Int(start)
			c.W.Int(start + m.Len - 1)
		}
		if withLen {
			c.W.Int(m.Len)
		}
	}
}
