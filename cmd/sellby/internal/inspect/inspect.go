// Package inspect reads the TTL of keys and fields from any Redis server, and changes nothing.
package inspect

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/target"
	"github.com/sellby-dev/sellby/cmd/sellby/internal/wire"
	"github.com/sellby-dev/sellby/server/resp"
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

// pipelineKeys is how many keys are asked about in one round trip, which takes a server about a millisecond.
const pipelineKeys = 1000

// A Query says what to ask about each key.
type Query struct {
	Target target.Target
	Fields []string // none asks about the key itself
	Millis bool
	Why    bool // also ask a sellby server for its history
	KeyTTL bool // also ask when the key of a field expires
	Redact bool // show keys and fields by their places, and not their names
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

	keyMillis *int64 // the time left to a field's key, if that goes before the field
}

// An Inspector takes samples. It is for one goroutine.
type Inspector struct {
	Query
	cluster *wire.Cluster
	blank   Sample // what all samples have in common
}

// New returns an inspector that connects when it first asks.
func New(q Query) *Inspector {
	blank := Sample{Target: q.Target.String(), DB: q.Target.Options().DB, Command: "TTL", Unit: "s"}
	if q.Millis {
		blank.Command, blank.Unit = "PTTL", "ms"
	}
	if len(q.Fields) > 0 {
		blank.Command = "H" + blank.Command
	}
	return &Inspector{q, wire.NewCluster(q.Target), blank}
}

// Close closes its connections.
func (in *Inspector) Close() { in.cluster.Close() }

// Match returns the keys that match a pattern, sorted.
func (in *Inspector) Match(ctx context.Context, pattern string) ([]string, error) {
	keys, err := in.cluster.Scan(ctx, pattern)
	if err != nil {
		return nil, errors.New(in.explain(err))
	}
	return keys, nil
}

// A question is a sample in the making, with the commands that it rests on.
type question struct {
	Sample
	names            []string // the key, and any field
	ttl, keyTTL, why *wire.Exchange
}

// questions returns those about the nth key.
func (in *Inspector) questions(key string, n int) (questions []*question) {
	s := in.blank
	s.Key = in.shown(key, "key#", n)
	if len(in.Fields) == 0 {
		return []*question{{Sample: s, names: []string{key}, ttl: wire.Command(s.Command, key)}}
	}
	for i, field := range in.Fields {
		shown := in.shown(field, "field#", i)
		s.Field = &shown
		questions = append(questions, &question{Sample: s, names: []string{key, field}, ttl: wire.Command(s.Command, key, "FIELDS", "1", field)})
	}
	return questions
}

func (in *Inspector) shown(name, prefix string, n int) string {
	if in.Redact {
		return prefix + strconv.Itoa(n+1)
	}
	return name
}

// Samples asks about keys, in pipelines, and yields the samples in their order.
func (in *Inspector) Samples(ctx context.Context, keys []string) iter.Seq[[]Sample] {
	return func(yield func([]Sample) bool) {
		for from := 0; from < len(keys); from += pipelineKeys {
			var questions []*question
			for n := from; n < min(from+pipelineKeys, len(keys)); n++ {
				questions = append(questions, in.questions(keys[n], n)...)
			}
			if !yield(in.ask(ctx, questions)) {
				return
			}
		}
	}
}

func (in *Inspector) ask(ctx context.Context, questions []*question) []Sample {
	var ttls, followUps []*wire.Exchange
	for _, q := range questions {
		ttls = append(ttls, q.ttl)
	}
	in.cluster.Run(ctx, ttls)
	for _, q := range questions {
		in.judge(q)
		if in.Why && (q.State == Missing || q.State == NoExpiry) {
			q.why = wire.Command(append([]string{"SELLBY", "WHY"}, q.names...)...)
			followUps = append(followUps, q.why)
		}
		if in.KeyTTL && q.Field != nil && (q.State == Expiring || q.State == NoExpiry) {
			q.keyTTL = wire.Command("PTTL", q.names[0])
			followUps = append(followUps, q.keyTTL)
		}
	}
	in.cluster.Run(ctx, followUps)
	samples := make([]Sample, len(questions))
	for i, q := range questions {
		if q.keyTTL != nil {
			in.addKeyTTL(q)
		}
		if q.why != nil {
			in.addHistory(q)
		}
		samples[i] = q.Sample
	}
	return samples
}

// judge reads the state from the reply.
func (in *Inspector) judge(q *question) {
	q.Time = q.ttl.At.UTC()
	raw, err := rawTTL(q.ttl, q.Field != nil)
	switch {
	case err != nil:
		q.Error = in.explain(err)
		return
	case raw >= 0:
		q.State = Expiring
	case raw == -1:
		q.State = NoExpiry
	case raw == -2:
		q.State, q.Cause = Missing, unknownCause
	default:
		q.Error = fmt.Sprintf("the server replied %d, which is no TTL", raw)
	}
	q.Raw = &raw
}

func rawTTL(x *wire.Exchange, ofField bool) (int64, error) {
	reply := x.Reply
	switch {
	case ofField && strings.HasPrefix(reply.Text, "ERR unknown command"):
		return 0, fmt.Errorf("the server has no %s: field TTLs came with Redis 7.4 and Valkey 9.0", x.Words[0])
	case x.Err != nil:
		return 0, x.Err
	case ofField && len(reply.Items) != 1:
		return 0, fmt.Errorf("the server gave %d replies for one field", len(reply.Items))
	case ofField:
		reply = reply.Items[0]
	}
	if reply.Kind != resp.Integer {
		return 0, fmt.Errorf("the server's reply to %s is not a number", x.Words[0])
	}
	return strconv.ParseInt(reply.Text, 10, 64)
}

// fail takes back a sample's state, since a further command about it has failed.
func (in *Inspector) fail(q *question, err error) {
	q.State, q.Raw, q.Cause, q.Error = "", nil, "", in.explain(err)
}

// addKeyTTL notes a key's deadline if it comes before the field's.
func (in *Inspector) addKeyTTL(q *question) {
	millis, err := rawTTL(q.keyTTL, false)
	switch {
	case err != nil:
		in.fail(q, err)
	case millis >= 0 && (q.State == NoExpiry || millis < q.millis()):
		q.keyMillis = &millis
	}
}

// millis returns the time left of an expiring sample.
func (s Sample) millis() int64 {
	if s.Unit == "ms" {
		return *s.Raw
	}
	return min(*s.Raw, math.MaxInt64/1000) * 1000
}

// addHistory leaves the cause unknown if the server keeps none, or it explains another state than the present one.
func (in *Inspector) addHistory(q *question) {
	if err := q.why.Err; err != nil && !errors.As(err, new(wire.RefusalError)) {
		in.fail(q, err)
		return
	}
	q.Cause = unknownCause
	cause := wire.Entry(q.why.Reply, "cause")
	if cause != "" && strings.HasPrefix(cause, "ttl_cleared") == (q.State == NoExpiry) {
		q.Cause = cause
		if summary := wire.Entry(q.why.Reply, "summary"); summary != unknownCause {
			q.History = summary
		}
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
