package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/redcon"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/inspect"
	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server"
)

func frozenPeer(t *testing.T, commands ...string) peer {
	t.Helper()
	srv := startPeer(t, engine.Config{Frozen: true}, server.Config{})
	srv.do(t, commands...)
	return srv
}

// A mock gives replies that a sellby server never would.
type mock struct {
	*net.TCPAddr
	commands chan string // all but those that open a connection
}

// startMock knows only the commands that it has replies for, in upper case.
func startMock(t *testing.T, replies map[string]string) mock {
	t.Helper()
	return serveMock(listenOnLoopback(t), replies)
}

func serveMock(l net.Listener, replies map[string]string) mock {
	m := mock{l.Addr().(*net.TCPAddr), make(chan string, 100)}
	go func() {
		_ = redcon.Serve(l, func(conn redcon.Conn, c redcon.Command) {
			command := strings.ToUpper(string(bytes.Join(c.Args, []byte(" "))))
			if !strings.HasPrefix(command, "HELLO") {
				m.commands <- command
			}
			conn.WriteRaw([]byte(cmp.Or(replies[command], "-ERR unknown command") + "\r\n"))
		}, nil, nil)
	}()
	return m
}

func samples(t *testing.T, url string, args ...string) (all []inspect.Sample, err error) {
	t.Helper()
	stdout, _, err := execute(t.Context(), append([]string{"ttl", "--json", "--url", url}, args...)...)
	for line := range strings.Lines(stdout) {
		all = append(all, decode[inspect.Sample](t, line))
	}
	return all, err
}

// answers returns the gist of each sample.
func answers(t *testing.T, url string, args ...string) (gists []string) {
	t.Helper()
	all, err := samples(t, url, args...)
	require.NoError(t, err)
	for _, s := range all {
		gists = append(gists, strings.TrimSpace(fmt.Sprintf("%s %d %s %s %s", s.Command, *s.Raw, s.Unit, s.State, s.Cause)))
	}
	return gists
}

// Rule 27.
func TestTTLStates(t *testing.T) {
	srv := frozenPeer(t, "SET a v PX 1500", "SET b v", "HSET c f v", "HSETEX d PX 2500 FIELDS 1 f v")
	assert.Equal(t, []string{"TTL 2 s expiring", "TTL -1 s no_expiry", "TTL -2 s missing unknown"},
		answers(t, srv.addr, "a", "b", "z"))
	assert.Equal(t, []string{"PTTL 1500 ms expiring"}, answers(t, srv.addr, "--unit", "MS", "a"))
	assert.Equal(t, []string{"HTTL -1 s no_expiry", "HTTL 3 s expiring", "HTTL -2 s missing unknown"},
		answers(t, srv.addr, "--field", "f", "c", "d", "z"))
	assert.Equal(t, []string{"HPTTL 2500 ms expiring"}, answers(t, srv.addr, "--field", "f", "--unit", "ms", "d"))
	assert.Equal(t, []string{"HTTL -2 s missing unknown"}, answers(t, srv.addr, "--field", "", "d"))
}

// Rule 27.
func TestTTLAsksOnceAndJudgesTheRawReply(t *testing.T) {
	m := startMock(t, map[string]string{"TTL ZERO": ":0", "TTL ODD": ":-3"})
	assert.Equal(t, []string{"TTL 0 s expiring"}, answers(t, m.String(), "zero"))
	require.Len(t, m.commands, 1)
	assert.Equal(t, "TTL ZERO", <-m.commands)

	all, err := samples(t, m.String(), "odd")
	assert.ErrorContains(t, err, "-3, which is no TTL")
	assert.Empty(t, all[0].State)
}

// Rule 28.
func TestTTLSampleRecordsItsCircumstances(t *testing.T) {
	srv := frozenPeer(t, "SET a v", "MOVE a 3", "SELLBY FAULT DELAY 5ms COMMAND ttl KEY b")
	began := time.Now()
	all, err := samples(t, "redis://"+srv.addr+"/3", "a", "b")
	require.NoError(t, err)
	noExpiry := int64(-1)
	assert.Equal(t, inspect.Sample{
		Time: all[0].Time, Target: "redis://" + srv.addr, DB: 3, Key: "a", Command: "TTL",
		Raw: &noExpiry, Unit: "s", State: inspect.NoExpiry,
	}, all[0])
	assert.WithinRange(t, all[0].Time, began, all[1].Time.Add(-5*time.Millisecond))
}

// Rule 29.
func TestTTLFailureIsNeverMissing(t *testing.T) {
	locked := startPeer(t, engine.Config{}, server.Config{Password: "secret"})
	old := startPeer(t, engine.Config{}, server.Config{RedisVersion: "7.2"})
	for cause, args := range map[string][]string{
		"NOAUTH":    {locked.addr},
		"WRONGPASS": {"redis://:guess@" + locked.addr},
		"timeout":   {frozenPeer(t, "SELLBY FAULT DELAY 1h COMMAND ttl").addr + "?read_timeout=50ms"},
		"EOF":       {frozenPeer(t, "SELLBY FAULT DROP COMMAND ttl TIMES 1").addr},
		"dial unix": {"unix://" + filepath.ToSlash(filepath.Join("/", t.TempDir(), "s"))},
		"WRONGTYPE": {frozenPeer(t, "SET k v").addr, "--field", "f"},
		"Redis 7.4": {old.addr, "--field", "f"},
	} {
		t.Run(cause, func(t *testing.T) {
			all, err := samples(t, args[0], append(args[1:], "k")...)
			assert.ErrorContains(t, err, cause)
			require.Len(t, all, 1)
			assert.Contains(t, all[0].Error, cause)
			assert.Empty(t, all[0].State)
			assert.Nil(t, all[0].Raw)
		})
	}
}

// Rule 29.
func TestTTLGoesOnAfterAFailureAndExitsNonZero(t *testing.T) {
	srv := frozenPeer(t, "SELLBY FAULT DROP KEY a", "SET b v")
	output, code := spawn(t, "ttl", "--url", srv.addr, "a", "b").finish()
	assert.Regexp(t, `(?s) a .* failed .* b .* no_expiry.*1 of 2 queries failed`, output)
	assert.Equal(t, 1, code)
}

// Rule 30.
func TestTTLCause(t *testing.T) {
	srv := frozenPeer(t, "SET expired v EX 1", "SET deleted v", "DEL deleted", "SET cleared v EX 9", "SET cleared v",
		"SET back v", "DEL back", "SET back v", "HSET h f v g v", "HDEL h f", "SELLBY ADVANCE 4s")
	assert.Equal(t, []string{"TTL -2 s missing unknown"}, answers(t, srv.addr, "expired"))
	assert.Equal(t, []string{
		"TTL -2 s missing expired_by_sweep", "TTL -2 s missing deleted", "TTL -1 s no_expiry ttl_cleared_by_overwrite",
		"TTL -1 s no_expiry unknown", "TTL -2 s missing unknown",
	}, answers(t, srv.addr, "--why", "expired", "deleted", "cleared", "back", "never"))
	assert.Equal(t, []string{"HTTL -2 s missing deleted"}, answers(t, srv.addr, "--why", "--field", "f", "h"))
	assert.Contains(t, succeed(t, "ttl", "--url", srv.addr, "--why", "expired"), "expired 3s ago")
	assert.Equal(t, []string{"TTL -2 s missing deleted"}, answers(t, srv.addr+"?protocol=2", "--why", "deleted"))

	withoutHistory := startMock(t, map[string]string{"TTL K": ":-2"})
	assert.Equal(t, []string{"TTL -2 s missing unknown"}, answers(t, withoutHistory.String(), "--why", "k"))
}

// Rule 31.
func TestTTLKeepsSecrets(t *testing.T) {
	srv := startPeer(t, engine.Config{}, server.Config{Password: "hunter2", Users: map[string]string{"alice": "hunter3"}})
	srv.do(t, "HSET user:carol token private")
	nosy := startMock(t, map[string]string{
		"AUTH ALICE HUNTER2": "+OK",
		"TTL USER:CAROL":     "-NOPERM User alice has no permissions to access the 'user:carol' key",
	})
	t.Setenv("REDISCLI_AUTH", "hunter2")
	for _, format := range []string{"--json=false", "--json"} {
		for _, c := range [][]string{
			{"no_expiry", srv.addr},
			{"field#1", "redis://alice:hunter3@" + srv.addr, "--field", "token", "--why"},
			{"WRONGPASS", "redis://alice:hunter4@" + srv.addr},
			{"NOPERM", "redis://alice@" + nosy.String()},
		} {
			stdout, stderr, _ := execute(t.Context(), append([]string{"ttl", "user:carol", "--redact", format, "--url"}, c[1:]...)...)
			assert.Contains(t, stdout, c[0])
			assert.Contains(t, stdout, "key#1")
			assert.NotRegexp(t, "hunter|alice|carol|token|private", stdout+stderr)
		}
	}
}

func TestTTLOutputHoldsNoControlCharacters(t *testing.T) {
	srv, keys := frozenPeer(t), []string{"a\x1b[2J\r\n\t", "\x7f\u009b\u202e\U000e0001", "two words", "", "é"}
	for _, format := range []string{"--json=false", "--json"} {
		stdout := succeed(t, append([]string{"ttl", "--url", srv.addr, format, "--field", "\a"}, keys...)...)
		assert.NotRegexp(t, `[^ -~é\n]`, stdout)
	}
	all, err := samples(t, srv.addr, keys...)
	require.NoError(t, err)
	for i, key := range keys {
		assert.Equal(t, key, all[i].Key)
	}
	assert.Contains(t, succeed(t, "ttl", "--url", srv.addr, "--json", "\xff"), `"key_base64":"/w=="`)
}

func TestTTLTableLinesUp(t *testing.T) {
	srv := frozenPeer(t, "SET a v EX 90", "SET a-longer-name v")
	stdout := succeed(t, "ttl", "--url", srv.addr, "a", "a-longer-name", "x y")
	var rows []string
	for line := range strings.Lines(stdout) {
		rows = append(rows, line[strings.Index(stdout, "DB"):])
	}
	assert.Equal(t, []string{
		"DB  KEY            COMMAND  RAW          UNIT  STATE      DETAIL\n",
		"0   a              TTL      90           s     expiring   1m30s left\n",
		"0   a-longer-name  TTL      -1           s     no_expiry\n",
		"0   \"x y\"          TTL      -2           s     missing    cause unknown\n",
	}, rows)
}

// The nodes refuse every question about the cluster, as they do for a user who may only read.
func TestTTLFollowsAClustersRedirections(t *testing.T) {
	owner := startMock(t, map[string]string{"TTL MOVED": ":7", "TTL MOVING": ":8", "ASKING": "+OK"})
	other := startMock(t, map[string]string{
		"TTL MOVED": fmt.Sprint("-MOVED 1 ", owner), "TTL MOVING": fmt.Sprint("-ASK 2 :", owner.Port), "TTL HERE": ":9",
	})
	assert.Equal(t, []string{"TTL 7 s expiring", "TTL 8 s expiring", "TTL 9 s expiring"}, answers(t, other.String(), "moved", "moving", "here"))
	assert.Equal(t, []string{"TTL MOVED", "ASKING", "TTL MOVING"}, []string{<-owner.commands, <-owner.commands, <-owner.commands})
}

// Rule 29.
func TestTTLDoesNotAskAgainAfterATimeout(t *testing.T) {
	owner := frozenPeer(t, "SELLBY FAULT DELAY 1h COMMAND ttl TIMES 1")
	other := startMock(t, map[string]string{"TTL K": "-MOVED 1 " + owner.addr})
	_, err := samples(t, other.String()+"?read_timeout=200ms", "k")
	assert.ErrorContains(t, err, "timeout")
}

func keysOf(all []inspect.Sample) (keys []string) {
	for _, s := range all {
		keys = append(keys, s.Key)
	}
	return keys
}

func TestTTLMatchesPatterns(t *testing.T) {
	for _, config := range []server.Config{{}, {Cluster: true}} {
		srv := startPeer(t, engine.Config{}, config)
		srv.do(t, "SET other v")
		require.NoError(t, srv.Eval(t.Context(), "for i = 1, 2500 do redis.call('SET', 'cart:{a}' .. i, i) end return 1", nil).Err())
		all, err := samples(t, srv.addr, "--match", "cart:*")
		require.NoError(t, err)
		assert.Len(t, slices.Compact(keysOf(all)), 2500)

		_, stderr, err := execute(t.Context(), "ttl", "--url", srv.addr, "cart:*")
		assert.NoError(t, err)
		assert.Contains(t, stderr, "--match")
	}
}

func TestTTLFindsTheMastersByRedirectionOrNotAtAll(t *testing.T) {
	srv := startPeer(t, engine.Config{}, server.Config{Cluster: true})
	srv.do(t, "SET k v", "SELLBY FAULT ERROR NOPERM COMMAND cluster")
	found, err := samples(t, srv.addr, "--match", "*")
	require.NoError(t, err)
	assert.Len(t, found, 1)

	srv.do(t, "SELLBY FAULT ERROR NOPERM COMMAND type")
	_, err = samples(t, srv.addr, "--match", "*")
	assert.ErrorContains(t, err, "needs CLUSTER SLOTS")
}

func TestTTLReadsKeysFromStandardInput(t *testing.T) {
	srv := frozenPeer(t)
	keysAsked := func(input string, args ...string) (keys []string, err error) {
		var out strings.Builder
		root := newRootCommand()
		root.SetArgs(append([]string{"ttl", "--json", "--url", srv.addr}, args...))
		root.SetIn(strings.NewReader(input))
		root.SetOut(&out)
		root.SetErr(io.Discard)
		err = root.ExecuteContext(t.Context())
		for line := range strings.Lines(out.String()) {
			keys = append(keys, decode[inspect.Sample](t, line).Key)
		}
		return keys, err
	}
	keys, err := keysAsked("\ufeffb\r\n\r\ntwo words\nc", "a", "-", "z")
	require.NoError(t, err)
	assert.Equal(t, []string{"a", "b", "two words", "c", "z"}, keys)
	keys, _ = keysAsked("b", "--", "-")
	assert.Equal(t, []string{"-"}, keys)
	_, err = keysAsked("\xff\xfeb\x00", "-")
	assert.ErrorContains(t, err, "UTF-16")
}

func TestTTLTellsPeopleWhenAFieldGoesWithItsKey(t *testing.T) {
	srv := frozenPeer(t, "HSET h lasting v", "HSETEX h EX 3600 FIELDS 1 late v", "HSETEX h EX 5 FIELDS 1 early v", "EXPIRE h 30")
	assert.Regexp(t, `lasting .* the whole key expires in 30s\n.* late .* 1h0m0s left, but the whole key expires in 30s\n.* early .* 5s left\n`,
		succeed(t, "ttl", "--url", srv.addr, "--field", "lasting", "--field", "late", "--field", "early", "h"))
}

func TestTTLPrintsDays(t *testing.T) {
	srv := frozenPeer(t, "SET month v EX 2592000", "SET ever v EX 9000000000000000")
	assert.Regexp(t, `30d left\n.* 104166666666d16h0m0s left\n`, succeed(t, "ttl", "--url", srv.addr, "month", "ever"))
}

func TestTTLTakesTheFlagsOfRedisCLI(t *testing.T) {
	srv := startPeer(t, engine.Config{}, server.Config{Password: "p", Users: map[string]string{"app": "q"}})
	srv.do(t, "SET k v", "MOVE k 2")
	_, port, _ := net.SplitHostPort(srv.addr)
	for _, flags := range []string{
		"-h 127.0.0.1 -p " + port + " -a p", "-p " + port + " --user app -a q", "-u valkey://app@" + srv.addr + " -a q", "-a p -h " + srv.addr,
	} {
		assert.Contains(t, succeed(t, strings.Fields("ttl -n 2 k "+flags)...), "no_expiry", flags)
	}
}

func TestTLSToAPlainPortSaysSo(t *testing.T) {
	_, err := samples(t, frozenPeer(t).addr+"?dial_timeout=200ms", "--tls", "k")
	assert.ErrorContains(t, err, "does not answer in TLS")
}
