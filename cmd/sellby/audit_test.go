package main

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/audit"
	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/rdb"
	"github.com/sellby-dev/sellby/server"
)

var auditTime = time.Date(2030, 1, 1, 18, 0, 0, 0, time.Local)

// incident yields the keys of a leak and a cliff, each with its TTL or 0.
func incident(yield func(string, time.Duration) bool) {
	for i := range 1500 {
		yield(fmt.Sprint("app:basket:", i), 0)
	}
	for i := range 1200 {
		yield(fmt.Sprintf("page/%d/html", i), time.Hour)
	}
	for i := range 100 {
		yield(fmt.Sprint("session:", i), time.Duration(i)*time.Second)
	}
}

func incidentPeer(t *testing.T, config server.Config) peer {
	srv := startPeer(t, engine.Config{Frozen: true, Start: auditTime}, config)
	pipe := srv.Pipeline()
	for key, ttl := range incident {
		pipe.Set(t.Context(), key, "secret", ttl)
	}
	_, err := pipe.Exec(t.Context())
	require.NoError(t, err)
	return srv
}

func incidentFile(t *testing.T) string {
	saved := fmt.Sprint(auditTime.Unix())
	content := fmt.Appendf(nil, "REDIS0009\xfa\x05ctime%c%s\xfe\x00", len(saved), saved)
	write := func(key string, deadline int64) {
		if deadline != rdb.NoDeadline {
			content = binary.LittleEndian.AppendUint64(append(content, 0xfc), uint64(deadline))
		}
		content = fmt.Appendf(content, "\x00%c%s\x06secret", len(key), key)
	}
	for key, ttl := range incident {
		if ttl == 0 {
			write(key, rdb.NoDeadline)
		} else {
			write(key, auditTime.Add(ttl).UnixMilli())
		}
	}
	write("dead", auditTime.UnixMilli()-1)
	content = binary.LittleEndian.AppendUint64(append(content, 0xff), 0) // the end, with no checksum
	path := filepath.Join(t.TempDir(), "dump.rdb")
	require.NoError(t, os.WriteFile(path, content, 0o600))
	return path
}

func audited(t *testing.T, args ...string) (audit.Report, error) {
	t.Helper()
	stdout, _, err := execute(t.Context(), append([]string{"audit", "--json"}, args...)...)
	return decode[audit.Report](t, stdout), err
}

func TestAuditOpensWithTheLeakAndTheCliff(t *testing.T) {
	for _, source := range []string{"--url=" + incidentPeer(t, server.Config{}).addr, "--url=" + incidentPeer(t, server.Config{Cluster: true}).addr, incidentFile(t)} {
		stdout := succeed(t, "audit", source)
		assert.Regexp(t, "^1,500 keys like `app:basket:\\*` \\([\\d.]+ kB\\) never expire.\n"+
			"1,200 keys like `page/\\*/html` fall due at 19:00:00. A jitter of 3 s would flatten that.\n"+
			"1 key like `session:\\*` .* never expires, though the other 99 do: likely a lost TTL.\n", stdout)
		assert.NotContains(t, stdout, "secret")
		assert.NotRegexp(t, "basket|page/|session", succeed(t, "audit", source, "--redact", "--json"))

		succeed(t, "audit", source, "--match", "page/*", "--fail-on", "no-expiry")
		r, err := audited(t, source, "--match", "page/*", "--match", "sess*", "--fail-on", "No_Expiry")
		assert.ErrorContains(t, err, "found 1 lasting key")
		assert.EqualValues(t, 1300, r.Keys)
	}
}

func TestAuditOfAFileCountsTheDeadAndReportsDamage(t *testing.T) {
	path := incidentFile(t)
	r, err := audited(t, path)
	require.NoError(t, err)
	assert.Equal(t, []int64{2800, 1, 2800, 2801}, []int64{r.Keys, r.DeadKeys, r.Forecast[0].LiveKeys, r.Forecast[0].HeldKeys})

	_, _, err = execute(t.Context(), "audit", path, "--html", path)
	assert.ErrorContains(t, err, "would overwrite")

	require.NoError(t, os.Truncate(path, 20_000))
	r, err = audited(t, path, "--redact")
	require.Error(t, err)
	assert.NotContains(t, err.Error(), "basket")
	assert.True(t, r.Partial)
	assert.NotZero(t, r.Keys)
}

func TestAuditCoversDatabasesAndFieldsAndLeavesNoTrace(t *testing.T) {
	srv := frozenPeer(t)
	srv.do(t, "SET a v", "MOVE a 3", "HSET all f v", "HEXPIRE all 900 FIELDS 1 f", "HSET some f v g v", "HEXPIRE some 900 FIELDS 1 f", "SELLBY ADVANCE 100s")
	r, err := audited(t, "--url", srv.addr)
	require.NoError(t, err)
	got := map[string]string{}
	for _, g := range r.Groups {
		got[g.Pattern] = fmt.Sprint(g.Databases, g.NoExpiry, g.ExpiringFields)
	}
	assert.Equal(t, map[string]string{"a": "[3] 1 0", "all": "[0] 0 1", "some": "[0] 1 1"}, got)
	assert.Empty(t, r.Unseen)
	assert.Equal(t, 100*time.Second, srv.ObjectIdleTime(t.Context(), "some").Val())

	r, _ = audited(t, "--url", srv.addr+"/3")
	assert.EqualValues(t, 1, r.Keys)
	r, _ = audited(t, "--url", srv.addr+"/0")
	assert.EqualValues(t, 2, r.Keys)
}

func TestAuditOfARedisClusterNeedsNoSelect(t *testing.T) {
	srv := incidentPeer(t, server.Config{Cluster: true})
	srv.do(t, "SELLBY FAULT ERROR NOPERM COMMAND info", "SELLBY FAULT ERROR NOPERM COMMAND select")
	r, err := audited(t, "--url", srv.addr, "--match", "page/*", "--fail-on", "no-expiry")
	require.NoError(t, err)
	assert.EqualValues(t, 1200, r.Keys)
}

func TestAuditSaysWhatItCouldNotSee(t *testing.T) {
	srv := frozenPeer(t)
	srv.do(t, "HSET h f v", "HEXPIRE h 200 FIELDS 1 f", "EXPIRE h 100")
	for _, command := range []string{"info", "config", "select", "client", "time"} {
		srv.do(t, "SELLBY FAULT ERROR NOPERM COMMAND "+command)
	}
	r, err := audited(t, "--url", srv.addr, "--fail-on", "no-expiry")
	assert.ErrorContains(t, err, "cannot tell")
	assert.EqualValues(t, 1, r.Keys)
	assert.Regexp(t, "TIME.*INFO.*CONFIG GET.*NO-TOUCH.*SELECT", strings.Join(r.Unseen, " "))
}

func TestAuditDoesNotClaimThatFieldsItCannotReadLast(t *testing.T) {
	srv := frozenPeer(t)
	srv.do(t, "HSET plain f v", "HSET timed f v", "HEXPIRE timed 900 FIELDS 1 f", "SELLBY ADVANCE 100s", "SELLBY FAULT ERROR NOPERM COMMAND client")
	stdout := succeed(t, "audit", "--url", srv.addr)
	assert.Regexp(t, "`plain` \\(.*\\) never expires\\.", stdout)
	assert.Regexp(t, "`timed` \\(.*\\) never expires unless by the TTLs of fields", stdout)
	assert.Equal(t, 100*time.Second, srv.ObjectIdleTime(t.Context(), "timed").Val())
}

func TestAuditNeedsNoLeaveForKeysThatDoNotMatch(t *testing.T) {
	srv := incidentPeer(t, server.Config{})
	srv.do(t, "SELLBY FAULT ERROR NOPERM KEY app:*")
	r, err := audited(t, "--url", srv.addr, "--match", "page/*", "--fail-on", "no-expiry")
	require.NoError(t, err)
	assert.EqualValues(t, 1200, r.Keys)
	assert.Regexp(t, "keys that do not match", r.Unseen)
}

func TestAuditOfAFileSizesValuesAsTheyAreInMemory(t *testing.T) {
	// LZF for 265 times "a": one literal byte, and then 264 copied from just before.
	const compressed = "\xc3\x05\x41\x09" + "\x00a\xe0\xff\x00"
	path := filepath.Join(t.TempDir(), "dump.rdb")
	content := "REDIS0009\xfe\x00" + "\x00\x04text" + compressed + "\x01\x04list\x01" + compressed + "\xff" + strings.Repeat("\x00", 8)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	r, err := audited(t, path)
	require.NoError(t, err)
	require.Len(t, r.Groups, 2)
	for _, g := range r.Groups {
		assert.InDelta(t, 300, g.Bytes, 10, g.Pattern)
	}
}

func TestAuditAfterALostConnectionIsPartial(t *testing.T) {
	srv := incidentPeer(t, server.Config{})
	srv.do(t, "SELLBY FAULT DROP COMMAND type KEY page/900/html")
	stdout, _, err := execute(t.Context(), "audit", "--url", srv.addr)
	require.Error(t, err)
	assert.Regexp(t, "^PARTIAL.*\n.*app:basket", stdout)
}

func TestAuditKeepsNamesAsText(t *testing.T) {
	srv, page := frozenPeer(t), filepath.Join(t.TempDir(), "page.html")
	srv.do(t, "SET <script>x v", "SET \x1b[31m v", "SET \u009b v", "SET \xff v")
	assert.NotRegexp(t, "[\x1b\u009b\ufffd]", succeed(t, "audit", "--url", srv.addr, "--html", page))
	content, err := os.ReadFile(page)
	require.NoError(t, err)
	assert.Contains(t, string(content), "&lt;script&gt;x")
	assert.NotContains(t, string(content), "<script")
}

func TestTheLabTakesItsLoadFromAnAudit(t *testing.T) {
	srv, path := frozenPeer(t), filepath.Join(t.TempDir(), "audit.json")
	for i := range 150 {
		srv.do(t, fmt.Sprintf("SET k%d v PX 1005", i), fmt.Sprintf("SET kept%d v", i))
	}
	require.NoError(t, os.WriteFile(path, []byte(succeed(t, "audit", "--json", "--url", srv.addr)), 0o600))
	stdout := succeed(t, "sweep", "--json", "--from", path, "--sweep", "sampled", "--linger", "1ms", "--timeout", "1m")
	r := decode[struct{ Results []result }](t, stdout).Results[0]
	assert.Equal(t, []string{"audit", "complete"}, []string{r.Scenario, r.Status})
	assert.Equal(t, []int{150, 150}, []int{r.Items, r.Reclaimed})
}
