package sellbytest_test

import (
	"context"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/sellby-dev/sellby/server/sellbytest"
)

// An example has no *testing.T, so these use New. In a test, sellbytest.Start(t) replaces it and the Close.
func start() (srv *sellbytest.Server, rdb *redis.Client, stop func()) {
	srv, err := sellbytest.New(sellbytest.Frozen())
	if err != nil {
		panic(err)
	}
	rdb = redis.NewClient(&redis.Options{Dialer: srv.Dial})
	return srv, rdb, func() {
		rdb.Close()
		srv.Close()
	}
}

var ctx = context.Background()

// Rule 24. A holder keeps its lock by renewing it, and loses it by stopping.
func Example_lockRenewal() {
	srv, rdb, stop := start()
	defer stop()
	acquire := func(owner string) bool { return rdb.SetNX(ctx, "lock", owner, 1500*time.Millisecond).Val() }

	fmt.Println("a acquires:", acquire("a"))
	srv.Advance(time.Second)
	fmt.Println("left:", rdb.PTTL(ctx, "lock").Val())
	rdb.PExpire(ctx, "lock", 1500*time.Millisecond)
	srv.Advance(time.Second)
	fmt.Println("b acquires:", acquire("b"))
	srv.Advance(500 * time.Millisecond)
	fmt.Println("b acquires:", acquire("b"))
	// Output:
	// a acquires: true
	// left: 500ms
	// b acquires: false
	// b acquires: true
}

// Rule 25. Two requests are allowed in each window of 100 ms.
func Example_rateLimit() {
	srv, rdb, stop := start()
	defer stop()

	for range 5 {
		count := rdb.Incr(ctx, "hits").Val()
		if count == 1 {
			rdb.PExpire(ctx, "hits", 100*time.Millisecond)
		}
		if count > 2 {
			fmt.Println("retry in", rdb.PTTL(ctx, "hits").Val())
		} else {
			fmt.Println("allowed")
		}
		srv.Advance(30 * time.Millisecond)
	}
	// Output:
	// allowed
	// allowed
	// retry in 40ms
	// retry in 10ms
	// allowed
}

// Rule 26. A session only grows, a flag only shrinks, and a field lives for as long as it is read.
func Example_sessions() {
	srv, rdb, stop := start()
	defer stop()

	rdb.Set(ctx, "login", "ok", time.Hour)
	rdb.ExpireGT(ctx, "login", time.Minute)
	rdb.Set(ctx, "flag", "on", time.Hour)
	rdb.ExpireLT(ctx, "flag", 10*time.Minute)

	rdb.HSet(ctx, "session", "cart", "3 items", "token", "abc")
	rdb.HExpire(ctx, "session", time.Minute, "cart", "token")
	srv.Advance(50 * time.Second)
	rdb.Do(ctx, "HGETEX", "session", "EX", 60, "FIELDS", 1, "token")
	srv.Advance(10 * time.Second)
	fmt.Print(srv.Dump())
	// Output:
	// "flag" string (expires in 9m0s)
	//   "on"
	// "login" string (expires in 59m0s)
	//   "ok"
	// "session" hash
	//   "token" "abc" (expires in 50s)
}

// A client hears of expiry through keyspace notifications, as from Redis.
func Example_expiryListener() {
	srv, rdb, stop := start()
	defer stop()
	rdb.ConfigSet(ctx, "notify-keyspace-events", "Ex")
	listener := rdb.Subscribe(ctx, "__keyevent@0__:expired")
	defer listener.Close()
	if _, err := listener.Receive(ctx); err != nil { // the confirmation
		panic(err)
	}

	rdb.Set(ctx, "later", "", time.Hour)
	rdb.Set(ctx, "sooner", "", time.Minute)
	srv.Advance(24 * time.Hour)
	for range 2 {
		message, _ := listener.ReceiveMessage(ctx)
		fmt.Println(message.Payload)
	}
	// Output:
	// sooner
	// later
}

func ExampleServer_Expirations() {
	srv, rdb, stop := start()
	defer stop()
	expirations := srv.Expirations()

	rdb.Set(ctx, "code", "1234", time.Minute)
	srv.Advance(time.Minute + 3*time.Second)
	expired, _ := expirations.Drain()
	fmt.Println(expired[0].Key, srv.Why("code"))
	// Output: code expired 3s ago; its TTL was set by SET from client 1
}

// A reply that is lost makes go-redis send the command again, which INCR does not forgive.
func ExampleServer_AddFault() {
	srv, rdb, stop := start()
	defer stop()

	srv.AddFault(sellbytest.Fault{Command: "incr", Key: "orders:*", Times: 1, Drop: sellbytest.DropAfter})
	fmt.Println(rdb.Incr(ctx, "orders:7").Result())

	srv.AddFault(sellbytest.Fault{Command: "get", Error: "OOM out of memory"})
	fmt.Println(rdb.Get(ctx, "orders:7").Err())
	// Output:
	// 2 <nil>
	// OOM out of memory
}
