//go:build unix && !linux

package server

import "syscall"

// hungUp reports whether the other end of a socket is closed, which shows only once all that it sent is read.
func hungUp(fd uintptr) bool {
	n, _, err := syscall.Recvfrom(int(fd), make([]byte, 1), syscall.MSG_PEEK)
	return n == 0 && err == nil || err == syscall.ECONNRESET
}
