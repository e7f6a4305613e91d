// Package inspect reads the TTL of keys and fields from any Redis server, and changes nothing.
package inspect

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/target"
)

// A State is what a TTL says of a key or a field.
type State string

// The states.
const (
	Missing  State = "missing"
	NoExpiry State = "no_expiry"
	Expiring State = "expiring"
)

const unknownCause = "unknown"

// A Query says what to ask about each key.
type Query struct {
	Target target.Target
	Keys   []string
	Field  *string // nil asks about the key itself
	Millis bool
	Why    bool // also ask a sellby server for its history
	Redact bool // show keys by their place in Keys, and not the field
}

// A Sample is the outcome of one query: a state or an error, never both.
type Sample struct {
	Time    time.Time `json:"time"` // when the reply came
	Target  string    `json:"target"`
	DB      int       `json:"db"`
	Key     string    `json:"key"`
	Field   *string   `json:"field,omitempty"`
	Command string    `json:"command"`
	Raw     *int64    `json:"raw,omitempty"`
	Unit    string    `json:"unit"`
	State   State     `json:"state,omitempty"`
	Cause   string    `json:"cause,omitempty"`
	History string    `json:"history,omitempty"` // the cause in words
	Error   string    `json:"error,omitempty"`
}

// An Inspector takes samples. It is for one goroutine.
type Inspector struct {
	Query
	client redis.UniversalClient
}

// New returns an inspector that connects when it first asks.
func New(q Query) *Inspector { return &Inspector{q, redis.NewClient(q.Target.Options())} }

// Close closes its connections.
func (in *Inspector) Close() { _ = in.client.Close() }

// blank returns the part of the nth key's sample that is known before asking.
func (q Query) blank(n int) Sample {
	s := Sample{Target: q.Target.String(), DB: q.Target.Options().DB, Key: q.Keys[n], Field: q.Field, Command: "TTL", Unit: "s"}
	if q.Millis {
		s.Command, s.Unit = "PTTL", "ms"
	}
	if q.Field != nil {
		s.Command = "H" + s.Command
	}
	if q.Redact {
		s.Key = fmt.Sprint("key#", n+1)
	}
	if q.Redact && q.Field != nil {
		s.Field = new("field#1")
	}
	return s
}

// Sample asks about the nth key.
func (in *Inspector) Sample(ctx context.Context, n int) Sample {
	s, key := in.blank(n), in.Keys[n]
	raw, err := in.ttl(ctx, s.Command, key)
	if in.joinCluster(err) {
		raw, err = in.ttl(ctx, s.Command, key)
	}
	s.Time = time.Now().UTC()
	switch {
	case err != nil:
		s.Error = in.explain(err)
		return s
	case raw >= 0:
		s.State = Expiring
	case raw == -1:
		s.State = NoExpiry
	case raw == -2:
		s.State, s.Cause = Missing, unknownCause
	default:
		s.Error = fmt.Sprintf("the server replied %d, which is no TTL", raw)
	}
	s.Raw = &raw
	if in.Why && (s.State == Missing || s.State == NoExpiry) {
		in.addHistory(ctx, &s, key)
	}
	return s
}

func (in *Inspector) ttl(ctx context.Context, command, key string) (int64, error) {
	if in.Field == nil {
		return in.client.Do(ctx, command, key).Int64()
	}
	replies, err := in.client.Do(ctx, command, key, "FIELDS", 1, *in.Field).Int64Slice()
	switch {
	case err == nil && len(replies) == 1:
		return replies[0], nil
	case err == nil:
		err = fmt.Errorf("the server gave %d replies for one field", len(replies))
	case redis.HasErrorPrefix(err, "unknown command"):
		err = fmt.Errorf("the server has no %s: field TTLs came with Redis 7.4 and Valkey 9.0", command)
	}
	return 0, err
}

// joinCluster changes to a client that knows every node, at the first redirection.
func (in *Inspector) joinCluster(err error) bool {
	_, single := in.client.(*redis.Client)
	addr, redirected := redis.IsMovedError(err)
	if !redirected {
		addr, redirected = redis.IsAskError(err)
	}
	if !single || !redirected {
		return false
	}
	o := in.Target.Options()
	if o.Network == "tcp" {
		addr = o.Addr
	}
	in.Close()
	in.client = redis.NewClusterClient(&redis.ClusterOptions{
		Addrs: []string{addr}, Username: o.Username, Password: o.Password, TLSConfig: o.TLSConfig, Protocol: o.Protocol,
		DialTimeout: o.DialTimeout, DialerRetries: o.DialerRetries, ReadTimeout: o.ReadTimeout,
		DisableIdentity: true, MaintNotificationsConfig: o.MaintNotificationsConfig,
	})
	return true
}

// addHistory leaves the cause unknown if the server keeps none, or it explains another state than the present one.
func (in *Inspector) addHistory(ctx context.Context, s *Sample, key string) {
	why := redis.NewMapStringInterfaceCmd(ctx, "SELLBY", "WHY", key)
	if in.Field != nil {
		why = redis.NewMapStringInterfaceCmd(ctx, "SELLBY", "WHY", key, *in.Field)
	}
	err := in.client.Process(ctx, why)
	if _, refused := errors.AsType[redis.Error](err); err != nil && !refused {
		s.State, s.Raw, s.Cause, s.Error = "", nil, "", in.explain(err)
		return
	}
	s.Cause = unknownCause
	cause, _ := why.Val()["cause"].(string)
	if cause != "" && cause != unknownCause && strings.HasPrefix(cause, "ttl_cleared") == (s.State == NoExpiry) {
		s.Cause = cause
		s.History, _ = why.Val()["summary"].(string)
	}
}

// quoted matches what a server's error repeats of a command, such as a key that a user may not read.
var quoted = regexp.MustCompile(`'.*'`)

func (in *Inspector) explain(err error) string {
	text := in.Target.Explain(err)
	if in.Redact {
		return quoted.ReplaceAllString(text, "'***'")
	}
	return text
}
