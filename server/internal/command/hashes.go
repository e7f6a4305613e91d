package command

import "github.com/sellby-dev/sellby/engine"

func init() {
	handlers.Bind(map[string]Handler{
		"hget":         hget,
		"hmget":        hmget,
		"hexists":      hexists,
		"hstrlen":      hstrlen,
		"hlen":         hlen,
		"hgetall":      hgetall,
		"hkeys":        hkeys,
		"hvals":        hvals,
		"hscan":        hscan,
		"hrandfield":   hrandfield,
		"hset":         hset,
		"hmset":        hmset,
		"hsetnx":       hsetnx,
		"hdel":         hdel,
		"hincrby":      hincrby,
		"hincrbyfloat": hincrbyfloat,
	})
}

func hget(c *Call) error  { return c.Bulk(c.DB.HGet(c.Next(), c.Next())) }
func hmget(c *Call) error { return c.values(c.DB.HMGet(c.Next(), c.Rest()...)) }
func hlen(c *Call) error  { return c.Count(c.DB.HLen(c.Next())) }
func hdel(c *Call) error  { return c.Count(c.DB.HDel(c.Next(), c.Rest()...)) }

// field looks up the key and the field that come next.
func (c *Call) field() (engine.Value, error) {
	text, err := c.DB.HGet(c.Next(), c.Next())
	if err == engine.ErrNotFound {
		return engine.Value{}, nil
	}
	return engine.Value{Text: text, Exists: true}, err
}

func hexists(c *Call) error {
	v, err := c.field()
	return c.Flag(v.Exists, err)
}

func hstrlen(c *Call) error {
	v, err := c.field()
	return c.Count(len(v.Text), err)
}

func (c *Call) fieldName(p engine.Pair)  { c.W.Bulk(p.Name) }
func (c *Call) fieldValue(p engine.Pair) { c.W.Bulk(p.Value) }

func hgetall(c *Call) error { return c.pairMap(c.DB.HGetAll(c.Next())) }

func hkeys(c *Call) error {
	pairs, err := c.DB.HGetAll(c.Next())
	return Array(c, pairs, err, c.fieldName)
}

func hvals(c *Call) error {
	pairs, err := c.DB.HGetAll(c.Next())
	return Array(c, pairs, err, c.fieldValue)
}

func hscan(c *Call) error {
	key := c.Next()
	a := c.scanArgs(key, engine.TypeHash)
	if err := c.Done(); err != nil {
		return err
	}
	pairs, next, err := c.DB.HScan(key, a.cursor, a.ScanOptions)
	if a.noValues {
		return Array(c, pairs, c.cursor(next, err), c.fieldName)
	}
	return Flat(c, pairs, c.cursor(next, err), c.pair)
}

func hrandfield(c *Call) error {
	key := c.Next()
	if !c.More() {
		pairs, err := c.DB.HRandField(key, 1)
		if len(pairs) == 0 {
			return c.Value(engine.Value{}, err)
		}
		return c.Bulk(pairs[0].Name, nil)
	}
	count, withValues := c.randomCount("WITHVALUES")
	if err := c.Done(); err != nil {
		return err
	}
	pairs, err := c.DB.HRandField(key, count)
	if withValues {
		return tuples(c, pairs, err, c.pair)
	}
	return Array(c, pairs, err, c.fieldName)
}

func (c *Call) setFields() (added int, err error) {
	key, pairs := c.Next(), c.Paired(c.Rest())
	if err := c.Done(); err != nil {
		return 0, err
	}
	return c.DB.HSet(key, pairs...)
}

func hset(c *Call) error { return c.Count(c.setFields()) }

func hmset(c *Call) error {
	_, err := c.setFields()
	return c.OK(err)
}

func hsetnx(c *Call) error {
	return c.Flag(c.DB.HSetEx(c.Next(), engine.NoExpiry, engine.IfMissing, c.Paired(c.Rest())...))
}

func hincrby(c *Call) error {
	key, field, by := c.Next(), c.Next(), c.Int64()
	if err := c.Done(); err != nil {
		return err
	}
	return c.Integer(c.DB.HIncrBy(key, field, by))
}

func hincrbyfloat(c *Call) error {
	sum, err := c.DB.HIncrByFloat(c.Next(), c.Next(), engine.Decimal(c.Next()))
	return c.Bulk(string(sum), err)
}
