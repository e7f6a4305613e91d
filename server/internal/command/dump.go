package command

import (
	"errors"
	"math"
	"time"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/rdb"
)

func init() {
	handlers.Bind(map[string]Handler{"dump": dump, "restore": restore})
}

func dump(c *Call) error {
	key := c.Next()
	payload, err := c.DB.Serialize(key, c.Version.Format())
	if errors.Is(err, rdb.ErrVersionTooOld) { // it came from a file, or through the Go API
		payload, err = c.DB.Serialize(key, rdb.Redis88)
	}
	return c.Bulk(payload, err)
}

func restore(c *Call) error {
	key, ttlWord, payload := c.Next(), c.Next(), c.Next()
	options, absolute := engine.RestoreOptions{Newest: c.Version.NewestPayload()}, false
	for c.More() {
		switch option := c.Option(); {
		case option == "REPLACE":
			options.Replace = true
		case option == "ABSTTL":
			absolute = true
		case option == "IDLETIME" && options.Frequency == nil:
			seconds := c.natural(failure("ERR Invalid IDLETIME value, must be >= 0"))
			options.Idle = given(time.Duration(min(seconds, math.MaxInt32)) * time.Second)
		case option == "FREQ" && options.Idle == nil:
			frequency := c.Int()
			if frequency < 0 || frequency > math.MaxUint8 {
				c.Fail(failure("ERR Invalid FREQ value, must be >= 0 and <= 255"))
			}
			options.Frequency = given(uint8(frequency))
		default:
			return errSyntax
		}
	}
	if err := c.Done(); err != nil {
		return err
	}
	if !options.Replace && c.DB.Quiet().Exists(key) > 0 { // Redis says so before it reads the TTL
		return engine.ErrBusyKey
	}
	switch ttl := c.ParseInt(ttlWord, errNotInteger); {
	case c.Err() != nil:
		return c.Err()
	case ttl < 0:
		return failure("ERR Invalid TTL value, must be >= 0")
	case ttl > 0 && absolute:
		options.Expiry = engine.AtUnixMilli(ttl)
	case ttl > 0:
		options.Expiry = engine.InMillis(ttl)
	}
	return c.OK(c.DB.Restore(key, payload, options))
}
