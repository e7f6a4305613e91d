package command

import (
	"slices"
	"unsafe"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/number"
)

func init() {
	register("sorted-set", []row{
		{"zcard", 2, readonly | fast, oneKey, base, zcard},
		{"zscore", 3, readonly | fast | memberLast, oneKey, base, zscore},
		{"zmscore", -3, readonly | fast | membersFollow, oneKey, base, zmscore},
		{"zrank", -3, readonly | fast | memberLast, oneKey, base, ascending(zrank)},
		{"zrevrank", -3, readonly | fast | memberLast, oneKey, base, descending(zrank)},
		{"zscan", -3, readonly, oneKey, base, zscan},
		{"zrandmember", -2, readonly, oneKey, base, zrandmember},
		{"zadd", -4, write | denyOOM | fast | memberLast, oneKey, base, zadd},
		{"zincrby", 4, write | denyOOM | fast | memberLast, oneKey, base, zincrby},
		{"zrem", -3, write | fast | membersFollow, oneKey, base, zrem},
		{"zpopmin", -2, write | fast, oneKey, base, ascending(zpop)},
		{"zpopmax", -2, write | fast, oneKey, base, descending(zpop)},
		{"zmpop", -4, write | brief, noKeys.counted(1, 1), v7_0, zmpop},
		{"bzpopmin", -3, write | blocking | fast, keyRange(1, -2), base, ascending(bzpop)},
		{"bzpopmax", -3, write | blocking | fast, keyRange(1, -2), base, descending(bzpop)},
		{"bzmpop", -5, write | blocking | brief, noKeys.counted(2, 1), v7_0, zmpop},
	})
}

// ascending and descending make a pair of commands of one handler.
func ascending(run func(*call, engine.Order) error) func(*call) error {
	return func(c *call) error { return run(c, engine.Ascending) }
}

func descending(run func(*call, engine.Order) error) func(*call) error {
	return func(c *call) error { return run(c, engine.Descending) }
}

func (c *call) member(m engine.Scored) { c.w.Bulk(m.Member) }

func (c *call) memberAndScore(m engine.Scored) {
	c.w.Bulk(m.Member)
	c.w.Double(m.Score)
}

func (c *call) members(members []engine.Scored, withScores bool, err error) error {
	if withScores {
		return tuples(c, members, err, c.memberAndScore)
	}
	return array(c, members, err, c.member)
}

func zcard(c *call) error  { return c.count(c.db.ZCard(c.next())) }
func zscore(c *call) error { return c.double(c.db.ZScore(c.next(), c.next())) }
func zrem(c *call) error   { return c.count(c.db.ZRem(c.next(), c.rest()...)) }

func zmscore(c *call) error {
	scores, err := c.db.ZMScore(c.next(), c.rest()...)
	return array(c, scores, err, func(score engine.Score) {
		if score.Exists {
			c.w.Double(score.Value)
		} else {
			c.w.Null()
		}
	})
}

func zrank(c *call, order engine.Order) error {
	key, member := c.next(), c.next()
	if c.left() > 1 {
		return c.cmd.arityError()
	}
	withScore := c.accept("WITHSCORE")
	if err := c.done(); err != nil {
		return err
	}
	rank, score, err := c.db.ZRank(key, member, order)
	switch {
	case withScore && err == engine.ErrNotFound:
		c.w.NullArray()
	case withScore && err == nil:
		c.w.Array(2)
		c.w.Int(rank)
		c.w.Double(score)
	default:
		return c.count(rank, err)
	}
	return nil
}

func zscan(c *call) error {
	key := c.next()
	a := c.scanArgs(key, engine.TypeSortedSet)
	if err := c.done(); err != nil {
		return err
	}
	appendScore := number.AppendFloat
	if object, _ := c.db.Quiet().Object(key); object.Encoding == "skiplist" {
		appendScore = number.AppendFullFloat // as Redis does, in this command alone
	}
	members, next, err := c.db.ZScan(key, a.cursor, a.ScanOptions)
	var digits []byte
	return flat(c, members, c.cursor(next, err), func(m engine.Scored) {
		digits = appendScore(digits[:0], m.Score) // a string even in RESP3
		c.w.Bulk(m.Member)
		c.w.Bulk(unsafe.String(&digits[0], len(digits)))
	})
}

func zrandmember(c *call) error {
	key := c.next()
	if !c.more() {
		members, err := c.db.ZRandMember(key, 1)
		if len(members) == 0 {
			return c.value(engine.Value{}, err)
		}
		return c.bulk(members[0].Member, nil)
	}
	count, withScores := c.randomCount("WITHSCORES")
	if err := c.done(); err != nil {
		return err
	}
	members, err := c.db.ZRandMember(key, count)
	return c.members(members, withScores, err)
}

// addOptions is the keywords that lead the arguments of ZADD or GEOADD.
type addOptions struct {
	condition          engine.Condition
	changed, increment bool
}

func (c *call) addOptions(scores bool) (o addOptions) {
	for c.more() {
		switch option := c.option(); {
		case option == "NX":
			o.condition |= engine.NX
		case option == "XX":
			o.condition |= engine.XX
		case option == "CH":
			o.changed = true
		case option == "GT" && scores:
			o.condition |= engine.GT
		case option == "LT" && scores:
			o.condition |= engine.LT
		case option == "INCR" && scores:
			o.increment = true
		default:
			c.at--
			return o
		}
	}
	return o
}

// tally is the number to reply with.
func (o addOptions) tally(added, updated int, err error) (int, error) {
	if o.changed {
		added += updated
	}
	return added, err
}

func zadd(c *call) error {
	key, o := c.next(), c.addOptions(true)
	if c.left() == 0 || c.left()%2 != 0 {
		return errSyntax
	}
	if c.fail(o.condition.ValidateForScores()); o.increment && c.left() > 2 {
		c.fail(failure("ERR INCR option supports a single increment-element pair"))
	}
	members := slices.Grow(make([]engine.Scored, 0, 4), c.left()/2) // which for a few members stays on the stack
	for c.more() {
		members = append(members, engine.Scored{Score: c.float(), Member: c.next()})
	}
	switch {
	case c.err != nil:
		return c.err
	case o.increment:
		return c.double(c.db.ZIncrByIf(key, o.condition, members[0].Member, members[0].Score))
	}
	return c.count(o.tally(c.db.ZAddIf(key, o.condition, members...)))
}

func zincrby(c *call) error {
	key := c.next()
	if c.addOptions(true) != (addOptions{}) {
		return errSyntax // Redis reads these arguments as it reads ZADD's
	}
	by, member := c.float(), c.next()
	if err := c.done(); err != nil {
		return err
	}
	return c.double(c.db.ZIncrBy(key, member, by))
}

func zpop(c *call, order engine.Order) error {
	key, count, counted := c.next(), 1, c.left() == 1
	if counted {
		count = c.intOr(engine.ErrNegativeCount)
	}
	if err := c.done(); err != nil {
		return err
	}
	members, err := c.db.ZPop(key, order, count)
	if counted {
		return tuples(c, members, err, c.memberAndScore)
	}
	return flat(c, members, err, c.memberAndScore)
}

func bzpop(c *call, order engine.Order) error {
	keys, deadline := c.take(c.left()-1, nil), c.secondsTimeout()
	if err := c.done(); err != nil {
		return err
	}
	key, members, err := c.db.ZMPop(order, 1, keys...)
	switch err {
	case engine.ErrNotFound:
		return c.block(wait{keys: keys, kind: engine.TypeSortedSet, deadline: deadline})
	case nil:
		c.w.Array(3)
		c.w.Bulk(key)
		c.memberAndScore(members[0])
	}
	return err
}

func zmpop(c *call) error {
	p := c.multiPop("MIN", "MAX")
	if err := c.done(); err != nil {
		return err
	}
	key, members, err := c.db.ZMPop(engine.Order(p.second), p.count, p.keys...)
	switch err {
	case engine.ErrNotFound:
		return c.nothingToPop(p, engine.TypeSortedSet)
	case nil:
		c.w.Array(2)
		c.w.Bulk(key)
	}
	return array(c, members, err, func(m engine.Scored) {
		c.w.Array(2)
		c.memberAndScore(m)
	})
}
