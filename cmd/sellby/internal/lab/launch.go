package lab

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/target"
)

const startTimeout = 10 * time.Second

// A Launcher is a command that starts a server, under the name that the report gives it.
type Launcher struct {
	name  string
	words []string
}

// ParseLauncher reads NAME=COMMAND, or a command alone. Double quotes hold a word together, and no shell runs.
// An error does not repeat the command, which may hold a password.
func ParseLauncher(text string) (Launcher, error) {
	name, command, named := strings.Cut(text, "=")
	if !named || strings.Contains(name, " --") {
		name, command = "", text
	}
	reader := csv.NewReader(strings.NewReader(strings.TrimSpace(command)))
	reader.Comma, reader.TrimLeadingSpace = ' ', true
	words, err := reader.Read()
	if err != nil {
		return Launcher{}, errors.New("--server wants NAME=COMMAND, such as 'fast=redis-server --hz 100'")
	}
	if words[0], err = exec.LookPath(words[0]); err != nil {
		return Launcher{}, fmt.Errorf("--server: %w", err)
	}
	words[0], err = filepath.Abs(words[0])
	if i := slices.IndexFunc(words, isConfiguration); i > 0 && err == nil { // the server runs in another folder
		words[i], err = filepath.Abs(words[i])
	}
	if name = strings.TrimSpace(name); name == "" {
		name = filepath.Base(words[0])
	}
	return Launcher{target.Printable(name), words}, err
}

func isConfiguration(word string) bool { return strings.HasSuffix(word, ".conf") && word[0] != '-' }

// start runs the server in a process of its own, so that its CPU time and memory are its own.
func (l Launcher) start(ctx context.Context, loadBytes int) (*server, error) {
	port, err := freePort()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "sellby-lab-")
	if err != nil {
		return nil, err
	}
	args := slices.Concat(l.words[1:], []string{"--port", port, "--bind", "127.0.0.1"})
	if args[0] != "serve" || !strings.HasPrefix(args[1], "--") { // a configuration file could name the files of a server that is in use
		args = append(args, "--dir", dir, "--daemonize", "no", "--pidfile", "", "--logfile", "", "--unixsocket", "")
	}
	c := &child{Cmd: exec.Command(l.words[0], args...), exited: make(chan struct{})}
	c.Dir = dir
	s, err := c.run(ctx, "127.0.0.1:"+port, loadBytes)
	if err != nil {
		c.end()
		return nil, err
	}
	s.child = c
	return s, nil
}

func freePort() (string, error) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return strconv.Itoa(l.Addr().(*net.TCPAddr).Port), l.Close()
}

// A child is a server that the lab has started.
type child struct {
	*exec.Cmd
	exited chan struct{}
}

func (c *child) run(ctx context.Context, addr string, loadBytes int) (*server, error) {
	var log bytes.Buffer
	c.Stdout, c.Stderr, c.WaitDelay = &log, &log, farewell
	isolate(c.Cmd)
	if err := c.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = c.Wait()
		close(c.exited)
	}()
	t, err := target.Parse(addr)
	if err != nil {
		return nil, err
	}
	for timeout := time.After(startTimeout); ; {
		if conn, err := t.Dial(ctx, addr); err == nil {
			_ = conn.Close()
			return connect(ctx, t.Anonymous(), loadBytes)
		}
		select {
		case <-c.exited:
			lines := strings.Split(strings.TrimSpace(log.String()), "\n")
			return nil, fmt.Errorf("the server did not start: %s", target.Printable(lines[len(lines)-1]))
		case <-timeout:
			return nil, fmt.Errorf("the server did not listen on the port that --port gave it within %v", startTimeout)
		case <-ctx.Done():
			return nil, errors.New("interrupted")
		case <-time.After(5 * time.Millisecond):
		}
	}
}

func (c *child) end() {
	if c.Process != nil {
		kill(c.Process)
		<-c.exited
	}
	_ = os.RemoveAll(c.Dir)
}
