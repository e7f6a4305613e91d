//go:build unix && !(linux && (amd64 || arm64))

package server

import "syscall"

func read(fd uintptr, p []byte) (int, error)          { return syscall.Read(int(fd), p) }
func write(fd uintptr, p []byte, _ bool) (int, error) { return syscall.Write(int(fd), p) }

// A monitor has nothing to do, since read and write are ordinary system calls here.
type monitor struct{}

func (monitor) alert() {}
