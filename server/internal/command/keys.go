package command

import (
	"math"
	"time"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/frontend"
)

func init() {
	handlers.Bind(map[string]Handler{
		"del":             del,
		"unlink":          del,
		"exists":          exists,
		"touch":           touch,
		"type":            typeOf,
		"rename":          rename,
		"renamenx":        renamenx,
		"copy":            copyKey,
		"move":            move,
		"keys":            keys,
		"scan":            scan,
		"randomkey":       randomkey,
		"object|encoding": object(objectEncoding),
		"object|idletime": object(objectIdleTime),
		"object|refcount": object(objectRefCount),
		"object|freq":     object(objectFreq),
		"memory|usage":    memoryUsage,
		"dbsize":          dbsize,
		"flushdb":         flush((*frontend.DB).FlushDB),
		"flushall":        flush((*frontend.DB).FlushAll),
		"swapdb":          swapdb,
	})
}

func del(c *Call) error       { return c.Count(c.DB.Del(c.Rest()...), nil) }
func exists(c *Call) error    { return c.Count(c.DB.Exists(c.Rest()...), nil) }
func touch(c *Call) error     { return c.Count(c.DB.Touch(c.Rest()...), nil) }
func rename(c *Call) error    { return c.OK(c.DB.Rename(c.Next(), c.Next())) }
func renamenx(c *Call) error  { return c.Flag(c.DB.RenameNX(c.Next(), c.Next())) }
func keys(c *Call) error      { return c.Bulks(c.DB.Keys(c.Next()), nil) }
func randomkey(c *Call) error { return c.Bulk(c.DB.RandomKey()) }
func dbsize(c *Call) error    { return c.Count(c.DB.Len(), nil) }

func typeOf(c *Call) error {
	c.W.Status(c.DB.Type(c.Next()).String())
	return nil
}

// Database reads the number of a database.
func (c *Call) Database() int {
	index := c.intIn(math.MinInt32, math.MaxInt32)
	if index < 0 || index >= c.Tx.Databases() {
		c.Fail(engine.ErrNoSuchDB)
	}
	return index
}

func copyKey(c *Call) error {
	from, to, toDB, replace := c.Next(), c.Next(), c.DB.Index(), false
	for c.More() {
		switch c.Option() {
		case "REPLACE":
			replace = true
		case "DB":
			toDB = c.Database()
		default:
			c.Fail(errSyntax)
		}
	}
	if toDB != 0 && c.Cluster {
		c.Fail(engine.ErrNoSuchDB)
	}
	if err := c.Done(); err != nil {
		return err
	}
	return c.Flag(c.DB.Copy(from, to, toDB, replace))
}

func move(c *Call) error {
	c.Fail(c.NotInCluster("MOVE"))
	key, toDB := c.Next(), c.Database()
	if err := c.Done(); err != nil {
		return err
	}
	return c.Flag(c.DB.Move(key, toDB))
}

func swapdb(c *Call) error {
	c.Fail(c.NotInCluster("SWAPDB"))
	index := func(invalid failure) int {
		n := c.IntFrom(math.MinInt32, invalid)
		if n > math.MaxInt32 {
			c.Fail(invalid)
		}
		return n
	}
	i, j := index("ERR invalid first DB index"), index("ERR invalid second DB index")
	if err := c.Done(); err != nil {
		return err
	}
	return c.OK(c.DB.SwapDB(i, j))
}

func flush(clear func(*frontend.DB)) func(*Call) error {
	return func(c *Call) error {
		_ = c.Accept("SYNC") || c.Accept("ASYNC")
		if err := c.Done(); err != nil {
			return err
		}
		clear(c.DB)
		return c.OK(nil)
	}
}

func object(reply func(*Call, engine.Object) error) func(*Call) error {
	return func(c *Call) error {
		o, err := c.DB.Object(c.Next())
		if err != nil {
			return c.orNull(err)
		}
		return reply(c, o)
	}
}

func objectEncoding(c *Call, o engine.Object) error { return c.Bulk(o.Encoding, nil) }
func objectRefCount(c *Call, _ engine.Object) error { return c.Count(1, nil) } // values are never shared

const policiesTakeTime = "Please note that when switching between policies at runtime LRU and LFU data will take some time to adjust."

func objectIdleTime(c *Call, o engine.Object) error {
	if o.HasFrequency {
		return failure("ERR An LFU maxmemory policy is selected, idle time not tracked. " + policiesTakeTime)
	}
	return c.Count(int(o.Idle/time.Second), nil)
}

func objectFreq(c *Call, o engine.Object) error {
	if !o.HasFrequency {
		return failure("ERR An LFU maxmemory policy is not selected, access frequency not tracked. " + policiesTakeTime)
	}
	return c.Count(o.Frequency, nil)
}

func memoryUsage(c *Call) error {
	key := c.Next()
	for c.Accept("SAMPLES") {
		if c.Int() < 0 {
			c.Fail(errSyntax)
		}
	}
	if err := c.Done(); err != nil {
		return err
	}
	return c.Count(c.DB.MemoryUsage(key))
}
