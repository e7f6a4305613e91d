package command

import (
	"math"

	"github.com/sellby-dev/sellby/engine"
)

func init() {
	register("set", []row{
		{"scard", 2, readonly | fast, oneKey, base, scard},
		{"sismember", 3, readonly | fast | memberLast, oneKey, base, sismember},
		{"smismember", -3, readonly | fast | membersFollow, oneKey, base, smismember},
		{"smembers", 2, readonly, oneKey, base, smembers},
		{"sscan", -3, readonly, oneKey, base, sscan},
		{"srandmember", -2, readonly, oneKey, base, srandmember},
		{"sadd", -3, write | denyOOM | fast | membersFollow, oneKey, base, sadd},
		{"srem", -3, write | fast | membersFollow, oneKey, base, srem},
		{"smove", 4, write | fast, twoKeys, base, smove},
		{"spop", -2, write | fast, oneKey, base, spop},
		{"sinter", -2, readonly, allKeys, base, sinter},
		{"sunion", -2, readonly, allKeys, base, sunion},
		{"sdiff", -2, readonly, allKeys, base, sdiff},
		{"sintercard", -3, readonly, noKeys.counted(1, 1), v7_0, sintercard},
		{"sinterstore", -3, write | denyOOM, allKeys, base, sinterstore},
		{"sunionstore", -3, write | denyOOM, allKeys, base, sunionstore},
		{"sdiffstore", -3, write | denyOOM, allKeys, base, sdiffstore},
	})
}

func scard(c *call) error       { return c.count(c.db.SCard(c.next())) }
func sismember(c *call) error   { return c.flag(c.db.SIsMember(c.next(), c.next())) }
func smembers(c *call) error    { return c.bulkSet(c.db.SMembers(c.next())) }
func sadd(c *call) error        { return c.count(c.db.SAdd(c.next(), c.rest()...)) }
func srem(c *call) error        { return c.count(c.db.SRem(c.next(), c.rest()...)) }
func smove(c *call) error       { return c.flag(c.db.SMove(c.next(), c.next(), c.next())) }
func sinter(c *call) error      { return c.bulkSet(c.db.SInter(c.rest()...)) }
func sunion(c *call) error      { return c.bulkSet(c.db.SUnion(c.rest()...)) }
func sdiff(c *call) error       { return c.bulkSet(c.db.SDiff(c.rest()...)) }
func sinterstore(c *call) error { return c.count(c.db.SInterStore(c.next(), c.rest()...)) }
func sunionstore(c *call) error { return c.count(c.db.SUnionStore(c.next(), c.rest()...)) }
func sdiffstore(c *call) error  { return c.count(c.db.SDiffStore(c.next(), c.rest()...)) }

func smismember(c *call) error {
	found, err := c.db.SMIsMember(c.next(), c.rest()...)
	return array(c, found, err, func(yes bool) { _ = c.flag(yes, nil) })
}

func sscan(c *call) error {
	key := c.next()
	a := c.scanArgs(key, engine.TypeSet)
	if err := c.done(); err != nil {
		return err
	}
	members, next, err := c.db.SScan(key, a.cursor, a.ScanOptions)
	return c.bulks(members, c.cursor(next, err))
}

func srandmember(c *call) error {
	key := c.next()
	switch c.left() {
	case 0:
		return c.firstBulk(c.db.SRandMember(key, 1))
	case 1:
		if count := c.intIn(-math.MaxInt, math.MaxInt); c.err == nil {
			return c.bulks(c.db.SRandMember(key, count))
		}
	}
	return c.done()
}

func spop(c *call) error {
	key := c.next()
	switch c.left() {
	case 0:
		return c.firstBulk(c.db.SPop(key, 1))
	case 1:
		if count := c.intOr(engine.ErrNegativeCount); c.err == nil {
			return c.bulkSet(c.db.SPop(key, count))
		}
	}
	return c.done()
}

func sintercard(c *call) error {
	keys := c.take(c.intFrom(1, errNumKeys), failure("ERR Number of keys can't be greater than number of args"))
	limit := 0
	for c.left() > 1 && c.accept("LIMIT") {
		limit = c.intFrom(0, engine.ErrNegativeLimit)
	}
	if err := c.done(); err != nil {
		return err
	}
	return c.count(c.db.SInterCard(limit, keys...))
}
