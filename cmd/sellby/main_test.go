package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server"
)

// TestMain makes the test binary act as sellby when a test, or the sweep lab, starts it again.
func TestMain(m *testing.M) {
	const marker = "SELLBY_TEST_AS_MAIN"
	if os.Getenv(marker) != "" {
		main()
		return
	}
	_ = os.Setenv(marker, "1")
	_ = os.Setenv("GORACE", "atexit_sleep_ms=0")
	_ = os.Unsetenv("REDISCLI_AUTH")
	redis.SetLogger(silentLogger{})
	m.Run()
}

// execute runs a command line in this process, and returns all that it printed.
func execute(ctx context.Context, args ...string) (stdout, stderr string, err error) {
	var out, errOut bytes.Buffer
	root := newRootCommand()
	root.SetArgs(args)
	root.SetOut(&out)
	root.SetErr(&errOut)
	err = root.ExecuteContext(ctx)
	return out.String(), errOut.String(), err
}

func succeed(t *testing.T, args ...string) string {
	t.Helper()
	stdout, stderr, err := execute(t.Context(), args...)
	require.NoError(t, err)
	assert.Empty(t, stderr)
	return stdout
}

// A process is sellby run as a program, with its two outputs joined.
type process struct {
	*exec.Cmd
	output *bufio.Reader
}

func spawn(t *testing.T, args ...string) process {
	t.Helper()
	return spawnAs(t, "sellby", "", args...)
}

// spawnAs runs sellby under a name, with some standard input.
func spawnAs(t *testing.T, name, input string, args ...string) process {
	t.Helper()
	self, err := os.Executable()
	require.NoError(t, err)
	cmd := exec.CommandContext(t.Context(), self, args...)
	cmd.Args[0], cmd.Stdin = name, strings.NewReader(input)
	output, err := cmd.StdoutPipe()
	require.NoError(t, err)
	cmd.Stderr = cmd.Stdout
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	return process{cmd, bufio.NewReader(output)}
}

func (p process) line(t *testing.T) string {
	t.Helper()
	line, err := p.output.ReadString('\n')
	require.NoError(t, err)
	return line
}

// finish waits for the process to end.
func (p process) finish() (output string, exitCode int) {
	rest, _ := io.ReadAll(p.output)
	_ = p.Wait()
	return string(rest), p.ProcessState.ExitCode()
}

// A peer is a server in this process for a command to talk to, and a client of it.
type peer struct {
	*redis.Client
	addr string
}

func listenOnLoopback(t *testing.T) net.Listener {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = l.Close() })
	return l
}

func startPeer(t *testing.T, keyspace engine.Config, config server.Config) peer {
	t.Helper()
	e := engine.New(keyspace)
	t.Cleanup(e.Close)
	srv, err := server.New(e, config)
	require.NoError(t, err)
	t.Cleanup(srv.Close)
	l := listenOnLoopback(t)
	go func() { _ = srv.Serve(l) }()
	return peer{connect(t, &redis.Options{Dialer: srv.Dial, Password: config.Password}), l.Addr().String()}
}

func connect(t *testing.T, o *redis.Options) *redis.Client {
	o.MaxRetries = -1
	client := redis.NewClient(o)
	t.Cleanup(func() { _ = client.Close() })
	return client
}

// do sends commands whose words hold no spaces.
func (p peer) do(t *testing.T, commands ...string) {
	t.Helper()
	for _, command := range commands {
		var words []any
		for word := range strings.FieldsSeq(command) {
			words = append(words, word)
		}
		require.NoError(t, p.Do(t.Context(), words...).Err(), command)
	}
}

func decode[T any](t *testing.T, text string) (decoded T) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(text), &decoded), text)
	return decoded
}

func TestVersion(t *testing.T) {
	output, code := spawn(t, "--version").finish()
	assert.Regexp(t, `^sellby version (\(devel\)|v\d\S+)\n$`, output)
	assert.Zero(t, code)
}

func TestBadCommandLines(t *testing.T) {
	for line, message := range map[string]string{
		"server":                                 "Did you mean this?\n\tserve",
		"serve --port 70000":                     "--port: argument must be between 0 and 65535",
		"serve --port 0 --sweep eager":           "sampled",
		"serve --port 0 --ttl-rounding down":     "nearest",
		"serve --port 0 --redis-version 5":       "6.2",
		"serve --port 0 --protected-mode sure":   "must be 'yes' or 'no'",
		"serve --port 0 --bind 127.0.0.1:1":      "give the port with --port",
		"serve --port 0 --bind=":                 "names no address",
		"serve --tls-port 0":                     "TLS needs all of",
		"serve --port 0 --tls-ca-cert-file f":    "TLS needs all of",
		"serve --port 0 --tls-auth-clients yes":  "TLS needs all of",
		"serve --port 0 --unixsocketperm 770":    "needs --unixsocket",
		"serve --port 0 --requirepass a hunter2": "takes one value",
		"ttl":                                    "at least one key",
		"ttl --unit h k":                         "wants s or ms",
		"ttl --watch 0s k":                       "want 1ms or more",
		"ttl redis://:hunter2@127.0.0.1:0 k":     "with --url",
		"ttl -url=redis://:hunter2@host k":       "bad server address",
		"ttl -server=redis://:hunter2@host k":    "unknown shorthand flag",
		"ttl --watch 1 k":                        "needs a unit, as in 1s or 1ms",
		"sweep --timeout 30":                     "needs a unit",
		"ttl --url a:1 --url b:1 k":              "--url is given twice",
		"ttl -a hunter2 -a hunter2 k":            "--pass is given twice",
		"sweep --html a --html b":                "--html is given twice",
		"ttl --url a:1 -p 2 k":                   "either --url, or -h and -p",
		"ttl --cert main.go k":                   "--cert and --key",
		"ttl --cacert main.go k":                 "no PEM certificate",
		"ttl valkey://:hunter2@127.0.0.1:0 k":    "with --url",
		"ttl --url http://:hunter2@host k":       "bad server address",
		"sweep redis://:hunter2@host":            "with --url",
		"sweep --url redis://:hunter2":           "bad server address",
		"sweep --scenario haystack":              "mass, needle, fields, churn",
		"sweep --sweep eager":                    "sampled",
		"sweep --keys 5":                         "from 100 to",
		"sweep --keys 101m":                      "from 100 to",
		"sweep --keys many":                      "whole number",
		"sweep --keys 1,5k":                      "whole number",
		"sweep --keys 100.000":                   "whole number",
		"sweep --keys 1.2345k":                   "whole number",
		"sweep --rounds 0":                       "1 or more",
		"sweep --jitter 5":                       "needs a unit",
		"sweep --jitter 2h":                      "at most 30m",
		"sweep --value-size 2mb":                 "to 1mb",
		"sweep --scenario mass --ttl 1s":         "only the scenario churn",
		"sweep --from main.go":                   "sellby audit --json",
		"sweep --server a=":                      "NAME=COMMAND",
		"audit":                                  "name a server",
		"audit redis://:hunter2@host":            "with --url",
		"audit main.go":                          "main.go",
		"audit main.go --rate 5":                 "not a file",
		"audit main.go --fail-on leak":           "no-expiry",
		"sweep --html .":                         "is a directory",
		"sweep --charts main.go":                 "main.go",
	} {
		t.Run(line, func(t *testing.T) {
			stdout, stderr, err := execute(t.Context(), strings.Fields(line)...)
			require.Error(t, err)
			assert.Empty(t, stdout)
			assert.Contains(t, stderr, message)
			assert.NotContains(t, stderr, "hunter2")
		})
	}
}

func TestFlagsTakeWhatPeopleType(t *testing.T) {
	for _, text := range []string{"1500000", "1,500,000", "1_500_000", "1500k", "1.5M", "1.5e6"} {
		var c count
		require.NoError(t, c.Set(text))
		assert.EqualValues(t, 1_500_000, c, text)
	}
	for _, text := range []string{"90000", "90s", "1m30s", "1.5M"} {
		var d duration
		require.NoError(t, d.Set(text))
		assert.Equal(t, "1m30s", d.String(), text)
	}
}

func TestALoneDashHGivesHelp(t *testing.T) {
	for _, command := range []string{"ttl", "audit", "sweep", "serve"} {
		assert.Contains(t, succeed(t, command, "-h"), "Usage:")
	}
}
