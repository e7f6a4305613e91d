//go:build unix

package server_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server"
)

const (
	childMark      = "SELLBY_TEST_CHILD"
	maxDescriptors = 32
)

// The server runs in a child process, since the limit would hit the clients too.
func TestRunningOutOfFileDescriptors(t *testing.T) {
	if os.Getenv(childMark) != "" {
		serveWithFewDescriptors(t)
		return
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), childMark+"=1")
	stdin, err := child.StdinPipe()
	require.NoError(t, err)
	stderr, err := child.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, child.Start())
	lines := bufio.NewScanner(stderr)
	require.True(t, lines.Scan())

	clients := make([]*client, 2*maxDescriptors)
	for i := range clients {
		clients[i] = dial(t, lines.Text())
	}
	require.True(t, lines.Scan())
	assert.Contains(t, lines.Text(), "cannot accept connections for now")
	for _, c := range clients { // those who wait are let in as others leave
		assert.Equal(t, "PONG", c.ask("PING"))
		c.Close()
	}
	stdin.Close()
	assert.NoError(t, child.Wait())
}

// serveWithFewDescriptors prints its address, and serves until its input ends.
func serveWithFewDescriptors(t *testing.T) {
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: maxDescriptors, Max: maxDescriptors}))
	s, err := server.New(engine.New(engine.Config{}), server.Config{})
	require.NoError(t, err)
	l, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	fmt.Fprintln(os.Stderr, l.Addr())
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		s.Close()
	}()
	require.NoError(t, s.Serve(l))
}
