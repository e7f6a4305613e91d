package peers

import (
	"bufio"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/conformance/reference"
)

// findTool returns the path of a program installed beside redis-server.
func findTool(t *testing.T, name string) string {
	path, err := exec.LookPath(filepath.Join(filepath.Dir(reference.Redis(t)), name))
	if err != nil {
		reference.Missing(t, name+", beside redis-server,")
	}
	return path
}

// tool returns a function that runs such a program on the server at addr.
func tool(t *testing.T, name, addr string) func(input string, args ...string) string {
	path := findTool(t, name)
	return func(input string, args ...string) string {
		t.Helper()
		return run(t, input, path, append([]string{"-u", "redis://" + addr}, args...)...)
	}
}

func TestRedisCLI(t *testing.T) {
	byAddress(t, func(t *testing.T, addr string) {
		cli := tool(t, "redis-cli", addr)
		var commands strings.Builder
		var names []string
		for i := range 1000 {
			names = append(names, fmt.Sprint("key:", i))
			fmt.Fprintf(&commands, "SET %s %d EX 600\r\n", names[i], i)
		}
		assert.Contains(t, cli(commands.String(), "--pipe"), "errors: 0, replies: 1000")
		assert.ElementsMatch(t, names, strings.Fields(cli("", "--scan", "--pattern", "key:*")))

		assert.Equal(t, "(integer) 1\n1# \"f\" => \"v\"\n1) (integer) 1\n(nil)\n",
			cli("HSET h f v\nHGETALL h\nHEXPIRE h 600 FIELDS 1 f\nGET missing\n", "-3", "--no-raw"))

		cli("RPUSH l a b c\nSADD s a b\nZADD z 1 a\nXADD x * f v\nSET long 0123456789\n")
		report := cli("", "--bigkeys")
		for _, found := range []string{`"long" has 10 bytes`, `"h" has 1 fields`, `"l" has 3 items`, `"s" has 2 members`, `"z" has 1 members`, `"x" has 1 entries`} {
			assert.Contains(t, report, found)
		}
		assert.Contains(t, cli("", "--memkeys"), "Sampled 1006 keys")

		cli("CONFIG SET maxmemory-policy allkeys-lfu lfu-log-factor 0\n" + strings.Repeat("GET long\n", 100))
		assert.Regexp(t, `counter: 1\d\d\s+keyname: "?long`, cli("", "--hotkeys"))
		cli("CONFIG SET maxmemory-policy noeviction lfu-log-factor 10\n")
	})
}

func TestRedisCLIOnATerminal(t *testing.T) {
	byAddress(t, func(t *testing.T, addr string) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		cmd := exec.CommandContext(ctx, findTool(t, "redis-cli"), "-u", "redis://"+addr)
		cmd.Env = []string{"TERM=xterm", "HOME=" + t.TempDir()}
		terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: 200})
		t.Cleanup(func() {
			cancel()
			_ = cmd.Wait() // reports the kill
			terminal.Close()
		})
		require.NoError(t, err)
		screen := bufio.NewReader(terminal)
		typeUntil := func(keys, want string) {
			_, err := terminal.WriteString(keys)
			for shown := ""; !strings.HasSuffix(shown, want); {
				require.NoError(t, err, "waiting for %q in %q", want, shown)
				var r rune
				r, _, err = screen.ReadRune()
				shown += string(r)
			}
		}
		typeUntil("", addr+"> ")
		typeUntil("pexpire k ", "milliseconds [NX|XX|GT|LT]") // the hint
		typeUntil("100 GT\r", "(integer) 0")
	})
}

func TestRedisBenchmark(t *testing.T) {
	byAddress(t, func(t *testing.T, addr string) {
		// It exits with a failure at the first error reply.
		report := tool(t, "redis-benchmark", addr)("", "-n", "200", "-c", "4", "-r", "100", "--csv")
		assert.NotContains(t, report, "WARNING")
		for _, test := range []string{"PING_INLINE", "SET", "GET", "INCR", "LPOP", "SPOP", "HSET", "ZPOPMIN", "LRANGE_600", "MSET", "XADD"} {
			assert.Contains(t, report, "\n\""+test)
		}
	})
}
