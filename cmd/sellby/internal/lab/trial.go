package lab

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	batch      = 1000      // keys to a round trip
	batchBytes = 256 << 10 // of values, so that the server's buffers stay small
	// calm is the least time between loading and the deadline. Redis updates its resident size every 100 ms.
	calm = 150 * time.Millisecond
)

var errUnsupported = errors.New("not supported")

// A trial is one scenario on one server.
type trial struct {
	Plan
	Scenario
	server        *server
	jitter        time.Duration
	prefix, value string
	keys, due     int
	loads         int          // the attempts at loading
	sent          int          // the keys that may exist
	written       atomic.Int64 // the keys whose writes were acknowledged

	oldEvents *string // the setting to restore, if it was changed

	origin time.Time // of the samples' times: the deadline, or the first write of a steady load
	// deadlines are those of the due items, after the origin. They are sorted once all are known.
	deadlines []time.Duration
	// lastDeadline is known once everything is written.
	lastDeadline atomic.Pointer[time.Duration]
}

func newTrial(p Plan, s *server, scenario Scenario, jitter time.Duration) *trial {
	t := &trial{Plan: p, Scenario: scenario, server: s, jitter: jitter, loads: 1, prefix: "sb" + rand.Text()[:5] + ":"}
	t.keys = p.Items / t.itemsPerKey()
	t.value = strings.Repeat("0123456789abcdef", p.ValueBytes/16+1)[:p.ValueBytes]
	duePerKey := max(1, t.fields/t.dueEvery)
	for n := range t.keys {
		after, due := t.dueAfter(n)
		if due {
			t.due += duePerKey
		}
		if due && !t.Steady && (jitter > 0 || t.shape != nil) {
			t.deadlines = append(t.deadlines, slices.Repeat([]time.Duration{after}, duePerKey)...)
		}
	}
	slices.Sort(t.deadlines)
	return t
}

func (t *trial) key(n int) string { return fmt.Sprintf("%s%08d", t.prefix, n) }

// run measures, and then leaves the server as it was, even if ctx has ended.
func (t *trial) run(ctx context.Context) (Result, error) {
	empty := t.server.section(ctx, "memory").memory()
	measure := t.atOnce
	if t.Steady {
		measure = t.steadily
	}
	result, err := measure(ctx)
	if err == nil {
		err = t.server.checkNothingEvicted(ctx)
	}
	switch {
	case ctx.Err() != nil:
		err = errors.New("interrupted")
	case errors.Is(err, errUnsupported):
		result, err = t.unsupported(err), nil
	case err != nil:
		err = errors.New(t.server.target.Explain(err))
	}
	result.Empty, result.ResidentPerItem = empty, NotAvailable
	if !t.Steady { // a steady load never has all its items there at once
		result.ResidentPerItem = (result.Loaded.Resident - empty.Resident) / Figure(result.Items)
	}
	if t.server.child == nil {
		err = errors.Join(err, t.cleanUp(ctx))
	}
	if t.server.child == nil && err == nil {
		err = t.server.checkNoOtherKeys(ctx)
	}
	return result, err
}

// cleanUp starts again, with less patience, if the lab is interrupted meanwhile.
func (t *trial) cleanUp(ctx context.Context) error {
	if ctx.Err() == nil {
		if err := t.restore(ctx, t.server.Client); ctx.Err() == nil {
			return err
		}
	}
	client := t.server.impatientClient()
	defer client.Close()
	return t.restore(context.WithoutCancel(ctx), client)
}

func (t *trial) restore(ctx context.Context, client *redis.Client) (err error) {
	if t.oldEvents != nil {
		if failure := client.ConfigSet(ctx, eventsSetting, *t.oldEvents).Err(); failure != nil {
			err = fmt.Errorf("could not set %s back to %q: %s", eventsSetting, *t.oldEvents, t.server.target.Explain(failure))
		}
	}
	if failure := t.removeKeys(ctx, client); failure != nil {
		err = errors.Join(err, fmt.Errorf("could not remove the keys %s*, which expire within 5 hours: %s",
			t.prefix, t.server.target.Explain(failure)))
	}
	return err
}

func (t *trial) removeKeys(ctx context.Context, client *redis.Client) error {
	for from := 0; from < t.sent; from += batch {
		var keys []string
		for n := from; n < min(from+batch, t.sent); n++ {
			keys = append(keys, t.key(n))
		}
		if err := client.Del(ctx, keys...).Err(); err != nil {
			return err
		}
	}
	return nil
}

// atOnce loads everything, and watches from the deadline on.
func (t *trial) atOnce(ctx context.Context) (Result, error) {
	if t.fields > 0 && !t.server.section(ctx, "stats").expiredFields().Known() {
		return Result{}, fmt.Errorf("%w: INFO does not count expired fields", errUnsupported)
	}
	if err := t.loadInTime(ctx); err != nil {
		return Result{}, err
	}
	var last time.Duration
	if len(t.deadlines) > 0 {
		last = t.deadlines[len(t.deadlines)-1]
	}
	t.lastDeadline.Store(&last)
	if err := t.server.sleepUntil(ctx, t.origin.Add(-calm/5)); err != nil {
		return Result{}, err
	}
	w, err := t.watch(ctx)
	if err != nil {
		return Result{}, err
	}
	return t.summarize(w), nil
}

// loadInTime needs the deadline before it knows how long loading takes. It
// estimates that from a first few keys, and starts again if it was wrong.
func (t *trial) loadInTime(ctx context.Context) error {
	pilot := min(t.keys, 10*batch/t.itemsPerKey())
	took, err := t.load(ctx, pilot, t.server.now().Add(time.Hour))
	took = took / time.Duration(pilot) * time.Duration(t.keys)
	for ; err == nil; t.loads++ {
		if t.loads > 4 {
			return errors.New("the server's speed is too uneven to load it before a deadline")
		}
		t.origin = t.server.now().Add(time.Duration(t.loads) * 2 * (took + calm)).Truncate(time.Millisecond)
		took, err = t.load(ctx, t.keys, t.origin)
		runtime.GC() // now, rather than while waits are timed
		if t.origin.Sub(t.server.now()) >= calm {
			break
		}
	}
	return err
}

func (t *trial) load(ctx context.Context, keys int, deadline time.Time) (time.Duration, error) {
	began, pipe := time.Now(), t.server.Pipeline()
	for n := range keys {
		t.write(ctx, pipe, n, deadline)
		if pipe.Len() >= batch || pipe.Len()*len(t.value) >= batchBytes || n == keys-1 {
			if err := t.send(ctx, pipe, n+1); err != nil {
				return 0, err
			}
		}
	}
	return time.Since(began), nil
}

// send runs a pipeline, after which the first so many keys have been written.
func (t *trial) send(ctx context.Context, pipe redis.Pipeliner, keys int) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	t.sent = max(t.sent, keys)
	commands, err := pipe.Exec(ctx)
	for i := 0; errors.Is(err, redis.Nil) && i < len(commands); i++ { // a read that missed may hide a later failure
		err = cmp.Or(commands[i].Err(), err)
	}
	switch {
	case err == nil || errors.Is(err, redis.Nil):
		t.written.Store(int64(keys))
		return nil
	case strings.HasPrefix(err.Error(), "ERR unknown command") || strings.HasPrefix(err.Error(), "ERR syntax"):
		return fmt.Errorf("%w: %s", errUnsupported, t.server.target.Explain(err))
	}
	return err
}
