package lab

import (
	"context"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	// pollEvery is the resolution of all times. A poll also stands for a client
	// that waits, so that one cheap request a millisecond is all that watching costs.
	pollEvery   = time.Millisecond
	memoryEvery = 20 * time.Millisecond
)

// A sample is what one poll saw. Its time is when the reply came.
type sample struct {
	at, wait           time.Duration
	written, reclaimed int // items
	memory             Memory
}

// A watch follows a trial through counters alone, since touching a key would expire it.
type watch struct {
	*trial
	fieldsBefore Figure
	memoryAt     time.Duration
	latest       sample

	before             sample   // the server as it was when the watch began
	sweeping, after    []sample // until all that is due is gone or time is up, and while lingering
	cpuMillis, cpuLate Figure   // in those two periods
}

func (t *trial) elapsed() time.Duration { return t.server.now().Sub(t.origin) }

func (t *trial) watch(ctx context.Context) (*watch, error) {
	w := &watch{trial: t, fieldsBefore: t.server.section(ctx, "stats").expiredFields()}
	if err := w.poll(ctx, true); err != nil {
		return nil, err
	}
	w.before = w.latest
	cpuBefore := t.server.section(ctx, "cpu").cpuMillis()
	if err := t.server.sleepUntil(ctx, t.origin.Add(-2*pollEvery)); err != nil {
		return nil, err
	}
	var err error
	w.sweeping, err = w.pollUntil(ctx, pollEvery, func() bool {
		last := t.lastDeadline.Load()
		return last != nil && w.latest.written == t.keys*t.itemsPerKey() &&
			(w.latest.reclaimed >= t.due || w.latest.at >= *last+t.Timeout)
	})
	if err != nil {
		return nil, err
	}
	cpuAfter, end := t.server.section(ctx, "cpu").cpuMillis(), w.latest.at+t.Linger
	w.after, err = w.pollUntil(ctx, memoryEvery, func() bool { return w.latest.at >= end })
	w.cpuMillis, w.cpuLate = cpuAfter-cpuBefore, t.server.section(ctx, "cpu").cpuMillis()-cpuAfter
	return w, err
}

func (w *watch) pollUntil(ctx context.Context, every time.Duration, done func() bool) (samples []sample, err error) {
	ticker := time.NewTicker(every)
	defer ticker.Stop()
	for {
		if err := w.poll(ctx, every >= memoryEvery || w.latest.at-w.memoryAt >= memoryEvery); err != nil {
			return nil, err
		}
		samples = append(samples, w.latest)
		if done() {
			return samples, nil
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-ticker.C:
		}
	}
}

// poll makes one round trip, so that no stall of the server goes untimed.
func (w *watch) poll(ctx context.Context, withMemory bool) error {
	var (
		pipe          = w.server.Pipeline()
		size          *redis.IntCmd
		stats, memory *redis.StringCmd
	)
	if w.fields > 0 {
		stats = pipe.Info(ctx, "stats")
	} else {
		size = pipe.DBSize(ctx)
	}
	if withMemory {
		memory = pipe.Info(ctx, "memory")
	}
	// Writes in flight are not counted yet, so what was reclaimed is never overstated.
	s, sent := &w.latest, w.elapsed()
	s.written = int(w.written.Load()) * w.itemsPerKey()
	_, _ = pipe.Exec(ctx) // only the count must succeed
	s.at = w.elapsed()
	s.wait = s.at - sent
	if withMemory {
		s.memory, w.memoryAt = parseInfo(memory.Val()).memory(), s.at
	}
	if stats != nil {
		s.reclaimed = int(parseInfo(stats.Val()).expiredFields() - w.fieldsBefore)
		return stats.Err()
	}
	s.reclaimed = max(s.reclaimed, s.written-int(size.Val()))
	return size.Err()
}
