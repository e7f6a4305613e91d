//go:build !unix

package main

import (
	"errors"
	"os/exec"
)

func startDetached(*exec.Cmd) error {
	return errors.New("this system has no daemons: give --daemonize no")
}
