//go:build unix

package lab

import (
	"os"
	"os/exec"
	"syscall"
)

// isolate gives a child a process group of its own, so that kill also ends a server that a script has started.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	endWithLab(cmd.SysProcAttr)
}

func kill(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGKILL) }
