package command

import (
	"math"

	"github.com/sellby-dev/sellby/engine"
)

func init() {
	handlers.Bind(map[string]Handler{
		"scard":       scard,
		"sismember":   sismember,
		"smismember":  smismember,
		"smembers":    smembers,
		"sscan":       sscan,
		"srandmember": srandmember,
		"sadd":        sadd,
		"srem":        srem,
		"smove":       smove,
		"spop":        spop,
		"sinter":      sinter,
		"sunion":      sunion,
		"sdiff":       sdiff,
		"sintercard":  sintercard,
		"sinterstore": sinterstore,
		"sunionstore": sunionstore,
		"sdiffstore":  sdiffstore,
	})
}

func scard(c *Call) error       { return c.Count(c.DB.SCard(c.Next())) }
func sismember(c *Call) error   { return c.Flag(c.DB.SIsMember(c.Next(), c.Next())) }
func smembers(c *Call) error    { return c.BulkSet(c.DB.SMembers(c.Next())) }
func sadd(c *Call) error        { return c.Count(c.DB.SAdd(c.Next(), c.Rest()...)) }
func srem(c *Call) error        { return c.Count(c.DB.SRem(c.Next(), c.Rest()...)) }
func smove(c *Call) error       { return c.Flag(c.DB.SMove(c.Next(), c.Next(), c.Next())) }
func sinter(c *Call) error      { return c.BulkSet(c.DB.SInter(c.Rest()...)) }
func sunion(c *Call) error      { return c.BulkSet(c.DB.SUnion(c.Rest()...)) }
func sdiff(c *Call) error       { return c.BulkSet(c.DB.SDiff(c.Rest()...)) }
func sinterstore(c *Call) error { return c.Count(c.DB.SInterStore(c.Next(), c.Rest()...)) }
func sunionstore(c *Call) error { return c.Count(c.DB.SUnionStore(c.Next(), c.Rest()...)) }
func sdiffstore(c *Call) error  { return c.Count(c.DB.SDiffStore(c.Next(), c.Rest()...)) }

func smismember(c *Call) error {
	found, err := c.DB.SMIsMember(c.Next(), c.Rest()...)
	return Array(c, found, err, func(yes bool) { _ = c.Flag(yes, nil) })
}

func sscan(c *Call) error {
	key := c.Next()
	a := c.scanArgs(key, engine.TypeSet)
	if err := c.Done(); err != nil {
		return err
	}
	members, next, err := c.DB.SScan(key, a.cursor, a.ScanOptions)
	return c.Bulks(members, c.cursor(next, err))
}

func srandmember(c *Call) error {
	key := c.Next()
	switch c.Left() {
	case 0:
		return c.firstBulk(c.DB.SRandMember(key, 1))
	case 1:
		if count := c.intIn(-math.MaxInt, math.MaxInt); c.err == nil {
			return c.Bulks(c.DB.SRandMember(key, count))
		}
	}
	return c.Done()
}

func spop(c *Call) error {
	key := c.Next()
	switch c.Left() {
	case 0:
		return c.firstBulk(c.DB.SPop(key, 1))
	case 1:
		if count := c.IntOr(engine.ErrNegativeCount); c.err == nil {
			return c.BulkSet(c.DB.SPop(key, count))
		}
	}
	return c.Done()
}

func sintercard(c *Call) error {
	keys := c.Take(c.IntFrom(1, errNumKeys), failure("ERR Number of keys can't be greater than number of args"))
	limit := 0
	for c.Left() > 1 && c.Accept("LIMIT") {
		limit = c.IntFrom(0, engine.ErrNegativeLimit)
	}
	if err := c.Done(); err != nil {
		return err
	}
	return c.Count(c.DB.SInterCard(limit, keys...))
}
