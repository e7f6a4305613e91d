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

// settling is how long memory is kept after a burst of work, since more is likely to follow.
const settling = 300 * time.Millisecond

// followData keeps the process close to the size of its data, until ctx ends. Left alone, the runtime lets
// the heap grow to twice that, and collects only as more is allocated. No timer runs while the server is idle.
func followData(ctx context.Context, e *engine.Engine) {
	collected := make(chan struct{}, 1)
	afterEachCollection(ctx, func() {
		if os.Getenv("GOGC") == "" {
			debug.SetGCPercent(gcPercent(metric("/gc/heap/live:bytes"), metric("/gc/scan/heap:bytes")))
		}
		select {
		case collected <- struct{}{}:
		default:
		}
	})
	go afterSettling(ctx, collected, returnGarbage)
	afterSettling(ctx, e.Shrunk(), func(uint64) (done bool) {
		debug.FreeOSMemory()
		return true
	})
}

// afterSettling calls act a while after each signal, and then at that interval until it is
// done. It tells act how many bytes were allocated during the wait.
func afterSettling(ctx context.Context, signals <-chan struct{}, act func(allocated uint64) (done bool)) {
	const allocations = "/gc/heap/allocs:bytes"
	var settled <-chan time.Time
	var before uint64
	for {
		select {
		case <-ctx.Done():
			return
		case <-signals:
			if settled != nil {
				continue
			}
		case <-settled:
			if act(metric(allocations) - before) {
				settled = nil
				continue
			}
		}
		settled, before = time.After(settling), metric(allocations)
	}
}

// returnGarbage gives back what a burst of work has left behind, once that is over.
func returnGarbage(allocated uint64) (done bool) {
	const quiet, worthReturning = 64 << 10, 1 << 20
	if allocated > quiet {
		return false
	}
	held := metric("/memory/classes/heap/objects:bytes") + metric("/memory/classes/heap/free:bytes")
	if held > metric("/gc/heap/live:bytes")+worthReturning {
		debug.FreeOSMemory()
	}
	return true
}

func afterEachCollection(ctx context.Context, act func()) {
	runtime.AddCleanup(new(*byte), func(struct{}) {
		if ctx.Err() == nil {
			act()
			afterEachCollection(ctx, act)
		}
	}, struct{}{})
}

func metric(name string) uint64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// gcPercent returns how far the heap may grow before the next collection. By default that is
// as much again, to pay for visiting it. But most of the data has no pointers, and is never visited.
func gcPercent(live, withPointers uint64) int {
	const leastGrowth = 4 << 20
	growth := max(live/8+2*withPointers, leastGrowth)
	return int(min(100*growth/max(live, 1), 100))
}
