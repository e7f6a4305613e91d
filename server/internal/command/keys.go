package command

import (
	"math"
	"time"

	"github.com/sellby-dev/sellby/engine"
)

func init() {
	register("keyspace", []row{
		{"del", -2, write | brief, allKeys, base, del},
		{"unlink", -2, write | fast, allKeys, base, del},
		{"exists", -2, readonly | fast, allKeys, base, exists},
		{"touch", -2, readonly | fast, allKeys, base, touch},
		{"type", 2, readonly | fast, oneKey, base, typeOf},
		{"rename", 3, write | brief, twoKeys, base, rename},
		{"renamenx", 3, write | fast, twoKeys, base, renamenx},
		{"copy", -3, write | denyOOM, twoKeys, base, copyKey},
		{"move", 3, write | fast, oneKey, base, move},
		{"keys", 2, readonly, noKeys, base, keys},
		{"scan", -2, readonly, noKeys, base, scan},
		{"randomkey", 1, readonly, noKeys, base, randomkey},
		{"object|encoding", 3, readonly, keyRange(2, 2), base, object(objectEncoding)},
		{"object|idletime", 3, readonly, keyRange(2, 2), base, object(objectIdleTime)},
		{"object|refcount", 3, readonly, keyRange(2, 2), base, object(objectRefCount)},
		{"object|freq", 3, readonly, keyRange(2, 2), base, object(objectFreq)},
		{"memory|usage", -3, readonly, keyRange(2, 2), base, memoryUsage},
		{"dbsize", 1, readonly | fast, noKeys, base, dbsize},
		{"flushdb", -1, write, noKeys, base, flush((*engine.DB).FlushDB)},
		{"flushall", -1, write, noKeys, base, flush((*engine.DB).FlushAll)},
		{"swapdb", 3, write | fast, noKeys, base, swapdb},
	})
}

func del(c *call) error       { return c.count(c.db.Del(c.rest()...), nil) }
func exists(c *call) error    { return c.count(c.db.Exists(c.rest()...), nil) }
func touch(c *call) error     { return c.count(c.db.Touch(c.rest()...), nil) }
func rename(c *call) error    { return c.ok(c.db.Rename(c.next(), c.next())) }
func renamenx(c *call) error  { return c.flag(c.db.RenameNX(c.next(), c.next())) }
func keys(c *call) error      { return c.bulks(c.db.Keys(c.next()), nil) }
func randomkey(c *call) error { return c.bulk(c.db.RandomKey()) }
func dbsize(c *call) error    { return c.count(c.db.Len(), nil) }

func typeOf(c *call) error {
	c.w.Status(c.db.Type(c.next()).String())
	return nil
}

// database reads the number of a database.
func (c *call) database() int {
	index := c.intIn(math.MinInt32, math.MaxInt32)
	if index < 0 || index >= engine.Databases {
		c.fail(engine.ErrNoSuchDB)
	}
	return index
}

func copyKey(c *call) error {
	from, to, toDB, replace := c.next(), c.next(), c.dbIndex, false
	for c.more() {
		switch c.option() {
		case "REPLACE":
			replace = true
		case "DB":
			toDB = c.database()
		default:
			c.fail(errSyntax)
		}
	}
	if toDB != 0 && c.hub.config.Cluster {
		c.fail(engine.ErrNoSuchDB)
	}
	if err := c.done(); err != nil {
		return err
	}
	return c.flag(c.db.Copy(from, to, toDB, replace))
}

func move(c *call) error {
	c.fail(c.hub.notInCluster("MOVE"))
	key, toDB := c.next(), c.database()
	if err := c.done(); err != nil {
		return err
	}
	return c.flag(c.db.Move(key, toDB))
}

func swapdb(c *call) error {
	c.fail(c.hub.notInCluster("SWAPDB"))
	index := func(invalid failure) int {
		n := c.intFrom(math.MinInt32, invalid)
		if n > math.MaxInt32 {
			c.fail(invalid)
		}
		return n
	}
	i, j := index("ERR invalid first DB index"), index("ERR invalid second DB index")
	if err := c.done(); err != nil {
		return err
	}
	return c.ok(c.db.SwapDB(i, j))
}

func flush(clear func(*engine.DB)) func(*call) error {
	return func(c *call) error {
		_ = c.accept("SYNC") || c.accept("ASYNC")
		if err := c.done(); err != nil {
			return err
		}
		clear(c.db)
		return c.ok(nil)
	}
}

func object(reply func(*call, engine.Object) error) func(*call) error {
	return func(c *call) error {
		o, err := c.db.Object(c.next())
		if err != nil {
			return c.orNull(err)
		}
		return reply(c, o)
	}
}

func objectEncoding(c *call, o engine.Object) error { return c.bulk(o.Encoding, nil) }
func objectIdleTime(c *call, o engine.Object) error { return c.count(int(o.Idle/time.Second), nil) }
func objectRefCount(c *call, _ engine.Object) error { return c.count(1, nil) } // values are never shared

func objectFreq(*call, engine.Object) error {
	return failure("ERR An LFU maxmemory policy is not selected, access frequency not tracked. " +
		"Please note that when switching between policies at runtime LRU and LFU data will take some time to adjust.")
}

func memoryUsage(c *call) error {
	key := c.next()
	for c.accept("SAMPLES") {
		if c.int() < 0 {
			c.fail(errSyntax)
		}
	}
	if err := c.done(); err != nil {
		return err
	}
	return c.count(c.db.MemoryUsage(key))
}
