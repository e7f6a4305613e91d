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
// belong to the caller. A front end such as a network server uses a [Tx]
// instead, which lends its results and so allocates nothing.
//
// # Errors
//
// A call that fails changes nothing. Errors are constants of type [Error].
package engine
