package server_test

import (
	"flag"
	"io"
	"runtime"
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

func TestNumbersPastALimitCostNothing(t *testing.T) {
	c := start(t, server.Config{}).connect()
	c.ask("SETRANGE s 11584 x")
	c.ask("HSET h f v")
	c.ask("SADD t m")
	c.ask("ZADD z 1 m")
	c.ask("XADD x * f v")
	for line, want := range map[string]string{
		"SETRANGE k 536870912 x":                   "exceeds maximum allowed size",
		"SETBIT k 4294967296 1":                    "out of range",
		"BITFIELD k SET u8 4294967296 1":           "out of range",
		"LCS s s":                                  "Insufficient memory",
		"HRANDFIELD h -16777217":                   "out of range",
		"SRANDMEMBER t -16777217":                  "out of range",
		"ZRANDMEMBER z -16777217":                  "out of range",
		"XCFGSET x IDMP-DURATION 86401":            "must be between",
		"XCFGSET x IDMP-MAXSIZE 10001":             "must be between",
		"SELECT 16":                                "out of range",
		"PEXPIRE s 9223372036854775807":            "invalid expire time",
		"HPEXPIREAT h 70368744177664 FIELDS 1 f":   "invalid expire time",
		"SELLBY SETTIME 70368744177664":            "year 4199",
		"SELLBY ADVANCE 9223372036855":             "292 years",
		"HGETEX h FIELDS 2147483647 f":             "wrong number of arguments",
		"MSETEX 2147483647 k v":                    "ERR",
		"ZUNION 2147483647 z":                      "syntax error",
		"EVAL 'return 1' 2147483647":               "can't be greater",
		"SCAN 0 COUNT 9223372036854775807 MATCH s": "0 s",
	} {
		before := allocated()
		assert.Contains(t, c.ask(line), want, line)
		assert.Less(t, allocated()-before, 4<<20, line)
	}
	assert.Equal(t, "5", c.ask("DBSIZE"))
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

func TestTheLastRepliesWaitForAMinute(t *testing.T) {
	for wait, want := range map[time.Duration]int{time.Minute - 1: 2, time.Minute + 1: 0} {
		synctest.Test(t, func(t *testing.T) {
			s, err := server.New(engine.New(engine.Config{}), server.Config{})
			require.NoError(t, err)
			defer s.Close()
			conn, err := s.Dial(t.Context(), "", "")
			require.NoError(t, err)
			c := client{conn, t, resp.NewReader(conn)}
			c.send(encode("ECHO", megabyte) + "QUIT\r\n")
			time.Sleep(wait)
			assert.Equal(t, want, c.repliesUntilClosed())
		})
	}
}

// startLarge also checks that the server gives the memory back, though the client stays.
func startLarge(t *testing.T) (*loopback, *client) {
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

// flood sends the same bytes many times, and returns how many megabytes went before the first error.
func (c *client) flood(bytes string, times int) (megabytes int) {
	for i := range times {
		if _, err := io.WriteString(c, bytes); err != nil {
			times = i
			break
		}
	}
	return times * len(bytes) >> 20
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
	s.connect().send(strings.Repeat("GET k\r\n", 100_000))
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
	c.ask("CLIENT TRACKING ON")
	for batch := range 101 {
		words := []string{"EXISTS"}
		for i := range 10_000 {
			words = append(words, strconv.Itoa(batch*10_000+i))
		}
		c.send(encode(words...))
		c.read()
	}
	assert.Contains(t, c.ask("INFO stats"), "tracking_total_keys:1000000\r\n")
	c.ask("CLIENT TRACKING OFF")
}

func allocated() int {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.TotalAlloc)
}
