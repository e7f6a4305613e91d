package main

import (
	"context"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/sellby-dev/sellby/engine"
)

// afterMassExpiry calls act each time that much of the data has expired, until
// ctx ends. It runs no timer while nothing expires.
func afterMassExpiry(ctx context.Context, e *engine.Engine, act func()) {
	const interval = 200 * time.Millisecond
	var seen, gone int64 // the engine's count at the last look, and its growth since act was called
	for awaitExpiry(ctx, e, seen) == nil {
		for subsided := false; !subsided; {
			select {
			case <-ctx.Done():
				return
			case <-time.After(interval):
			}
			total := expiredItems(e)
			recent := max(0, total-seen) // CONFIG RESETSTAT takes the count back
			seen, gone = total, gone+recent
			subsided = recent <= gone/100
		}
		if gone > keyCount(e)/4 {
			act()
			gone = 0
		}
	}
}

// awaitExpiry returns once the count of expired items differs from seen.
// It subscribes only for that long, as a subscription slows the sweep.
func awaitExpiry(ctx context.Context, e *engine.Engine, seen int64) (err error) {
	expirations := e.Expirations()
	defer expirations.Close()
	if expiredItems(e) == seen {
		_, err = expirations.Next(ctx)
	}
	return err
}

func expiredItems(e *engine.Engine) int64 {
	stats := e.Stats()
	return stats.ExpiredKeys + stats.ExpiredFields
}

func keyCount(e *engine.Engine) (n int64) {
	for i := range engine.Databases {
		n += int64(e.DB(i).Census().Keys)
	}
	return n
}

// returnMemory gives the unused part of a large heap back to the system. Left
// alone, the runtime collects only as more is allocated, or every two minutes.
func returnMemory() {
	const small = 8 << 20
	var heap runtime.MemStats
	runtime.ReadMemStats(&heap)
	if heap.HeapSys-heap.HeapReleased > small {
		debug.FreeOSMemory()
	}
}
