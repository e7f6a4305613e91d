package command

import (
	"slices"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/number"
	"github.com/sellby-dev/sellby/engine/view"
)

func init() {
	handlers.Bind(map[string]Handler{
		"zcard":       zcard,
		"zscore":      zscore,
		"zmscore":     zmscore,
		"zrank":       ascending(zrank),
		"zrevrank":    descending(zrank),
		"zscan":       zscan,
		"zrandmember": zrandmember,
		"zadd":        zadd,
		"zincrby":     zincrby,
		"zrem":        zrem,
		"zpopmin":     ascending(zpop),
		"zpopmax":     descending(zpop),
		"zmpop":       zmpop,
		"bzpopmin":    ascending(bzpop),
		"bzpopmax":    descending(bzpop),
		"bzmpop":      zmpop,
	})
}

// ascending and descending make a pair of commands of one handler.
func ascending(run func(*Call, engine.Order) error) func(*Call) error {
	return func(c *Call) error { return run(c, engine.Ascending) }
}

func descending(run func(*Call, engine.Order) error) func(*Call) error {
	return func(c *Call) error { return run(c, engine.Descending) }
}

func (c *Call) member(m engine.Scored) { c.W.Bulk(m.Member) }

func (c *Call) memberAndScore(m engine.Scored) {
	c.W.Bulk(m.Member)
	c.W.Double(m.Score)
}

func (c *Call) members(members []engine.Scored, withScores bool, err error) error {
	if withScores {
		return tuples(c, members, err, c.memberAndScore)
	}
	return Array(c, members, err, c.member)
}

func zcard(c *Call) error  { return c.Count(c.DB.ZCard(c.Next())) }
func zscore(c *Call) error { return c.double(c.DB.ZScore(c.Next(), c.Next())) }
func zrem(c *Call) error   { return c.Count(c.DB.ZRem(c.Next(), c.Rest()...)) }

func zmscore(c *Call) error {
	scores, err := c.DB.ZMScore(c.Next(), c.Rest()...)
	return Array(c, scores, err, func(score engine.Score) {
		if score.Exists {
			c.W.Double(score.Value)
		} else {
			c.W.Null()
		}
	})
}

func zrank(c *Call, order engine.Order) error {
	key, member := c.Next(), c.Next()
	if c.Left() > 1 {
		return c.Cmd.ArityError()
	}
	withScore := c.Accept("WITHSCORE")
	if err := c.Done(); err != nil {
		return err
	}
	rank, score, err := c.DB.ZRank(key, member, order)
	switch {
	case withScore && err == engine.ErrNotFound:
		c.W.NullArray()
	case withScore && err == nil:
		c.W.Array(2)
		c.W.Int(rank)
		c.W.Double(score)
	default:
		return c.Count(rank, err)
	}
	return nil
}

func zscan(c *Call) error {
	key := c.Next()
	a := c.scanArgs(key, engine.TypeSortedSet)
	if err := c.Done(); err != nil {
		return err
	}
	appendScore := number.AppendFloat
	if object, _ := c.DB.Quiet().Object(key); object.Encoding == "skiplist" {
		appendScore = number.AppendFullFloat // as Redis does, in this command alone
	}
	members, next, err := c.DB.ZScan(key, a.cursor, a.ScanOptions)
	var digits []byte
	return Flat(c, members, c.cursor(next, err), func(m engine.Scored) {
		digits = appendScore(digits[:0], m.Score) // a string even in RESP3
		c.W.Bulk(m.Member)
		c.W.Bulk(view.String(digits))
	})
}

func zrandmember(c *Call) error {
	key := c.Next()
	if !c.More() {
		members, err := c.DB.ZRandMember(key, 1)
		if len(members) == 0 {
			return c.Value(engine.Value{}, err)
		}
		return c.Bulk(members[0].Member, nil)
	}
	count, withScores := c.randomCount("WITHSCORES")
	if err := c.Done(); err != nil {
		return err
	}
	members, err := c.DB.ZRandMember(key, count)
	return c.members(members, withScores, err)
}

// addOptions is the keywords that lead the arguments of ZADD or GEOADD.
type addOptions struct {
	condition          engine.Condition
	changed, increment bool
}

func (c *Call) addOptions(scores bool) (o addOptions) {
	for c.More() {
		switch option := c.Option(); {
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

func zadd(c *Call) error {
	key, o := c.Next(), c.addOptions(true)
	if c.Left() == 0 || c.Left()%2 != 0 {
		return errSyntax
	}
	c.Fail(o.condition.ValidateForScores())
	if o.increment && c.Left() > 2 {
		c.Fail(failure("ERR INCR option supports a single increment-element pair"))
	}
	members := slices.Grow(make([]engine.Scored, 0, 4), c.Left()/2) // which for a few members stays on the stack
	for c.More() {
		members = append(members, engine.Scored{Score: c.float(), Member: c.Next()})
	}
	switch {
	case c.err != nil:
		return c.err
	case o.increment:
		return c.double(c.DB.ZIncrByIf(key, o.condition, members[0].Member, members[0].Score))
	}
	return c.Count(o.tally(c.DB.ZAddIf(key, o.condition, members...)))
}

func zincrby(c *Call) error {
	key := c.Next()
	if c.addOptions(true) != (addOptions{}) {
		return errSyntax // Redis reads these arguments as it reads ZADD's
	}
	by, member := c.float(), c.Next()
	if err := c.Done(); err != nil {
		return err
	}
	return c.double(c.DB.ZIncrBy(key, member, by))
}

func zpop(c *Call, order engine.Order) error {
	key, count, counted := c.Next(), 1, c.Left() == 1
	if counted {
		count = c.IntOr(engine.ErrNegativeCount)
	}
	if err := c.Done(); err != nil {
		return err
	}
	members, err := c.DB.ZPop(key, order, count)
	if counted {
		return tuples(c, members, err, c.memberAndScore)
	}
	return Flat(c, members, err, c.memberAndScore)
}

func bzpop(c *Call, order engine.Order) error {
	keys, deadline := c.Take(c.Left()-1, nil), c.secondsTimeout()
	if err := c.Done(); err != nil {
		return err
	}
	key, members, err := c.DB.ZMPop(order, 1, keys...)
	switch err {
	case engine.ErrNotFound:
		return c.Block(Wait{Keys: keys, Type: engine.TypeSortedSet, Deadline: deadline})
	case nil:
		c.W.Array(3)
		c.W.Bulk(key)
		c.memberAndScore(members[0])
	}
	return err
}

func zmpop(c *Call) error {
	p := c.multiPop("MIN", "MAX")
	if err := c.Done(); err != nil {
		return err
	}
	key, members, err := c.DB.ZMPop(engine.Order(p.second), p.count, p.keys...)
	switch err {
	case engine.ErrNotFound:
		return c.nothingToPop(p, engine.TypeSortedSet)
	case nil:
		c.W.Array(2)
		c.W.Bulk(key)
	}
	return Array(c, members, err, func(m engine.Scored) {
		c.W.Array(2)
		c.memberAndScore(m)
	})
}
