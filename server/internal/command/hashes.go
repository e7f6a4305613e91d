package command

import "github.com/sellby-dev/sellby/engine"

func init() {
	register("hash", []row{
		{"hget", 3, readonly | fast | memberLast, oneKey, base, hget},
		{"hmget", -3, readonly | fast | membersFollow, oneKey, base, hmget},
		{"hexists", 3, readonly | fast | memberLast, oneKey, base, hexists},
		{"hstrlen", 3, readonly | fast | memberLast, oneKey, base, hstrlen},
		{"hlen", 2, readonly | fast, oneKey, base, hlen},
		{"hgetall", 2, readonly, oneKey, base, hgetall},
		{"hkeys", 2, readonly, oneKey, base, hkeys},
		{"hvals", 2, readonly, oneKey, base, hvals},
		{"hscan", -3, readonly, oneKey, base, hscan},
		{"hrandfield", -2, readonly, oneKey, base, hrandfield},
		{"hset", -4, write | denyOOM | fast, oneKey, base, hset},
		{"hmset", -4, write | denyOOM | fast, oneKey, base, hmset},
		{"hsetnx", 4, write | denyOOM | fast, oneKey, base, hsetnx},
		{"hdel", -3, write | fast | membersFollow, oneKey, base, hdel},
		{"hincrby", 4, write | denyOOM | fast, oneKey, base, hincrby},
		{"hincrbyfloat", 4, write | denyOOM | fast, oneKey, base, hincrbyfloat},
	})
}

func hget(c *call) error  { return c.bulk(c.db.HGet(c.next(), c.next())) }
func hmget(c *call) error { return c.values(c.db.HMGet(c.next(), c.rest()...)) }
func hlen(c *call) error  { return c.count(c.db.HLen(c.next())) }
func hdel(c *call) error  { return c.count(c.db.HDel(c.next(), c.rest()...)) }

// field looks up the key and the field that come next.
func (c *call) field() (engine.Value, error) {
	text, err := c.db.HGet(c.next(), c.next())
	if err == engine.ErrNotFound {
		return engine.Value{}, nil
	}
	return engine.Value{Text: text, Exists: true}, err
}

func hexists(c *call) error {
	v, err := c.field()
	return c.flag(v.Exists, err)
}

func hstrlen(c *call) error {
	v, err := c.field()
	return c.count(len(v.Text), err)
}

func (c *call) fieldName(p engine.Pair)  { c.w.Bulk(p.Name) }
func (c *call) fieldValue(p engine.Pair) { c.w.Bulk(p.Value) }

func hgetall(c *call) error { return c.pairMap(c.db.HGetAll(c.next())) }

func hkeys(c *call) error {
	pairs, err := c.db.HGetAll(c.next())
	return array(c, pairs, err, c.fieldName)
}

func hvals(c *call) error {
	pairs, err := c.db.HGetAll(c.next())
	return array(c, pairs, err, c.fieldValue)
}

func hscan(c *call) error {
	key := c.next()
	a := c.scanArgs(key, engine.TypeHash)
	if err := c.done(); err != nil {
		return err
	}
	pairs, next, err := c.db.HScan(key, a.cursor, a.ScanOptions)
	if a.noValues {
		return array(c, pairs, c.cursor(next, err), c.fieldName)
	}
	return flat(c, pairs, c.cursor(next, err), c.pair)
}

func hrandfield(c *call) error {
	key := c.next()
	if !c.more() {
		pairs, err := c.db.HRandField(key, 1)
		if len(pairs) == 0 {
			return c.value(engine.Value{}, err)
		}
		return c.bulk(pairs[0].Name, nil)
	}
	count, withValues := c.randomCount("WITHVALUES")
	if err := c.done(); err != nil {
		return err
	}
	pairs, err := c.db.HRandField(key, count)
	if withValues {
		return tuples(c, pairs, err, c.pair)
	}
	return array(c, pairs, err, c.fieldName)
}

func (c *call) setFields() (added int, err error) {
	key, pairs := c.next(), c.paired(c.rest())
	if err := c.done(); err != nil {
		return 0, err
	}
	return c.db.HSet(key, pairs...)
}

func hset(c *call) error { return c.count(c.setFields()) }

func hmset(c *call) error {
	_, err := c.setFields()
	return c.ok(err)
}

func hsetnx(c *call) error {
	return c.flag(c.db.HSetEx(c.next(), engine.NoExpiry, engine.IfMissing, c.paired(c.rest())...))
}

func hincrby(c *call) error {
	key, field, by := c.next(), c.next(), c.int64()
	if err := c.done(); err != nil {
		return err
	}
	return c.integer(c.db.HIncrBy(key, field, by))
}

func hincrbyfloat(c *call) error {
	sum, err := c.db.HIncrByFloat(c.next(), c.next(), engine.Decimal(c.next()))
	return c.bulk(string(sum), err)
}
