package lab

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/target"
	"github.com/sellby-dev/sellby/engine"
)

var readyLine = regexp.MustCompile(`sellby is ready.* addr=(\S+)`)

// startChild runs the server in a process of its own, so that its CPU time and
// memory are as much its own as those of any other server.
func startChild(ctx context.Context, sweep engine.Sweep, items int) (s *server, err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	child := exec.Command(self, "serve", "--port", "0", "--sweep", sweep.String())
	log, err := child.StderrPipe()
	if err == nil {
		err = child.Start()
	}
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			kill(child)
		}
	}()
	line, _ := bufio.NewReader(log).ReadString('\n')
	ready := readyLine.FindStringSubmatch(line)
	if ready == nil {
		return nil, fmt.Errorf("the server did not start: %q", line)
	}
	t, err := target.Parse(ready[1])
	if err != nil {
		return nil, err
	}
	if s, err = connect(ctx, t.Anonymous(), items); err == nil {
		s.child = child
	}
	return s, err
}

func kill(child *exec.Cmd) {
	_ = child.Process.Kill()
	_ = child.Wait()
}
