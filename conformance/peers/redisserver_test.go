package peers

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/conformance/reference"
)

// TestAsRedisServer runs the program through a symbolic link of that name.
func TestAsRedisServer(t *testing.T) {
	dir := t.TempDir()
	link := filepath.Join(dir, "redis-server")
	build := exec.CommandContext(t.Context(), "go", "-C", "../..", "build", "-o", filepath.Join(dir, "sellby"), "./cmd/sellby")
	output, err := build.CombinedOutput()
	require.NoError(t, err, "%s", output)
	require.NoError(t, os.Symlink("sellby", link))

	t.Run("npm", func(t *testing.T) {
		needNode(t)
		assert.Equal(t, "passed\n", run(t, "", "node", "testdata/node/harnesses.js", link, t.TempDir()))
	})
	t.Run("settings", func(t *testing.T) {
		for _, redis := range append(filepath.SplitList(os.Getenv("SELLBY_OLD_REDIS")), reference.Redis(t)) {
			takesSettingsOf(t, link, redis)
		}
	})
	t.Run("Sentinel", func(t *testing.T) { failsOverByRedisCLI(t, link) })
}

// takesSettingsOf starts sellby with all that a Redis shows in CONFIG GET, and with its redis.conf if that is installed beside it.
func takesSettingsOf(t *testing.T, sellby, redis string) {
	var flags []string
	all := connect(t, reference.Start(t, redis)).say("CONFIG GET *").Items
	require.Greater(t, len(all), 200)
	for i := 0; i < len(all); i += 2 {
		flags = append(flags, "--"+all[i].Text+"="+all[i+1].Text)
	}
	assert.Equal(t, "PONG", connect(t, reference.Start(t, sellby, flags...)).say("PING").Text)

	stock := filepath.Join(filepath.Dir(redis), "..", "etc", "redis.conf")
	if _, err := os.Stat(stock); err == nil {
		assert.Equal(t, "PONG", connect(t, reference.Start(t, sellby, stock, "--pidfile", "")).say("PING").Text)
	}
}

func failsOverByRedisCLI(t *testing.T, sellby string) {
	cmd := exec.CommandContext(t.Context(), sellby, "--bind", "127.0.0.1", "--port", "0", "--sentinel-port", "0", "--dir", t.TempDir())
	log, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // reports the kill
	var addrs []string
	for lines := bufio.NewScanner(log); addrs == nil && lines.Scan(); {
		addrs = regexp.MustCompile(`addr=(\S+) replica=(\S+) sentinel=(\S+)`).FindStringSubmatch(lines.Text())
	}
	require.NotNil(t, addrs)
	first, second, sentinel := tool(t, "redis-cli", addrs[1]), tool(t, "redis-cli", addrs[2]), tool(t, "redis-cli", addrs[3])

	assert.Equal(t, "1\n", first("", "INCR", "n"))
	assert.Equal(t, "OK\n", sentinel("", "SENTINEL", "FAILOVER", "mymaster"))
	assert.Equal(t, strings.Split(addrs[2], ":"), strings.Fields(sentinel("", "SENTINEL", "GET-MASTER-ADDR-BY-NAME", "mymaster")))
	assert.Equal(t, "2\n", second("", "INCR", "n"))
	assert.Contains(t, first("", "INCR", "n"), "READONLY")
}
