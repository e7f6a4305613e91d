//go:build unix

package main

import (
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// inFolderWith moves the test, and so the programs that it starts, to a new folder that holds a redis.conf.
func inFolderWith(t *testing.T, conf string) {
	t.Helper()
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("redis.conf", []byte(conf), 0o600))
}

// lineWith skips to the first line of output that has some text.
func (p process) lineWith(t *testing.T, text string) string {
	t.Helper()
	for {
		if line := p.line(t); strings.Contains(line, text) {
			return line
		}
	}
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

func TestServeReadsAFileThenItsInputThenFlags(t *testing.T) {
	inFolderWith(t, "BIND 127.0.0.1 -::1\r\nport 0\r\nrequirepass \"hunter2 too\"\r\nuser app on >hunter2 ~app:* +@all\r\n"+
		"io-threads 4\r\ntls-port 0\r\nfrozen yes\r\nmaxclients 1\r\nhz 1\r\ntimeout 100\r\n")
	p := spawnAs(t, "sellby", "maxclients 20\nhz 2", "serve", "redis.conf", "--hz", "3", "-")
	ready := p.line(t)
	addr := attributes(ready)["addr"]
	_, port, _ := net.SplitHostPort(addr)
	assert.Contains(t, ready, "addr=127.0.0.1:"+port)

	admin := connect(t, &redis.Options{Addr: addr, Password: "hunter2 too"})
	for name, want := range map[string]string{
		"timeout": "100", "maxclients": "20", "hz": "3", "io-threads": "4", "port": port, "bind": "127.0.0.1 -::1",
	} {
		assert.Equal(t, want, admin.ConfigGet(t.Context(), name).Val()[name], name)
	}
	assert.Contains(t, admin.Info(t.Context()).Val(), "sellby_clock_frozen:1")
	app := connect(t, &redis.Options{Addr: addr, Username: "app", Password: "hunter2"})
	assert.NoError(t, app.Set(t.Context(), "app:1", "v", 0).Err())
	assert.ErrorContains(t, app.Set(t.Context(), "other", "v", 0).Err(), "NOPERM")

	admin.Shutdown(t.Context())
	rest, _ := p.finish()
	assert.NotContains(t, ready+rest, "hunter2")
	assert.NoFileExists(t, "dump.rdb")
}

func TestServeNamesTheLineThatItRefuses(t *testing.T) {
	for line, want := range map[string]string{
		"appendonly yes":      "appendonly: sellby has only snapshots",
		"requirpass hunter2":  "unknown setting: did you mean requirepass?",
		"user a on hunter2":   "rule 2 of the user",
		"dir missing":         "stat missing: no such file or directory: make that folder",
		"logfile missing/log": `open missing/log: no such file or directory: give another, or --logfile ""`,
		"bind 127.0.0.1:1":    "bind takes an address without a port",
		"tls-port 1":          "TLS needs all of",
		"redis-version 5":     "unknown Redis version",
		"frozen maybe":        "want yes or no",
		"sentinel-name a":     "this needs --sentinel-port",
	} {
		inFolderWith(t, "port 0\n"+line)
		_, stderr, err := execute(t.Context(), "serve", "redis.conf")
		require.Error(t, err)
		assert.Contains(t, stderr, "redis.conf:2: "+want)
		assert.NotContains(t, stderr, "hunter2")
	}
	_, _, err := execute(t.Context(), "serve", "--port", "0", "redis.conf")
	assert.ErrorContains(t, err, "must come before the flags")
}

func TestSavePointsAloneUseTheWorkingDirectory(t *testing.T) {
	inFolderWith(t, "")
	_, err := serveBriefly(t, "--save", "900", "1", "--save", "")
	require.NoError(t, err)
	assert.NoFileExists(t, "dump.rdb")
	_, err = serveBriefly(t, "--save", "900", "1")
	require.NoError(t, err)
	assert.FileExists(t, "dump.rdb")
}

func TestLogLevelAndAPIDFileThatCannotBeWritten(t *testing.T) {
	log, err := serveBriefly(t, "--loglevel", "warning", "--pidfile", filepath.Join(t.TempDir(), "missing", "pid"))
	require.NoError(t, err)
	assert.Contains(t, log, "there is no pidfile")
	assert.NotContains(t, log, "ready")
}

func TestUnderRedisNameItHasRedisConventions(t *testing.T) {
	for name, product := range products {
		output, _ := spawnAs(t, "/bin/"+name, "", "--version").finish()
		assert.Regexp(t, "^"+product+` server v=8\.8\.0 sha=\S+ malloc=\S+ bits=\d+ build=sellby\S+\n$`, output)
	}

	inFolderWith(t, "port 0")
	for run := range int64(2) {
		p := spawnAs(t, "redis-server", "", "redis.conf")
		line := p.lineWith(t, "Ready")
		assert.Regexp(t, `^\d+:M \d\d \w{3} \d{4} [\d:.]{12} \* Ready to accept connections .* addr=127\.0\.0\.1:`, line)
		addr := attributes(line)["addr"]
		require.NoError(t, p.Process.Signal(syscall.SIGHUP))
		assert.Equal(t, run+1, connect(t, &redis.Options{Addr: addr}).Incr(t.Context(), "runs").Val())

		_, port, _ := net.SplitHostPort(addr)
		output, code := spawnAs(t, "redis-server", "", "--port", port).finish()
		assert.Regexp(t, `^.* # .*address already in use.*fatal error\n$`, output)
		assert.Equal(t, 1, code)

		require.NoError(t, p.Process.Signal(syscall.SIGTERM))
		_, code = p.finish()
		assert.Zero(t, code)
	}
}

func TestADaemonIsReadyWhenItsParentEnds(t *testing.T) {
	inFolderWith(t, "daemonize yes\nport 0\ndir data\nunixsocket s\nlogfile log\npidfile pid")
	require.NoError(t, os.Mkdir("data", 0o700))
	output, code := spawnAs(t, "redis-server", "requirepass secret", "redis.conf", "-").finish()
	require.Zero(t, code, output)
	pid, err := strconv.Atoi(strings.TrimSpace(contentOf(t, "data/pid")))
	require.NoError(t, err)
	daemon, err := os.FindProcess(pid)
	require.NoError(t, err)
	t.Cleanup(func() { _ = daemon.Kill() })
	assert.Contains(t, contentOf(t, "data/log"), "* Ready to accept connections")
	assert.ErrorContains(t, connect(t, &redis.Options{Network: "unix", Addr: "data/s"}).Ping(t.Context()).Err(), "NOAUTH")

	output, code = spawnAs(t, "redis-server", "", "redis.conf").finish()
	assert.Contains(t, output, "redis.conf:4: data/s already exists")
	assert.Equal(t, 1, code)
	assert.FileExists(t, "data/pid")

	require.NoError(t, daemon.Signal(syscall.SIGTERM))
	require.Eventually(t, func() bool {
		_, err := os.Stat("data/pid")
		return os.IsNotExist(err)
	}, 10*time.Second, 5*time.Millisecond)
	assert.FileExists(t, "data/dump.rdb")
}

func TestSystemdHearsOfTheStart(t *testing.T) {
	inFolderWith(t, "")
	systemd, err := net.ListenPacket("unixgram", "notify")
	require.NoError(t, err)
	defer systemd.Close()
	t.Setenv("NOTIFY_SOCKET", "notify")
	_, err = serveBriefly(t, "--supervised", "auto", "--daemonize", "yes")
	require.NoError(t, err)
	require.NoError(t, systemd.SetDeadline(time.Now().Add(10*time.Second)))
	message := make([]byte, 100)
	n, _, err := systemd.ReadFrom(message)
	require.NoError(t, err)
	assert.Equal(t, "READY=1\n", string(message[:n]))
}

func TestASentinelMovesTheMaster(t *testing.T) {
	_, ready := startServe(t, "--sentinel-port", "0", "--sentinel-name", "main")
	sentinel := redis.NewSentinelClient(&redis.Options{Addr: ready["sentinel"]})
	defer sentinel.Close()
	master := func() string { return strings.Join(sentinel.GetMasterAddrByName(t.Context(), "main").Val(), ":") }
	incr := func(addr string) *redis.IntCmd { return connect(t, &redis.Options{Addr: addr}).Incr(t.Context(), "n") }

	assert.Equal(t, ready["addr"], master())
	assert.EqualValues(t, 1, incr(ready["addr"]).Val())
	assert.ErrorContains(t, incr(ready["replica"]).Err(), "READONLY")

	require.NoError(t, sentinel.Failover(t.Context(), "main").Err())
	assert.Equal(t, ready["replica"], master())
	assert.EqualValues(t, 2, incr(ready["replica"]).Val())
	assert.ErrorContains(t, incr(ready["addr"]).Err(), "READONLY")
}

func TestASentinelHasTLSIfTheServerHasNothingElse(t *testing.T) {
	file, trusting := selfSigned(t, "127.0.0.1")
	_, ready := startServe(t, "--sentinel-port", "0", "--requirepass", "secret",
		"--tls-port", "0", "--tls-cert-file", file, "--tls-key-file", file, "--tls-auth-clients", "no")
	client := redis.NewFailoverClient(&redis.FailoverOptions{
		MasterName: "mymaster", SentinelAddrs: []string{ready["sentinel"]}, Password: "secret", TLSConfig: trusting,
	})
	defer client.Close()
	assert.NoError(t, client.Set(t.Context(), "k", "v", 0).Err())
}

func TestASentinelNeedsAMasterOnTCP(t *testing.T) {
	for want, args := range map[string][]string{
		"give --port too":  {"--unixsocket", filepath.Join(t.TempDir(), "s")},
		"watches a master": {"--cluster"},
		"without spaces":   {"--sentinel-name", "a b"},
	} {
		_, err := serveBriefly(t, append(args, "--sentinel-port", "0")...)
		assert.ErrorContains(t, err, want)
	}
}
