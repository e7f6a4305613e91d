// Package engine is an in-memory keyspace with Redis's data types and expiry,
// usable with no server.
//
// [New] makes an [Engine] with 16 databases and one clock. A [DB] has a method
// for each Redis command, mostly under the command's name:
//
//	e := engine.New(engine.Config{Frozen: true})
//	defer e.Close()
//	db := e.DB(0)
//	db.Set("code", "1234", engine.In(5*time.Minute))
//	e.Advance(5 * time.Minute)
//	_, err := db.Get("code") // engine.ErrNotFound
//
// Commands that differ only in a unit, a direction or an option share a method:
//
//	EXPIRE, PEXPIRE, EXPIREAT, ...   DB.Expire, with In or At
//	TTL, PTTL, EXPIRETIME, ...       DB.TTL
//	SETNX, SET XX, SET IFEQ, DELEX   DB.SetIf and DB.DelIf, with a Guard
//	INCR, DECR, DECRBY               DB.IncrBy
//	ZRANGEBYSCORE, ZREVRANGE, ...    DB.ZRange, with a Range
//	ZPOPMIN, ZPOPMAX                 DB.ZPop, with an Order
//	DBSIZE                           DB.Len
//
// No method blocks: waiting for data is a front end's job.
//
// # Expiry
//
// Keys and hash fields have deadlines in milliseconds, given as an [Expiry] and
// read back as a [TTL]. One is gone as soon as the clock reaches its deadline.
// Its memory is reclaimed when it is next touched, or before that by the
// [Sweep]. [Engine.Expirations] announces what expires, and [DB.Why] tells
// afterwards what removed a key.
//
// # Concurrency
//
// Engines and databases are safe for concurrent use. Each call is atomic, and
// [DB.Atomically] makes several calls so. Arguments are copied and results
// belong to the caller.
//
// # Errors
//
// A call that fails changes nothing. Errors are constants of type [Error].
//
// # Front ends
//
// A server needs more than this package shows: see [github.com/sellby-dev/sellby/engine/frontend].
package engine
