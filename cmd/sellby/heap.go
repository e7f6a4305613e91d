package main

import (
	"context"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"

	"github.com/sellby-dev/sellby/engine"
)

// settling is how long memory is kept after a burst of work, since more is likely to follow.
const settling = 300 * time.Millisecond

// followData keeps the process close to the size of its data, until ctx ends. Left alone, the runtime lets
// the heap grow to twice that, and collects only as more is allocated. No timer runs while the server is idle.
func followData(ctx context.Context, e *engine.Engine) {
	var maxMemory atomic.Int64 // as last seen, since a script can keep the engine locked through many collections
	collected := make(chan struct{}, 1)
	afterEachCollection(ctx, func() {
		live := metric("/gc/heap/live:bytes")
		if os.Getenv("GOGC") == "" {
			debug.SetGCPercent(gcPercent(live, metric("/gc/scan/heap:bytes")))
		}
		if os.Getenv("GOMEMLIMIT") == "" {
			debug.SetMemoryLimit(softLimit(maxMemory.Load(), live, runtimeOverhead()))
		}
		select {
		case collected <- struct{}{}:
		default:
		}
	})
	go afterSettling(ctx, collected, func(allocated uint64) (done bool) {
		maxMemory.Store(e.Memory().Limit)
		return returnGarbage(allocated)
	})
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

// leastGrowth keeps a small heap from being collected all the time.
const leastGrowth = 4 << 20

// gcPercent returns how far the heap may grow before the next collection. By default that is
// as much again, to pay for visiting it. But most of the data has no pointers, and is never visited.
func gcPercent(live, withPointers uint64) int {
	growth := max(live/8+2*withPointers, leastGrowth)
	return int(min(100*growth/max(live, 1), 100))
}

// softLimit holds a process to twice its maxmemory, if it has one. It always leaves room
// above what is in use, without which the runtime would collect without pause.
func softLimit(maxMemory int64, live, overhead uint64) int64 {
	if maxMemory == 0 || maxMemory > math.MaxInt64/2 {
		return math.MaxInt64
	}
	return max(2*maxMemory, int64(overhead+live+max(live/8, 2*leastGrowth)))
}

// runtimeOverhead returns the memory that holds no object and that no collection can give back.
func runtimeOverhead() uint64 {
	const classes = "/memory/classes/"
	samples := []metrics.Sample{
		{Name: classes + "total:bytes"}, {Name: classes + "heap/objects:bytes"}, {Name: classes + "heap/free:bytes"}, {Name: classes + "heap/released:bytes"},
	}
	metrics.Read(samples)
	return samples[0].Value.Uint64() - samples[1].Value.Uint64() - samples[2].Value.Uint64() - samples[3].Value.Uint64()
}
