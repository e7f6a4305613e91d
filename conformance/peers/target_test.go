package peers

import (
	"context"
	"net"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/conformance/reference"
	"github.com/sellby-dev/sellby/server/resp"
	"github.com/sellby-dev/sellby/server/sellbytest"
)

// A target is a server on a frozen clock, as a Go library reaches it.
type target struct {
	addr    string
	dial    func(ctx context.Context, network, addr string) (net.Conn, error) // nil for the library's own
	advance func(time.Duration)
}

// everywhere runs a test on Redis, which shows that the test is right, and then on sellby.
func everywhere(t *testing.T, test func(*testing.T, target)) {
	t.Run("Redis", func(t *testing.T) { test(t, frozenRedis(t)) })
	onSellby(t, test)
}

// onSellby runs a test over both kinds of connection.
func onSellby(t *testing.T, test func(*testing.T, target), options ...sellbytest.Option) {
	options = append(options, sellbytest.Frozen())
	t.Run("Dial", func(t *testing.T) {
		srv := sellbytest.Start(t, options...)
		test(t, target{"memory:0", srv.Dial, srv.Advance})
	})
	t.Run("Addr", func(t *testing.T) {
		srv := sellbytest.Start(t, options...)
		test(t, target{srv.Addr(), nil, srv.Advance})
	})
}

// byAddress runs a test on Redis and then on sellby, both on running clocks.
func byAddress(t *testing.T, test func(t *testing.T, addr string)) {
	t.Run("Redis", func(t *testing.T) { test(t, reference.Start(t, reference.Redis(t))) })
	t.Run("sellby", func(t *testing.T) { test(t, sellbytest.Start(t).Addr()) })
}

func frozenRedis(t *testing.T, args ...string) target {
	now := time.Now()
	redis := reference.StartFrozen(t, reference.Redis(t), now, args...)
	return target{redis.Addr, nil, func(d time.Duration) {
		now = now.Add(d)
		require.NoError(t, redis.SetTime(now))
	}}
}

// redisCluster starts a real cluster of one node.
func redisCluster(t *testing.T) target {
	bus, err := net.Listen("tcp", "127.0.0.1:0") // the default, 10,000 above the port, may be out of range
	require.NoError(t, err)
	require.NoError(t, bus.Close())
	_, port, _ := net.SplitHostPort(bus.Addr().String())
	tg := frozenRedis(t, "--cluster-enabled", "yes", "--cluster-port", port, "--cluster-announce-ip", "127.0.0.1")
	c := connect(t, tg.addr)
	require.Equal(t, "OK", c.say("CLUSTER ADDSLOTSRANGE 0 16383").Text)
	eventually(t, func() bool {
		tg.advance(time.Second) // a new node waits before it serves
		return strings.Contains(c.say("CLUSTER INFO").Text, "cluster_state:ok")
	})
	return tg
}

// eventually waits for what another process or a library's goroutine is about to do.
func eventually(t *testing.T, condition func() bool) {
	t.Helper()
	require.Eventually(t, condition, 10*time.Second, 5*time.Millisecond)
}

// A client gives replies as the server sent them.
type client struct {
	t       testing.TB
	conn    net.Conn
	replies *resp.Reader
}

func connect(t testing.TB, addr string) client {
	conn, err := net.Dial("tcp", addr)
	require.NoError(t, err)
	t.Cleanup(func() { conn.Close() })
	return client{t, conn, resp.NewReader(conn)}
}

func (c client) do(words ...string) resp.Reply {
	var w resp.Writer
	w.Bulks(words...)
	require.NoError(c.t, c.conn.SetDeadline(time.Now().Add(10*time.Second)))
	_, err := c.conn.Write(w.Buf)
	require.NoError(c.t, err)
	reply, err := c.replies.Read()
	require.NoError(c.t, err, words)
	return reply
}

func (c client) say(line string) resp.Reply { return c.do(split(line)...) }

var word = regexp.MustCompile(`"[^"]*"|[^ ]+`)

// split returns the words of a line, in which double quotes only group.
func split(line string) []string {
	words := word.FindAllString(line, -1)
	for i := range words {
		words[i] = strings.Trim(words[i], `"`)
	}
	return words
}

// run returns the output of a program, which must succeed.
func run(t *testing.T, input, program string, args ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stdin = strings.NewReader(input)
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", output)
	return string(output)
}
