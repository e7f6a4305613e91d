// Package reference starts real Redis for tests that compare with it.
package reference

import (
	"bufio"
	"cmp"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Missing skips a test for lack of a program, or fails it under CI, where nothing may be skipped.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is needed, and CI may not skip this test", what)
	}
	t.Skipf("SKIPPED: %s is needed", what)
}

// Redis returns the path of the reference server: $SELLBY_REDIS, or else a redis-server 8.8 on PATH.
func Redis(t testing.TB) string {
	t.Helper()
	if path := os.Getenv("SELLBY_REDIS"); path != "" {
		return path
	}
	version, _ := exec.Command("redis-server", "--version").Output() // without it there is no output
	isSellby := strings.Contains(string(version), "sellby")          // which may stand in under that name
	if !strings.Contains(string(version), " v=8.8.") || isSellby {
		Missing(t, "redis-server 8.8, on PATH or in $SELLBY_REDIS,")
	}
	return "redis-server"
}

// Start runs a server on a free loopback port until the test ends, and returns its address.
func Start(t testing.TB, program string, args ...string) string {
	t.Helper()
	return start(t, exec.Command(program, args...))
}

func start(t testing.TB, cmd *exec.Cmd) string {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, l.Close())
	port := strconv.Itoa(l.Addr().(*net.TCPAddr).Port)
	cmd.Args = append(cmd.Args, "--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", t.TempDir())
	log, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait() // reports the kill
	})
	var seen []string
	for lines := bufio.NewScanner(log); lines.Scan(); seen = append(seen, lines.Text()) {
		if strings.Contains(lines.Text(), "Ready to accept connections") {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return l.Addr().String()
		}
	}
	t.Fatalf("%s did not start:\n%s", cmd, strings.Join(seen, "\n"))
	return ""
}

// A Frozen is a server whose clock stands still until it is set.
type Frozen struct {
	Addr      string
	clockFile string
}

// StartFrozen is [Start] under libfaketime, which is looked for in $SELLBY_FAKETIME and where Debian puts it.
func StartFrozen(t testing.TB, program string, now time.Time, args ...string) *Frozen {
	t.Helper()
	installed, _ := filepath.Glob("/usr/lib/*/faketime/libfaketimeMT.so.1") // the pattern is valid
	library := cmp.Or(append([]string{os.Getenv("SELLBY_FAKETIME")}, installed...)...)
	if library == "" {
		Missing(t, "libfaketimeMT.so.1, from the faketime package or in $SELLBY_FAKETIME,")
	}
	f := &Frozen{clockFile: filepath.Join(t.TempDir(), "clock")}
	require.NoError(t, f.SetTime(now))
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), "LD_PRELOAD="+library, "FAKETIME_TIMESTAMP_FILE="+f.clockFile,
		"FAKETIME_NO_CACHE=1", "DONT_FAKE_MONOTONIC=1", "TZ=UTC")
	f.Addr = start(t, cmd)
	return f
}

// SetTime moves the server's clock, to the millisecond.
func (f *Frozen) SetTime(now time.Time) error {
	// The extra half microsecond keeps libfaketime from rounding down to the millisecond before.
	text := now.UTC().Format("2006-01-02 15:04:05.000") + "0005\n"
	if err := os.WriteFile(f.clockFile+".new", []byte(text), 0o600); err != nil {
		return err
	}
	return os.Rename(f.clockFile+".new", f.clockFile) // so that the server never reads half of it
}
