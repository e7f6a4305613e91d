//go:build unix && !linux

package server

import "syscall"

func read(fd uintptr, p []byte) (int, error)  { return syscall.Read(int(fd), p) }
func write(fd uintptr, p []byte) (int, error) { return syscall.Write(int(fd), p) }

// A monitor has nothing to do, since read and write are ordinary system calls here.
type monitor struct{}

func (monitor) alert() {}
