package lab

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/errgroup"
)

// The steady load: a read for every five writes and, unless the workload has a TTL, short ones from 50 to 500 ms.
const (
	batchesPerSecond = 500
	writesPerRead    = 5
	shortestTTL      = 50 * time.Millisecond
	longestTTL       = 500 * time.Millisecond

	eventsSetting = "notify-keyspace-events"
)

// steadily watches while it writes. Counts cannot tell which of many deadlines
// a reclaimed key had, so here the lag comes from expiry events.
func (t *trial) steadily(ctx context.Context) (Result, error) {
	events := t.subscribe(ctx)
	t.origin = t.server.now()
	var (
		w    *watch
		gone []departure
	)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return t.churn(ctx) })
	if events != nil {
		context.AfterFunc(ctx, func() { _ = events.Close() }) // the group ends ctx, at the latest in Wait
		group.Go(func() error {
			gone = t.listen(ctx, events)
			return nil
		})
	}
	group.Go(func() (err error) {
		if w, err = t.watch(ctx); err == nil && events != nil {
			return events.Unsubscribe(ctx) // which is confirmed after the last event
		}
		return err
	})
	if err := group.Wait(); err != nil {
		return Result{}, err
	}
	var lags []time.Duration
	for _, d := range gone {
		if n := d.key / t.dueEvery; n < len(t.deadlines) {
			lags = append(lags, max(0, d.at-t.deadlines[n]))
		}
	}
	slices.Sort(lags)
	slices.Sort(t.deadlines)
	result := t.summarize(w)
	result.Lag = spreadOf(func(share float64) Figure { return percentile(lags, t.due, share) })
	return result, nil
}

func (t *trial) churn(ctx context.Context) error {
	pipe, random := t.server.Pipeline(), rand.New(rand.NewPCG(1, 1))
	writesPerBatch := max(1, min(t.Rate/batchesPerSecond, batchBytes/len(t.value)))
	for from := 0; from < t.keys; from += writesPerBatch {
		if err := t.server.sleepUntil(ctx, t.origin.Add(time.Duration(from)*time.Second/time.Duration(t.Rate))); err != nil {
			return err
		}
		now, to := t.server.now(), min(from+writesPerBatch, t.keys)
		for n := from; n < to; n++ {
			ttl := cmp.Or(t.TTL, shortestTTL+scatter(n, longestTTL-shortestTTL))
			deadline := now.Add(ttl).Truncate(time.Millisecond)
			t.write(ctx, pipe, n, deadline)
			if after, due := t.dueAfter(n); due {
				t.deadlines = append(t.deadlines, deadline.Add(after).Sub(t.origin))
			}
			if n%writesPerRead == 0 {
				pipe.Get(ctx, t.key(random.IntN(n+1)))
			}
		}
		if err := t.send(ctx, pipe, to); err != nil {
			return err
		}
	}
	last := slices.Max(t.deadlines)
	t.lastDeadline.Store(&last)
	return nil
}

// turnEventsOn reports whether the server now announces expired keys.
func (t *trial) turnEventsOn(ctx context.Context) bool {
	old, ok := t.server.ConfigGet(ctx, eventsSetting).Val()[eventsSetting]
	switch {
	case !ok:
		return false
	case strings.Contains(old, "E") && strings.ContainsAny(old, "Ax"):
		return true
	case strings.Contains(old, "A"): // which hides the classes n, o and c, so the setting could not be put back
		return false
	}
	// Without a refusal, the setting may have changed although no reply came.
	if err := t.server.ConfigSet(ctx, eventsSetting, old+"Ex").Err(); errors.As(err, new(redis.Error)) {
		return false
	}
	t.oldEvents = &old
	return true
}

// subscribe returns nil if expiry events are not to be had.
func (t *trial) subscribe(ctx context.Context) *redis.PubSub {
	if !t.turnEventsOn(ctx) {
		return nil
	}
	events := t.server.Subscribe(ctx, "__keyevent@"+strconv.Itoa(t.server.Options().DB)+"__:expired")
	if _, err := events.ReceiveTimeout(ctx, t.server.Options().ReadTimeout); err != nil {
		_ = events.Close()
		return nil
	}
	return events
}

// A departure is the news that a key was reclaimed.
type departure struct {
	key int
	at  time.Duration
}

// listen collects events until the subscription ends.
func (t *trial) listen(ctx context.Context, events *redis.PubSub) (gone []departure) {
	for {
		received, _ := events.Receive(ctx)
		message, ok := received.(*redis.Message)
		if !ok {
			return gone
		}
		digits, ours := strings.CutPrefix(message.Payload, t.prefix)
		if n, err := strconv.ParseUint(digits, 10, 31); ours && err == nil {
			gone = append(gone, departure{int(n), t.elapsed()})
		}
	}
}
