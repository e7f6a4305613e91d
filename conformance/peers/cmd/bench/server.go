//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"github.com/sellby-dev/sellby/conformance/peers/internal/process"
)

// A program is a server that can be started.
type program struct {
	name, path string
	args       []string
}

// findPrograms builds sellby, finds its peers and prints their versions.
func (b *bench) findPrograms() error {
	sellby := filepath.Join(b.dir, "sellby")
	// From the root module, so that sellby has its own versions of dependencies.
	if _, err := b.output("go", "-C", "../..", "build", "-o", sellby, "./cmd/sellby"); err != nil {
		return err
	}
	redis, err := process.Find("SELLBY_REDIS", "redis-server")
	if err != nil {
		return err
	}
	valkey, err := process.Find("SELLBY_VALKEY", "valkey-server")
	if err != nil {
		return err
	}
	volatile := []string{"--save", ""}
	b.programs = []program{{"sellby", sellby, []string{"serve"}}, {"Redis", redis, volatile}, {"Valkey", valkey, volatile}}
	for _, p := range b.programs {
		version, err := b.output(p.path, "--version")
		if err != nil {
			return err
		}
		fmt.Printf("- %s", version)
	}
	return nil
}

// output runs a program to its end and returns what it printed.
func (b *bench) output(program string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(b.ctx, program, args...)
	cmd.Stderr = os.Stderr
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // so that the lab stops its own server
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", cmd, err, out)
	}
	return out, nil
}

type server struct {
	*process.Server
	name string
}

// with starts programs afresh, and stops them once use returns.
func (b *bench) with(programs []program, use func([]server) error) error {
	var servers []server
	for _, p := range programs {
		s, err := process.Start(b.ctx, b.dir, p.path, p.args...)
		if err != nil {
			return err
		}
		defer s.Stop()
		servers = append(servers, server{s, p.name})
	}
	return use(servers)
}

// cpu returns the user and system time of all the server's threads, to the nanosecond.
func (s server) cpu() time.Duration {
	var t unix.Timespec
	// The clock that clock_getcpuclockid(3) names. It fails only for a dead server, whose clients fail too.
	_ = unix.ClockGettime(int32(^s.PID<<3|2), &t)
	return time.Duration(t.Nano())
}

// resident returns the server's bytes in memory.
func (s server) resident() (float64, error) {
	statm, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", s.PID))
	if err != nil {
		return 0, err
	}
	var size, pages int
	_, err = fmt.Sscan(string(statm), &size, &pages)
	return float64(pages * os.Getpagesize()), err
}
