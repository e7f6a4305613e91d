package command

import (
	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/internal/spec"
)

func init() {
	handlers.Bind(map[string]Handler{
		"expire":      expire(inSeconds),
		"pexpire":     expire(inMillis),
		"expireat":    expire(atSeconds),
		"pexpireat":   expire(atMillis),
		"ttl":         ttl(engine.TTL.Seconds),
		"pttl":        ttl(engine.TTL.Milliseconds),
		"expiretime":  ttl(engine.TTL.Unix),
		"pexpiretime": ttl(engine.TTL.UnixMilli),
		"persist":     persist,
	})
}

func expire(t timing) func(*Call) error {
	return func(c *Call) error {
		key, word, condition := c.Next(), c.Next(), engine.Always
		for c.More() {
			option := conditionOf(c.Option())
			condition |= option
			if option == engine.Always {
				c.Fail(spec.Errorf("ERR Unsupported option %s", c.Last()))
			}
		}
		c.Fail(condition.Validate())
		expiry := c.expiry(expiryArg{t, word})
		if err := c.Done(); err != nil {
			return err
		}
		return c.Flag(c.DB.Expire(key, expiry, condition))
	}
}

func ttl(unit func(engine.TTL) int64) func(*Call) error {
	return func(c *Call) error { return c.Integer(unit(c.DB.TTL(c.Next())), nil) }
}

func persist(c *Call) error { return c.Flag(c.DB.Persist(c.Next()), nil) }
