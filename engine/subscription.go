package engine

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sellby-dev/sellby/engine/internal/keyspace"
)

// The errors that end a [Subscription].
const (
	ErrClosed  Error = "ERR the subscription is closed"
	ErrOverrun Error = "ERR the subscription was dropped as it fell too far behind"
)

const expirationOverhead = 80

// An Expiration is a key or a field that reached its deadline and was reclaimed.
type Expiration struct {
	DB       int
	Key      string
	Field    Value // missing if the key itself expired
	Deadline time.Time
}

func (x Expiration) size() int { return expirationOverhead + len(x.Key) + len(x.Field.Text) }

// A Subscription is a queue of expirations. The engine never waits for its
// reader, and one that keeps reading gets all of a mass expiry. One that is over 32 MB behind, and
// has stopped for some seconds or lags by more than the engine has held, gets what was queued, then [ErrOverrun].
type Subscription struct {
	e       *Engine
	backlog keyspace.Backlog

	mu      sync.Mutex // guards the rest, and is taken under the engine's lock or alone
	queue   []Expiration
	bytes   int
	err     error
	arrival chan struct{} // closed to wake the readers that wait
}

// Expirations subscribes to what expires from now on. When [Engine.Advance]
// returns, everything that it expired is queued, in deadline order.
func (e *Engine) Expirations() *Subscription {
	e.core.Lock()
	defer e.core.Unlock()
	s := &Subscription{e: e}
	s.backlog.Stalled = func() { s.end(ErrOverrun) }
	if e.core.Closed() {
		s.end(ErrClosed)
	} else {
		e.subscriptions = append(e.subscriptions, s)
		e.core.Listen(listener{s})
	}
	return s
}

// Next waits for the next expiration.
func (s *Subscription) Next(ctx context.Context) (Expiration, error) {
	for {
		x, arrival, err := s.poll()
		if arrival == nil {
			return x, err
		}
		select {
		case <-arrival:
		case <-ctx.Done():
			return Expiration{}, ctx.Err()
		}
	}
}

// poll returns the result of Next, or else a channel to wait on.
func (s *Subscription) poll() (Expiration, <-chan struct{}, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.queue) > 0 {
		x := s.queue[0]
		s.queue, s.bytes = s.queue[1:], s.bytes-x.size()
		s.backlog.Read(s.bytes)
		return x, nil, nil
	}
	if s.err == nil && s.arrival == nil {
		s.arrival = make(chan struct{})
	}
	return Expiration{}, s.arrival, s.err
}

// Drain returns all that is queued, without waiting. The error says if the subscription has ended.
func (s *Subscription) Drain() ([]Expiration, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	queue := s.queue
	s.queue, s.bytes = nil, 0
	s.backlog.Read(0)
	return queue, s.err
}

// Close ends the subscription. What is queued can still be read.
func (s *Subscription) Close() {
	s.e.core.Lock()
	defer s.e.core.Unlock()
	s.detach()
}

func (s *Subscription) detach() {
	s.e.core.StopListening(listener{s})
	s.e.subscriptions = slices.DeleteFunc(s.e.subscriptions, func(other *Subscription) bool { return other == s })
	s.end(ErrClosed)
}

func (s *Subscription) end(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == nil {
		s.err = err
	}
	s.backlog.Read(0) // which stops its timer
	s.wake()
}

func (s *Subscription) add(x Expiration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.err != nil:
	case !s.backlog.Add(s.e.core, x.size()):
		s.err = ErrOverrun
		s.backlog.Read(0)
	default:
		s.queue, s.bytes = append(s.queue, x), s.bytes+x.size()
	}
	s.wake()
}

func (s *Subscription) wake() {
	if s.arrival != nil {
		close(s.arrival)
		s.arrival = nil
	}
}

// A listener keeps the core's callback out of the methods that users see.
type listener struct{ *Subscription }

func (l listener) Expired(x keyspace.Expiry) {
	l.add(Expiration{x.DB, strings.Clone(x.Key), Value{strings.Clone(x.Field), x.OfField}, time.UnixMilli(int64(x.Deadline))})
}
