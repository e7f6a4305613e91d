// Package usage reads what the process consumes, for INFO.
package usage

import (
	"fmt"
	"os"
	"runtime/metrics"
	"time"
)

// Heap returns the bytes of the process's Go objects, with those not yet collected.
func Heap() int64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}

// Resident measures how much of the process is in memory: like Redis, at most ten times a second.
type Resident struct {
	pages int64
	at    time.Time
}

// Bytes returns the size. Only Linux tells it.
func (r *Resident) Bytes() (n int64, ok bool) {
	if time.Since(r.at) > 100*time.Millisecond {
		statm, _ := os.ReadFile("/proc/self/statm")
		_, _ = fmt.Sscan(string(statm), new(int64), &r.pages)
		r.at = time.Now()
	}
	return r.pages * int64(os.Getpagesize()), r.pages > 0
}
