// Package process runs servers as child processes on free loopback ports.
package process

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"time"
)

// A Server is a running child process that listens on Addr.
type Server struct {
	Addr   string
	PID    int
	kill   context.CancelFunc
	exited chan struct{}
}

// Find returns the program that an environment variable names, or else the one in PATH.
func Find(variable, program string) (string, error) {
	path, err := exec.LookPath(cmp.Or(os.Getenv(variable), program))
	if err != nil {
		return "", fmt.Errorf("put %s in PATH, or its path in $%s: %w", program, variable, err)
	}
	return path, nil
}

// Start runs a program in dir with --port and --bind after its arguments, and
// returns once it accepts connections. The end of ctx stops it.
func Start(ctx context.Context, dir, program string, args ...string) (*Server, error) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	l.Close()
	host, port, _ := net.SplitHostPort(l.Addr().String())

	ctx, kill := context.WithCancel(ctx)
	var output bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Args = append(cmd.Args, "--port", port, "--bind", host)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &output, &output
	if err := cmd.Start(); err != nil {
		kill()
		return nil, err
	}
	s := &Server{Addr: l.Addr().String(), PID: cmd.Process.Pid, kill: kill, exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // being killed is its normal end
		close(s.exited)
	}()
	for {
		select {
		case <-s.exited:
			return nil, fmt.Errorf("%s ended before it listened: %s", program, &output)
		case <-time.After(5 * time.Millisecond):
		}
		if c, err := net.Dial("tcp", s.Addr); err == nil {
			return s, c.Close()
		}
	}
}

// Stop kills the process and waits for its end.
func (s *Server) Stop() {
	s.kill()
	<-s.exited
}
