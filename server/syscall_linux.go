//go:build amd64 || arm64

package server

import (
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"
)

// A call on a non-blocking socket cannot wait, so these do not tell Go's scheduler of it.
// Being told, it wakes its monitor thread, which costs about a tenth of the server's CPU.

func read(fd uintptr, p []byte) (int, error) { return transfer(syscall.SYS_RECVFROM, fd, p, 0) }

func write(fd uintptr, p []byte, more bool) (int, error) {
	if more {
		return transfer(syscall.SYS_SENDTO, fd, p, syscall.MSG_NOSIGNAL|syscall.MSG_MORE)
	}
	return transfer(syscall.SYS_SENDTO, fd, p, syscall.MSG_NOSIGNAL)
}

func transfer(call, fd uintptr, p []byte, flags uintptr) (int, error) {
	n, _, errno := syscall.RawSyscall6(call, fd, uintptr(unsafe.Pointer(unsafe.SliceData(p))), uintptr(len(p)), flags, 0, 0)
	if errno != 0 {
		return -1, errno
	}
	return int(n), nil
}

// A monitor stands for the runtime's thread of that name. While that sleeps, a goroutine
// that does not pause is never preempted, and the process may not hear from the network.
type monitor struct{ alerted atomic.Bool }

// alert sees to it that the thread is awake within a few milliseconds.
func (m *monitor) alert() {
	if m.alerted.Swap(true) {
		return
	}
	// An ordinary system call wakes it, and then it sleeps no longer than until the next timer.
	time.AfterFunc(10*time.Millisecond, func() { m.alerted.Store(false) })
	_, _, _ = syscall.Syscall(syscall.SYS_GETPID, 0, 0, 0)
}
