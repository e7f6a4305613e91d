package main

import (
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/lab"
	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server"
)

const eventsSetting = "notify-keyspace-events"

// A result is read as another program would read it, in which null stays apart from 0.
type result struct {
	Scenario, Server, Target, Status string
	Items, Due, Reclaimed            int

	Reclaim    struct{ P99, Max *float64 } `json:"reclaim_ms"`
	Lag        struct{ P50, Max *float64 } `json:"lag_ms"`
	Wait       struct{ Max *float64 }      `json:"wait_ms"`
	CPUPerItem *float64                    `json:"cpu_per_item_ns"`
	Loaded     struct {
		Used *float64 `json:"used_bytes"`
	} `json:"memory_loaded"`
}

// sweep runs a small lab, and returns its results and its whole output.
func sweep(t *testing.T, flags ...string) ([]result, string) {
	t.Helper()
	stdout := succeed(t, append([]string{"sweep", "--json", "--keys", "200", "--linger", "1ms"}, flags...)...)
	return decode[struct{ Results []result }](t, stdout).Results, stdout
}

func TestSweepScenarios(t *testing.T) {
	t.Parallel()
	for scenario, due := range map[string]int{"mass": 200, "needle": 10, "fields": 100, "churn": 100} {
		t.Run(scenario, func(t *testing.T) {
			t.Parallel()
			srv := startPeer(t, engine.Config{}, server.Config{Password: "hunter2"})
			srv.do(t, "SELLBY ADVANCE 100h") // deadlines must follow the server's clock
			results, stdout := sweep(t, "--scenario", scenario, "--timeout", "1m", "--url", "redis://:hunter2@"+srv.addr+"/2")
			require.Len(t, results, 1)
			r := results[0]
			assert.Equal(t, []string{scenario, "sellby sampled", "redis://" + srv.addr, "complete"},
				[]string{r.Scenario, r.Server, r.Target, r.Status})
			assert.Equal(t, []int{200, due, due}, []int{r.Items, r.Due, r.Reclaimed})
			for _, figure := range []*float64{r.Reclaim.Max, r.Lag.Max, r.Wait.Max, r.Loaded.Used} {
				assert.NotNil(t, figure, stdout)
			}
			assert.NotContains(t, stdout, "hunter2")
			assert.NotContains(t, srv.Info(t.Context(), "keyspace").Val(), "keys=")
			assert.Equal(t, map[string]string{eventsSetting: ""}, srv.ConfigGet(t.Context(), eventsSetting).Val())
		})
	}
}

// With the sweep off, only a touch could reclaim anything.
func TestSweepWatchesWithoutTouching(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "new")
	results, _ := sweep(t, "--sweep", "off,OFF", "--scenario", "mass,fields,Mass", "--timeout", "20ms",
		"--html", filepath.Join(dir, "page.html"), "--charts", dir)
	require.Len(t, results, 2)
	for _, r := range results {
		assert.Equal(t, []string{"sellby off", "built-in", "timed_out"}, []string{r.Server, r.Target, r.Status})
		assert.Zero(t, r.Reclaimed)
		assert.Nil(t, r.Reclaim.P99)
		assert.Nil(t, r.CPUPerItem)
	}
	chart, err := os.ReadFile(filepath.Join(dir, "mass-reclaimed.svg"))
	require.NoError(t, err)
	assert.NoError(t, xml.Unmarshal(chart, new(struct{})))
	page, err := os.ReadFile(filepath.Join(dir, "page.html"))
	require.NoError(t, err)
	assert.Contains(t, string(page), string(chart))
	assert.Contains(t, string(page), "had reclaimed only 0% by")
}

func TestSweepOnAServerThatExposesLittle(t *testing.T) {
	t.Parallel()
	srv := startPeer(t, engine.Config{}, server.Config{})
	for _, command := range []string{"time", "config get", "hpexpireat"} {
		require.NoError(t, srv.Do(t.Context(), "SELLBY", "FAULT", "ERROR", "ERR unknown command", "COMMAND", command).Err())
	}
	results, _ := sweep(t, "--scenario", "fields,churn", "--timeout", "1m", "--url", srv.addr)
	require.Len(t, results, 2)
	assert.Equal(t, "unsupported", results[0].Status)
	churn := results[1]
	assert.Equal(t, []string{"sellby sampled", "complete"}, []string{churn.Server, churn.Status})
	assert.NotNil(t, churn.Reclaim.Max)
	assert.Nil(t, churn.Lag.P50)
}

func TestSweepRefusesAnUnfitServerBeforeWritingToAny(t *testing.T) {
	for _, c := range []struct {
		config        server.Config
		setUp, reason string
	}{
		{server.Config{}, "SET k v", "holds keys"},
		{server.Config{}, "SET k v;MOVE k 9", "holds keys"},
		{server.Config{}, "SELLBY FREEZE", "frozen"},
		{server.Config{}, "SET k v;MOVE k 9;SELLBY FAULT ERROR NOPERM COMMAND info", "needs INFO"},
		{server.Config{Cluster: true}, "PING", "cluster"},
		{server.Config{Replica: true}, "PING", "replica"},
		{server.Config{Password: "secret"}, "PING", "NOAUTH"},
	} {
		fit, unfit := startPeer(t, engine.Config{}, server.Config{}), startPeer(t, engine.Config{}, c.config)
		fit.do(t, "SELLBY FAULT ERROR written KEY *")
		unfit.do(t, strings.Split(c.setUp, ";")...)
		_, _, err := execute(t.Context(), "sweep", "--url", fit.addr, "--url", unfit.addr)
		assert.ErrorContains(t, err, c.reason)
	}
}

func TestARefusedSweepLeavesFilesAsTheyWere(t *testing.T) {
	srv, dir := frozenPeer(t), t.TempDir()
	page := filepath.Join(dir, "page.html")
	require.NoError(t, os.WriteFile(page, []byte("earlier"), 0o600))
	_, _, err := execute(t.Context(), "sweep", "--url", srv.addr, "--html", page, "--charts", dir)
	require.ErrorContains(t, err, "frozen")
	files, _ := filepath.Glob(filepath.Join(dir, "*"))
	assert.Equal(t, []string{page}, files)
	content, _ := os.ReadFile(page)
	assert.Equal(t, "earlier", string(content))
}

func TestSweepCleansUpAfterAFailedWrite(t *testing.T) {
	for _, scenario := range []string{"needle", "churn"} {
		srv := startPeer(t, engine.Config{}, server.Config{})
		srv.do(t, "SELLBY FAULT ERROR OOM COMMAND set KEY *150")
		_, _, err := execute(t.Context(), "sweep", "--url", srv.addr, "--keys", "200", "--scenario", scenario)
		assert.ErrorContains(t, err, "OOM")
		assert.Zero(t, srv.DBSize(t.Context()).Val())
	}
}

func TestProgressBar(t *testing.T) {
	var out strings.Builder
	progressBar{&out}.show(4, 16, "needle on sellby off")
	assert.Equal(t, "\r\x1b[K[======                  ] 5/16 needle on sellby off", out.String())
}

// Each of these would lose a class of events if it were read with CONFIG GET and set again.
func TestSweepLeavesASettingThatItCouldNotPutBack(t *testing.T) {
	t.Parallel()
	for setting, hasLag := range map[string]bool{"KEAn": true, "KAn": false} {
		srv := startPeer(t, engine.Config{}, server.Config{})
		srv.do(t, "CONFIG SET notify-keyspace-events "+setting)
		results, _ := sweep(t, "--scenario", "churn", "--timeout", "1m", "--url", srv.addr)
		assert.Equal(t, hasLag, results[0].Lag.Max != nil, setting)

		created := srv.Subscribe(t.Context(), "__keyspace@0__:k")
		_, err := created.Receive(t.Context())
		require.NoError(t, err)
		srv.do(t, "SET k v")
		first, err := created.ReceiveMessage(t.Context())
		require.NoError(t, err)
		assert.Equal(t, "new", first.Payload, setting)
		assert.NoError(t, created.Close())
	}
}

func TestSweepStartsAndEndsTheServersThatItIsGiven(t *testing.T) {
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	self, err := os.Executable()
	require.NoError(t, err)
	_, stdout := sweep(t, "--server", `mine="`+self+`" serve`, "--ttl", "5ms", "--rate", "20k", "--value-size", "1kb",
		"--jitter", "0", "--jitter", "20ms", "--rounds", "2", "--timeout", "1m")
	report := decode[lab.Report](t, stdout)
	require.Len(t, report.Results, 2)
	for i, r := range report.Results {
		assert.Equal(t, []string{"churn", "mine", "sellby sampled", "complete"}, []string{r.Scenario, r.Server, r.Software, string(r.Status)})
		assert.Equal(t, []lab.Figure{lab.Figure(20 * i), 10, 1}, []lab.Figure{r.Jitter, r.Hz, r.Effort})
		assert.Equal(t, 2, r.Rounds)
		assert.Greater(t, r.Loaded.Used, lab.Figure(0))
	}
	assert.Equal(t, 1024, report.ValueBytes)
	assert.Contains(t, report.Verdict[1], "mine with 20 ms of jitter is")

	_, _, err = execute(t.Context(), "sweep", "--server", `"`+self+`" serve --no-such-flag`)
	assert.ErrorContains(t, err, "did not start")
	left, _ := os.ReadDir(scratch)
	assert.Empty(t, left)
}

func TestARunInWhichAnotherClientWroteIsVoid(t *testing.T) {
	t.Parallel()
	srv := startPeer(t, engine.Config{}, server.Config{})
	srv.do(t, "CONFIG SET notify-keyspace-events E$")
	writes := srv.Subscribe(t.Context(), "__keyevent@0__:set")
	defer writes.Close()
	_, err := writes.Receive(t.Context())
	require.NoError(t, err)
	p := spawn(t, "sweep", "--url", srv.addr, "--scenario", "mass", "--keys", "200", "--timeout", "300ms")
	_, err = writes.ReceiveMessage(t.Context())
	require.NoError(t, err)
	srv.do(t, "SET bystander v")
	output, code := p.finish()
	assert.Contains(t, output, "void, since another client wrote")
	assert.Equal(t, 1, code)
}

// With few keys stale, Redis checks one sample at each tick: 20 keys at effort 1, and 5 more for each further step.
func TestTheRedisSweepObeysItsSettings(t *testing.T) {
	t.Parallel()
	for settings, checksPerSecond := range map[string]int{"hz 10": 200, "hz 50": 1000, "hz 50 active-expire-effort 3": 1500} {
		srv := startPeer(t, engine.Config{Sweep: engine.SweepRedis, Frozen: true}, server.Config{})
		srv.do(t, "CONFIG SET "+settings)
		const keys, dueEvery, seconds = 10_000, 50, 5
		pipe := srv.Pipeline()
		for i := range keys {
			ttl := time.Hour
			if i%dueEvery == 0 {
				ttl = time.Millisecond
			}
			pipe.Set(t.Context(), fmt.Sprint(i), "v", ttl)
		}
		_, err := pipe.Exec(t.Context())
		require.NoError(t, err)
		srv.do(t, fmt.Sprintf("SELLBY ADVANCE %ds", seconds))
		assert.InDelta(t, seconds*checksPerSecond/dueEvery, keys-srv.DBSize(t.Context()).Val(), 20, settings)
	}
}
