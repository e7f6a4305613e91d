package server_test

import (
	"flag"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server"
	"github.com/sellby-dev/sellby/server/resp"
)

var gigabytes = flag.Bool("gigabytes", false, "also try the limits that take gigabytes of memory to reach")

// In each line, N is a limit, and then the number past it.
func TestNumbersUpToALimitAreAccepted(t *testing.T) {
	for _, limit := range []struct{ line, last, past, refusal string }{
		{"SELECT N", "15", "16", "out of range"},
		{"GETBIT s N", "4294967295", "4294967296", "out of range"},
		{"LCS s N LEN", "wide", "wider", "Insufficient memory"},
		{"XCFGSET x IDMP-DURATION N", "86400", "86401", "must be between"},
		{"XCFGSET x IDMP-MAXSIZE N", "10000", "10001", "must be between"},
		{"PEXPIREAT s N", "9223372036854775807", "9223372036854775808", "out of range"},
		{"EXPIREAT s N", "9223372036854775", "9223372036854776", "invalid expire time"},
		{"HPEXPIREAT h N FIELDS 1 f", "70368744177663", "70368744177664", "invalid expire time"},
		{"SELLBY SETTIME N", "0", "-1", "between 1970"},
		{"SELLBY SETTIME N", "70368744177663", "70368744177664", "year 4199"},
		{"SELLBY ADVANCE N", "106751d", "106752d", "292 years"},
		{"SELLBY ADVANCE N", "9223372036854", "9223372036855", "292 years"},
	} {
		t.Run(limit.line, func(t *testing.T) {
			c := startInMemory(t, server.Config{}).connect()
			for _, line := range []string{
				"SELLBY FREEZE", "SETRANGE s 8190 x", "SETRANGE wide 16382 x", "SETRANGE wider 16383 x", "HSET h f v", "XADD x * f v",
			} {
				require.NotContains(t, c.ask(line), "ERR")
			}
			with := func(n string) string { return strings.Replace(limit.line, " N", " "+n, 1) }
			assert.Regexp(t, "^ERR .*"+limit.refusal, c.ask(with(limit.past)))
			assert.NotContains(t, c.ask(with(limit.last)), "ERR")
		})
	}
}

func TestTheClockIsNotAdvancedPastItsLimit(t *testing.T) {
	c := startInMemory(t, server.Config{}).connect()
	c.ask("SELLBY FREEZE")
	c.ask("SELLBY SETTIME 70368744177662")
	assert.Contains(t, c.ask("SELLBY ADVANCE 2"), "year 4199")
	assert.Equal(t, "OK", c.ask("SELLBY ADVANCE 1"))
	assert.Equal(t, "70368744177 663000", c.ask("TIME"))
}

func TestClientsPastTheLimitAreRefused(t *testing.T) {
	s := startInMemory(t, server.Config{})
	first := s.connect()
	refuseOne := func() {
		c := s.connect()
		assert.Equal(t, "ERR max number of clients reached", c.read())
		assert.Zero(t, c.repliesUntilClosed())
	}
	var last *client
	for range 10_000 - 1 {
		last = s.connect()
	}
	assert.Equal(t, "PONG", last.ask("PING"))
	refuseOne()

	last.Close()
	first.awaitReply("INFO clients", "connected_clients:9999\r\n")
	assert.Equal(t, "PONG", s.connect().ask("PING"))
	refuseOne()

	require.Equal(t, "OK", first.ask("CONFIG SET maxclients 10001"))
	assert.Equal(t, "PONG", s.connect().ask("PING"))
	refuseOne()

	// A lower limit drops nobody.
	require.Equal(t, "OK", first.ask("CONFIG SET maxclients 1"))
	refuseOne()
	assert.Subset(t, strings.Fields(first.ask("INFO")), []string{"connected_clients:10001", "rejected_connections:4"})
}

func TestOnlyASubscriberIsDroppedAt32MB(t *testing.T) {
	large := megabyte[:1<<20-100] // which leaves room for the rest of a push
	for listen, cause := range map[string][]string{
		"SUBSCRIBE news":                      {"PUBLISH", "news", large},
		"HELLO 3\r\nCLIENT TRACKING ON BCAST": {"INCR", large},
		"MONITOR":                             {"EXISTS", large},
	} {
		t.Run(cause[0], func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s, request := startInMemory(t, server.Config{}), encode(cause...)
				idle, other := s.connect(), s.connect()
				idle.send(listen + "\r\n")
				for range strings.Lines(listen) {
					idle.read()
				}
				for range 33 {
					require.Empty(t, s.log.String())
					other.send(request)
					other.read()
					synctest.Wait()
				}
				if cause[0] == "PUBLISH" {
					assert.Contains(t, s.log.String(), "it does not read its output")
					assert.Zero(t, idle.repliesUntilClosed())
					return
				}
				for range 33 {
					require.Contains(t, idle.read(), large)
				}
			})
		})
	}
}

func TestASubscriberGetsAllOfAMassExpiryUnlessItStops(t *testing.T) {
	const keys = 4000 // whose events take 40 MB
	for _, wait := range []func(*client){func(c *client) { c.ask("SELLBY ADVANCE 1s") }, func(*client) { time.Sleep(time.Second) }} {
		synctest.Test(t, func(t *testing.T) {
			s := startInMemory(t, server.Config{})
			slow, stopped, other := s.connect(), s.connect(), s.connect()
			other.ask("CONFIG SET notify-keyspace-events Ex")
			slow.ask("SUBSCRIBE __keyevent@0__:expired")
			stopped.ask("SUBSCRIBE __keyevent@0__:expired")
			for i := range keys {
				require.NoError(t, s.engine.DB(0).Set(megabyte[:10_000]+strconv.Itoa(i), "v", engine.In(time.Second)))
			}
			wait(other)
			for range keys {
				slow.read()
				time.Sleep(10 * time.Millisecond)
			}
			assert.Equal(t, "__keyevent@0__:expired 1", other.ask("PUBSUB NUMSUB __keyevent@0__:expired"))
			assert.Less(t, stopped.repliesUntilClosed(), keys)
		})
	}
}

func TestTheLastRepliesWaitForAMinute(t *testing.T) {
	for _, ending := range []string{"QUIT\r\n", "*x\r\n"} {
		for wait, want := range map[time.Duration]int{time.Minute - 1: 2, time.Minute + 1: 0} {
			synctest.Test(t, func(t *testing.T) {
				c := startInMemory(t, server.Config{}).connect()
				c.send(encode("ECHO", megabyte) + ending)
				time.Sleep(wait)
				assert.Equal(t, want, c.repliesUntilClosed(), "%v after %q", wait, ending)
			})
		}
	}
}

func TestTheCommandLogKeepsTheLatest4MB(t *testing.T) {
	s := start(t, server.Config{LogCommands: true})
	c := s.connect()
	for key := range strings.FieldsSeq("a b c d e f") {
		c.send(encode("SET", key, megabyte))
		c.read()
	}
	var keys string
	for _, command := range s.Commands() {
		keys += command.Words[1]
	}
	assert.Equal(t, "def", keys)
}

// startLarge also checks that the server gives the memory back, though the client stays.
func startLarge(t *testing.T) (*testServer, *client) {
	if !*gigabytes {
		t.Skip("needs -gigabytes")
	}
	s := start(t, server.Config{})
	c := s.connect()
	t.Cleanup(func() {
		assert.Equal(t, "OK", c.ask("FLUSHALL"))
		eventually(t, func(t *assert.CollectT) { assert.Less(t, liveHeap(), 64<<20) })
	})
	return s, c
}

func TestTheLargestValue(t *testing.T) {
	_, c := startLarge(t)
	c.send("*3\r\n$4\r\nMSET\r\n$1\r\nk\r\n$536870912\r\n")
	c.flood(megabyte, 512)
	require.Equal(t, "OK", c.ask(""))
	assert.Contains(t, c.ask("APPEND k x"), "exceeds maximum allowed size")
	assert.Len(t, c.ask("MGET k"), engine.MaxValueSize)
}

func TestTheLimitOfUnreadInput(t *testing.T) {
	s, _ := startLarge(t)
	for _, first := range []string{"BLPOP q 0\r\n", "*2147483647\r\n"} {
		c := s.connect()
		c.send(first)
		assert.InDelta(t, resp.MaxUnread>>20, c.flood("$1048576\r\n"+megabyte+"\r\n", 2000), 64)
		assert.Zero(t, c.repliesUntilClosed())
	}
	s.awaitLog("more than 1 GB of unread input")
}

func TestTheLimitOfUnsentOutput(t *testing.T) {
	s, other := startLarge(t)
	other.send(encode("SET", "k", megabyte))
	other.read()
	idle := s.connect()
	idle.send(strings.Repeat("GET k\r\n", 1023) + "SET done yes\r\n")
	other.awaitReply("GET done", "yes")
	assert.Empty(t, s.log.String())
	idle.send(strings.Repeat("GET k\r\n", 64)) // more than the sockets hold
	s.awaitLog("it does not read its output")
}

func TestTheLimitOfOneReply(t *testing.T) {
	s, other := startLarge(t)
	other.send(encode("HSET", "h", "f", megabyte))
	other.read()
	c := s.connect()
	c.send("HRANDFIELD h -100000 WITHVALUES\r\n")
	assert.Zero(t, c.repliesUntilClosed())
}

func TestTheLimitOfATransaction(t *testing.T) {
	_, c := startLarge(t)
	c.ask("MULTI")
	c.flood(encode("SET", "k", megabyte), 1024)
	for range 1023 {
		require.Equal(t, "QUEUED", c.read())
	}
	assert.Equal(t, "ERR a transaction cannot queue more than 1 GB", c.read())
	assert.Contains(t, c.ask("EXEC"), "EXECABORT")
}

func TestTheLimitOfRandomDraws(t *testing.T) {
	_, c := startLarge(t)
	c.ask("HSET h f v")
	c.send("HRANDFIELD h -16777216\r\n")
	array, err := c.replies.Token()
	require.Equal(t, engine.MaxRandomDraws, array.Len)
	for i := 0; i < array.Len && err == nil; i++ {
		_, err = c.replies.Token()
	}
	require.NoError(t, err)
}

func TestTheLimitOfTrackedKeys(t *testing.T) {
	_, c := startLarge(t)
	c.ask("HELLO 3")
	c.ask("CLIENT TRACKING ON")
	for batch := range 101 {
		words := []string{"EXISTS"}
		for i := range 10_000 {
			words = append(words, strconv.Itoa(batch*10_000+i))
		}
		c.send(encode(words...))
		c.read()
	}
	for range 10_000 {
		require.Contains(t, c.read(), "invalidate")
	}
	assert.Contains(t, c.ask("INFO stats"), "tracking_total_keys:1000000\r\n")
	c.ask("CLIENT TRACKING OFF")
}
