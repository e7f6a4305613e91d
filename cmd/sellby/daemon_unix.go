//go:build unix

package main

import (
	"os/exec"
	"syscall"
)

// startDetached starts a process in a session of its own, which the terminal's signals do not reach.
func startDetached(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd.Start()
}
