package command

import "github.com/sellby-dev/sellby/engine"

func init() {
	register("keyspace", []row{
		{"expire", -3, write | fast, oneKey, base, expire(inSeconds)},
		{"pexpire", -3, write | fast, oneKey, base, expire(inMillis)},
		{"expireat", -3, write | fast, oneKey, base, expire(atSeconds)},
		{"pexpireat", -3, write | fast, oneKey, base, expire(atMillis)},
		{"ttl", 2, readonly | fast, oneKey, base, ttl(engine.TTL.Seconds)},
		{"pttl", 2, readonly | fast, oneKey, base, ttl(engine.TTL.Milliseconds)},
		{"expiretime", 2, readonly | fast, oneKey, v7_0, ttl(engine.TTL.Unix)},
		{"pexpiretime", 2, readonly | fast, oneKey, v7_0, ttl(engine.TTL.UnixMilli)},
		{"persist", 2, write | fast, oneKey, base, persist},
	})
}

func expire(t timing) func(*call) error {
	return func(c *call) error {
		key, word, condition := c.next(), c.next(), engine.Always
		for c.more() {
			option := conditionOf(c.option())
			if condition |= option; option == engine.Always {
				c.fail(failf("ERR Unsupported option %s", c.last()))
			}
		}
		c.fail(condition.Validate())
		expiry := c.expiry(expiryArg{t, word})
		if err := c.done(); err != nil {
			return err
		}
		return c.flag(c.db.Expire(key, expiry, condition))
	}
}

func ttl(unit func(engine.TTL) int64) func(*call) error {
	return func(c *call) error { return c.integer(unit(c.db.TTL(c.next())), nil) }
}

func persist(c *call) error { return c.flag(c.db.Persist(c.next()), nil) }
