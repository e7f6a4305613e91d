package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os/exec"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/target"
)

// BuiltIn is the target of a result whose server the lab started.
const BuiltIn = "built-in"

// A server is a connection to an empty server that is fit to be measured.
type server struct {
	*redis.Client
	target   target.Target
	child    *exec.Cmd // if the lab started it
	software string
	ahead    time.Duration // of our clock
}

func connect(ctx context.Context, t target.Target) (*server, error) {
	o := t.Options()
	o.ReadTimeout = cmp.Or(o.ReadTimeout, 30*time.Second) // a long stall is a result, not a failure
	s := &server{Client: redis.NewClient(o), target: t}
	if err := s.examine(ctx); err != nil {
		s.close()
		return nil, fmt.Errorf("%v: %s", t, t.Explain(err))
	}
	return s, nil
}

func (s *server) close() {
	_ = s.Close()
	if s.child != nil {
		kill(s.child)
	}
}

func (s *server) location() string {
	if s.child != nil {
		return BuiltIn
	}
	return s.target.String()
}

func (s *server) examine(ctx context.Context) error {
	keys, err := s.DBSize(ctx).Result()
	if err != nil {
		return err
	}
	about := parseInfo(s.Info(ctx).Val())
	for name, census := range about {
		if strings.HasPrefix(name, "db") && strings.HasPrefix(census, "keys=") && !strings.HasPrefix(census, "keys=0") {
			keys++
		}
	}
	switch {
	case keys > 0:
		return errors.New("it holds keys, and the lab runs only on an empty server")
	case about["cluster_enabled"] == "1":
		return errors.New("it is a node of a cluster, and the lab runs only on a standalone server")
	case about["role"] == "slave":
		return errors.New("it is a replica, which takes no writes")
	case about["sellby_clock_frozen"] == "1":
		return errors.New("its clock is frozen, so nothing would expire: send it SELLBY RESUME")
	}
	s.software = target.Printable(cmp.Or(about.software(), s.target.Options().Addr))
	s.compareClocks(ctx)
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
