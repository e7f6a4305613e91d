package server

import (
	"syscall"
	"unsafe"
)

// A call on a non-blocking socket cannot wait, so these do not tell Go's scheduler of it.
// Being told, it wakes its monitor thread, which costs about a tenth of the server's CPU.

func read(fd uintptr, p []byte) (int, error)  { return transfer(syscall.SYS_READ, fd, p) }
func write(fd uintptr, p []byte) (int, error) { return transfer(syscall.SYS_WRITE, fd, p) }

func transfer(call, fd uintptr, p []byte) (int, error) {
	n, _, errno := syscall.RawSyscall(call, fd, uintptr(unsafe.Pointer(unsafe.SliceData(p))), uintptr(len(p)))
	if errno != 0 {
		return -1, errno
	}
	return int(n), nil
}

// wakeMonitor makes an ordinary system call. While the monitor sleeps, a goroutine that
// does not pause is never preempted, and the process may not hear from the network.
func wakeMonitor() { _, _, _ = syscall.Syscall(syscall.SYS_GETPID, 0, 0, 0) }
