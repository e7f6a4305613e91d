//go:build unix

package usage

import (
	"syscall"
	"time"
)

// CPU returns the processor time that the process has used.
func CPU() (user, system time.Duration, ok bool) {
	var r syscall.Rusage
	err := syscall.Getrusage(syscall.RUSAGE_SELF, &r)
	return time.Duration(r.Utime.Nano()), time.Duration(r.Stime.Nano()), err == nil
}
