package keyspace

import "syscall"

// yieldThread lets a thread that was woken on this core run now. Linux would make it wait several milliseconds.
func yieldThread() { _, _, _ = syscall.Syscall(syscall.SYS_SCHED_YIELD, 0, 0, 0) }
