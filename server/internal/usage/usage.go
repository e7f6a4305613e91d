// Package usage reads what the process consumes, for INFO.
package usage

import (
	"fmt"
	"os"
	"runtime/metrics"
)

// Heap returns the bytes of the process's Go objects, with those not yet collected.
func Heap() int64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}

// Resident returns the bytes of the process that are in memory. Only Linux tells.
func Resident() (bytes int64, ok bool) {
	statm, _ := os.ReadFile("/proc/self/statm")
	var size, pages int64
	_, err := fmt.Sscan(string(statm), &size, &pages)
	return pages * int64(os.Getpagesize()), err == nil
}
