// Package bubble holds the tests of the fixture under testing/synctest with go-redis. They are
// not in a test file, so that each module can run them with the go-redis that it requires.
package bubble

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/server/sellbytest"
)

const childMark = "SELLBY_TEST_BUBBLE"

// Run runs each test as the first of a process, since what goes wrong depends on what ran before.
func Run(t *testing.T) {
	for name, test := range map[string]func(*testing.T){
		"recipe": recipe, "contention": contention, "outage": outage, "addr": addr, "outer": outer,
	} {
		t.Run(name, func(t *testing.T) {
			if os.Getenv(childMark) != "" {
				test(t)
				return
			}
			child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$", "-test.timeout=1m", "-test.v")
			child.Env = append(os.Environ(), childMark+"=1", "GORACE=atexit_sleep_ms=0")
			output, err := child.CombinedOutput()
			if sentence, fails := failures[name]; fails {
				assert.Contains(t, string(output), sentence)
				assert.Contains(t, string(output), "--- FAIL: "+t.Name())
				assert.NotRegexp(t, "panic:|fatal error:", string(output))
				return
			}
			require.NoError(t, err, "%s", output)
			assert.Contains(t, string(output), "--- PASS: "+t.Name())
		})
	}
}

// failures are the tests that must fail, with what they must say.
var failures = map[string]string{"addr": "use Dial", "outer": "call Start in the bubble"}

// recipe is that of the docs, before and after a lookup outside any bubble.
func recipe(t *testing.T) {
	for range 2 {
		synctest.Test(t, func(t *testing.T) {
			srv := sellbytest.Start(t)
			rdb := redis.NewClient(&redis.Options{Dialer: srv.Dial})
			defer rdb.Close()
			rdb.Set(t.Context(), "trial", "on", 30*24*time.Hour)
			time.Sleep(30 * 24 * time.Hour)
			srv.AssertExpired(t, "trial")
		})
		_, err := net.DefaultResolver.LookupHost(t.Context(), "localhost")
		require.NoError(t, err)
	}
}

// contend makes go-redis wait for a connection, for which it takes a pooled timer.
func contend(t *testing.T) {
	srv, err := sellbytest.New()
	require.NoError(t, err)
	defer srv.Close()
	srv.AddFault(sellbytest.Fault{Command: "incr", Delay: time.Millisecond})
	rdb := redis.NewClient(&redis.Options{Dialer: srv.Dial, PoolSize: 1})
	defer rdb.Close()
	var clients sync.WaitGroup
	for range 8 {
		clients.Go(func() { rdb.Incr(t.Context(), "n") })
	}
	clients.Wait()
	srv.AssertValue(t, "n", "8")
}

func contention(t *testing.T) {
	for range 3 {
		contend(t)
		synctest.Test(t, contend)
		synctest.Test(t, contend)
	}
}

func outage(t *testing.T) {
	for _, clientClosesFirst := range []bool{true, false} {
		synctest.Test(t, func(t *testing.T) {
			var rdb *redis.Client
			t.Cleanup(func() { _ = rdb.Close() })
			srv := sellbytest.Start(t)
			rdb = redis.NewClient(&redis.Options{Dialer: srv.Dial, PoolSize: 4})
			if clientClosesFirst {
				defer rdb.Close()
			}
			srv.Stop()
			for range 30 {
				require.ErrorContains(t, rdb.Ping(t.Context()).Err(), "connection refused")
			}
		})
	}
}

func addr(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { fmt.Println(sellbytest.Start(t).Addr()) })
}

func outer(t *testing.T) {
	srv := sellbytest.Start(t)
	rdb := redis.NewClient(&redis.Options{Dialer: srv.Dial})
	defer rdb.Close()
	require.NoError(t, rdb.Ping(t.Context()).Err())
	synctest.Test(t, func(*testing.T) {
		rdb.Set(context.Background(), "k", "v", time.Second)
		srv.AssertExists(t, "k")
	})
}
