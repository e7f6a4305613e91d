package sellbytest

import (
	"runtime"
	"time"
)

// inBubble relies on the clock of testing/synctest having no monotonic reading.
func inBubble() bool {
	now := time.Now()
	return now == now.Round(0) //nolint:staticcheck // Equal ignores the monotonic reading
}

// emptyPools drops all that any sync.Pool holds. go-redis pools timers, and one
// that outlives its bubble crashes the program when another test takes it.
func emptyPools() {
	runtime.GC()
	runtime.GC()
}
