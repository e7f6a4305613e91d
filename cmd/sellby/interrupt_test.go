//go:build unix

package main

import (
	"context"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server"
)

func TestTTLWatchGoesOnUntilInterrupted(t *testing.T) {
	srv := startPeer(t, engine.Config{Frozen: true}, server.Config{})
	srv.do(t, "SET lock me EX 30")
	p := spawn(t, "ttl", "--url", srv.addr, "--json", "--watch", "2ms", "lock")
	assert.Contains(t, p.line(t), `"expiring"`)
	srv.do(t, "SELLBY ADVANCE 30s")
	for line := p.line(t); !strings.Contains(line, `"missing"`); line = p.line(t) {
		require.Contains(t, line, `"raw":30`)
	}
	require.NoError(t, p.Process.Signal(syscall.SIGINT))
	_, code := p.finish()
	assert.Zero(t, code)
}

func TestSweepCleansUpWhenInterrupted(t *testing.T) {
	srv := startPeer(t, engine.Config{}, server.Config{})
	srv.do(t, "CONFIG SET notify-keyspace-events E$")
	before := srv.ConfigGet(t.Context(), eventsSetting).Val()
	writes := srv.Subscribe(t.Context(), "__keyevent@0__:set")
	defer writes.Close()
	_, err := writes.Receive(t.Context())
	require.NoError(t, err)

	p := spawn(t, "sweep", "--url", srv.addr, "--scenario", "churn", "--keys", "1m")
	first, err := writes.ReceiveMessage(t.Context())
	require.NoError(t, err)
	assert.Len(t, first.Payload, 16)
	assert.NotEqual(t, before, srv.ConfigGet(t.Context(), eventsSetting).Val())
	srv.do(t, "SET bystander v")
	require.NoError(t, p.Process.Signal(syscall.SIGINT))

	output, code := p.finish()
	assert.Contains(t, output, "interrupted")
	assert.Equal(t, 1, code)
	assert.Equal(t, []string{"bystander"}, srv.Keys(t.Context(), "*").Val())
	assert.Equal(t, before, srv.ConfigGet(t.Context(), eventsSetting).Val())
}

func TestSweepObeysASignalThoughTheServerIsStalled(t *testing.T) {
	t.Parallel()
	srv := startPeer(t, engine.Config{}, server.Config{})
	srv.do(t, "SELLBY FAULT DELAY 1h COMMAND set TIMES 2", "SELLBY FAULT DELAY 1h COMMAND del")
	p := spawn(t, "sweep", "--url", srv.addr+"?read_timeout=1h", "--scenario", "mass", "--keys", "200")
	require.EventuallyWithT(t, func(t *assert.CollectT) {
		assert.Contains(t, srv.Do(context.Background(), "SELLBY", "FAULT", "LIST").String(), "TIMES 1")
	}, time.Minute, time.Millisecond)
	require.NoError(t, p.Process.Signal(syscall.SIGTERM))
	output, code := p.finish()
	assert.Contains(t, output, "could not remove the keys")
	assert.Equal(t, 1, code)
}
