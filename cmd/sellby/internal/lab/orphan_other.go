//go:build unix && !linux

package lab

import "syscall"

func endWithLab(*syscall.SysProcAttr) {}
