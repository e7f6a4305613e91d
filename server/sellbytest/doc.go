// Package sellbytest gives a test a Redis of its own, with a clock that it controls.
//
//	srv := sellbytest.Start(t)
//	rdb := redis.NewClient(&redis.Options{Dialer: srv.Dial}) // or Addr: srv.Addr()
//	rdb.Set(ctx, "code", "1234", 5*time.Minute)
//	srv.Advance(5 * time.Minute)
//	srv.AssertExpired(t, "code")
//
// # Time
//
// The clock runs like a real server's, and [Server.Advance] jumps it. [Frozen]
// or [FrozenAt] stops it between jumps, which makes every TTL exact. [FrozenTTLs] stops
// the TTLs alone, and lets TIME and blocking commands run. Inside
// [testing/synctest] it follows the bubble's clock, for clients that use [Server.Dial].
//
// # Data
//
// A [Server] has all the methods of its database 0, and [Server.DB] gives the
// others. They are those of [engine.DB], which fire the same events as a
// client's commands, with [DB.Dump] and assertions added:
//
//	srv := sellbytest.Start(t, sellbytest.Frozen())
//	srv.Set("code", "1234", engine.In(time.Minute))
//	srv.AssertTTL(t, "code", time.Minute)
//
// [Server.Commands] tells what clients sent, [Server.Expirations] what expires,
// and [engine.DB.Why] what removed a key. [DB.Do] runs any command, and
// [Server.Reset] lets tests share a server.
//
// # Failures
//
// [Server.AddFault] makes chosen commands fail, [Server.Stop] and
// [Server.Restart] make an outage, and [Server.SetReplica] a failover.
package sellbytest
