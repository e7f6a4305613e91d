package main

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/sellby-dev/sellby/engine"
)

// followData keeps the size of the process close to that of the engine's data, until ctx ends.
func followData(ctx context.Context, e *engine.Engine) {
	if os.Getenv("GOGC") == "" {
		afterEachCollection(ctx, paceCollector)
	}
	afterShrinking(ctx, e, debug.FreeOSMemory)
}

// afterShrinking calls act each time that much of the data has gone, until ctx ends.
// Left alone, the runtime collects only as more is allocated, or every two minutes.
func afterShrinking(ctx context.Context, e *engine.Engine, act func()) {
	const settling = 300 * time.Millisecond // more is likely to follow
	shrunk := e.Shrunk()
	var settled <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-shrunk:
			if settled == nil {
				settled = time.After(settling)
			}
		case <-settled:
			settled = nil
			act()
		}
	}
}

func afterEachCollection(ctx context.Context, act func()) {
	runtime.AddCleanup(new(*byte), func(struct{}) {
		if ctx.Err() == nil {
			act()
			afterEachCollection(ctx, act)
		}
	}, struct{}{})
}

func paceCollector() {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	metrics.Read(samples)
	debug.SetGCPercent(gcPercent(samples[0].Value.Uint64(), samples[1].Value.Uint64()))
}

// gcPercent returns how far the heap may grow before the next collection. By default that is
// as much again, to pay for visiting it. But most of the data has no pointers, and is never visited.
func gcPercent(live, withPointers uint64) int {
	const leastGrowth = 4 << 20
	growth := max(live/12+withPointers, leastGrowth)
	return int(min(100*growth/max(live, 1), 100))
}
