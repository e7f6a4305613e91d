package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/target"
)

// The targets of results whose server the lab started.
const (
	BuiltIn  = "built-in"
	Launched = "started by the lab"
)

// A server is a connection to an empty server that is fit to be measured.
type server struct {
	*redis.Client
	target     target.Target
	child      *child // if the lab started it
	software   string
	hz, effort Figure
	ahead      time.Duration // of our clock
	evicted    Figure        // its count of evicted keys at the start

	stopWatching func() bool // for an interruption
}

// farewell is how long a request may take once the lab is interrupted.
const farewell = time.Second

// connect returns a server that is fit for a load of so many bytes.
func connect(ctx context.Context, t target.Target, loadBytes int) (*server, error) {
	o := t.Options()
	o.ReadTimeout = cmp.Or(o.ReadTimeout, 30*time.Second) // a long stall is a result, not a failure
	s := &server{Client: redis.NewClient(o), target: t}
	// go-redis goes on waiting for a reply when its context ends, but not when it is closed.
	s.stopWatching = context.AfterFunc(ctx, func() { time.AfterFunc(farewell, func() { _ = s.Close() }) })
	if err := s.examine(ctx, loadBytes); err != nil {
		s.close()
		return nil, fmt.Errorf("%v: %s", t, t.Explain(cmp.Or(ctx.Err(), err)))
	}
	return s, nil
}

func (s *server) close() {
	s.stopWatching()
	_ = s.Close()
	if s.child != nil {
		s.child.end()
	}
}

// impatientClient returns a client for cleaning up after an interruption.
func (s *server) impatientClient() *redis.Client {
	o := s.target.Options()
	o.ReadTimeout = farewell
	o.Dialer = func(ctx context.Context, _, addr string) (net.Conn, error) {
		ctx, cancel := context.WithTimeout(ctx, farewell)
		defer cancel()
		return s.target.Dial(ctx, addr)
	}
	return redis.NewClient(o)
}

func (s *server) examine(ctx context.Context, loadBytes int) error {
	text, err := s.Info(ctx).Result()
	if err != nil {
		return fmt.Errorf("the lab needs INFO to tell that the server is safe to load: %w", err)
	}
	about := parseInfo(text)
	if err := about.checkFitness(loadBytes); err != nil {
		return err
	}
	s.evicted = about.figure("evicted_keys")
	s.software = target.Printable(cmp.Or(about.software(), s.target.Options().Addr))
	s.hz, s.effort = about.figure("hz"), s.setting(ctx, "active-expire-effort")
	if !s.hz.Known() {
		s.hz = s.setting(ctx, "hz")
	}
	s.compareClocks(ctx)
	return nil
}

func (s *server) setting(ctx context.Context, name string) Figure {
	return info(s.ConfigGet(ctx, name).Val()).figure(name)
}

// checkNothingEvicted fails if the server has evicted keys since the lab connected, as those would count as reclaimed.
func (s *server) checkNothingEvicted(ctx context.Context) error {
	switch evicted := s.section(ctx, "stats").figure("evicted_keys") - s.evicted; {
	case !evicted.Known():
		return errors.New("the run is void, since INFO no longer tells whether keys were evicted")
	case evicted != 0:
		return fmt.Errorf("the run is void, since the server evicted %.0f keys meanwhile", evicted)
	}
	return nil
}

// checkNoOtherKeys fails if keys are left once the lab has removed its own, as those would count as not reclaimed.
func (s *server) checkNoOtherKeys(ctx context.Context) error {
	if s.section(ctx, "keyspace").holdsKeys() {
		return errors.New("the run is void, since another client wrote keys meanwhile")
	}
	return nil
}

// compareClocks trusts the quickest of a few round trips. A server without TIME is taken to share our clock.
func (s *server) compareClocks(ctx context.Context) {
	quickest := time.Duration(math.MaxInt64)
	for range 10 {
		sent := time.Now()
		theirs, err := s.Time(ctx).Result()
		if trip := time.Since(sent); err == nil && trip < quickest {
			quickest, s.ahead = trip, theirs.Sub(sent.Add(trip/2))
		}
	}
}

// now is the time on the server's clock.
func (s *server) now() time.Time { return time.Now().Add(s.ahead) }

func (s *server) sleepUntil(ctx context.Context, t time.Time) error {
	select {
	case <-ctx.Done():
	case <-time.After(t.Sub(s.now())):
	}
	return ctx.Err()
}
