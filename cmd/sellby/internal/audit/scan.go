package audit

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"sync"
	"time"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/wire"
)

// keysPerBatch takes a server about a millisecond.
const keysPerBatch = 250

// What PTTL and its kin reply in place of a time.
const (
	replyNoExpiry = -1
	replyMissing  = -2
)

// scan reads the selected database. Each round trip asks about the keys of the last SCAN, and sends the next.
func (n *node) scan(ctx context.Context) error {
	count := keysPerBatch
	if n.Rate > 0 {
		count = min(count, max(1, n.Rate/10))
	}
	defer n.countKeys()
	var names []string
	for cursor := "0"; cursor != "" || len(names) > 0; {
		var next *wire.Exchange
		if cursor != "" {
			next = wire.Command("SCAN", cursor, "COUNT", strconv.Itoa(count))
		}
		if err := n.readKeys(ctx, names, next); err != nil || next == nil {
			return err
		}
		if len(next.Reply.Items) != 2 {
			return cmp.Or(next.Err, errors.New("the reply to SCAN has no cursor"))
		}
		cursor, names = next.Reply.Items[0].Text, names[:0]
		if cursor == "0" {
			cursor = ""
		}
		for _, name := range next.Reply.Items[1].Items {
			n.scanned++
			if !n.hidesUnmatched || n.matches(name.Text) {
				names = append(names, name.Text)
			}
		}
		n.Progress(n.scanned, n.total)
		if err := n.keepToRate(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (s *survey) keepToRate(ctx context.Context) error {
	if s.Rate > 0 {
		due := s.began.Add(time.Duration(float64(s.scanned) / float64(s.Rate) * float64(time.Second)))
		select {
		case <-ctx.Done():
		case <-time.After(time.Until(due)):
		}
	}
	return ctx.Err()
}

// A question is the commands about one key. None of them fetches its value or resets its idle time.
type question struct {
	kind, deadline, size wire.Exchange
	unmatched            bool // then only the deadline is asked for, which the forecast needs
}

// ask puts the question about another key, in the room of the last.
func (q *question) ask(name, timeCommand string) {
	q.kind.Words = append(q.kind.Words[:0], "TYPE", name)
	q.deadline.Words = append(q.deadline.Words[:0], timeCommand, name)
	q.size.Words = append(q.size.Words[:0], "MEMORY", "USAGE", name)
}

// readKeys asks about a batch of keys. A further command, unless nil, goes in the same round trip.
func (n *node) readKeys(ctx context.Context, names []string, further *wire.Exchange) error {
	timeCommand := "PTTL"
	if n.hasExpireTime {
		timeCommand = "PEXPIRETIME"
	}
	for len(n.questions) < len(names) {
		n.questions = append(n.questions, new(question))
	}
	questions, pipeline := n.questions[:len(names)], make([]*wire.Exchange, 0, 3*len(names)+1)
	for i, q := range questions {
		q.ask(names[i], timeCommand)
		q.unmatched = !n.matches(names[i])
		switch {
		case q.unmatched:
			pipeline = append(pipeline, &q.deadline)
		case n.hasSizes:
			pipeline = append(pipeline, &q.kind, &q.deadline, &q.size)
		default:
			pipeline = append(pipeline, &q.kind, &q.deadline)
		}
	}
	if further != nil {
		pipeline = append(pipeline, further)
	}
	var counting sync.WaitGroup
	counting.Go(n.countKeys) // those of the last batch, while the server works on this one
	err := n.conn.Ask(ctx, pipeline...)
	counting.Wait()
	if err != nil {
		return err
	}
	var hashes []*Key
	mayHaveFieldTTLs := n.mayHaveFieldTTLs()
	for i, q := range questions {
		k := n.keyFrom(names[i], q)
		switch {
		case k == nil:
		case k.Type == "hash" && mayHaveFieldTTLs:
			hashes = append(hashes, k)
		default:
			n.uncounted = append(n.uncounted, k)
		}
	}
	switch {
	case len(hashes) == 0:
		return nil
	case n.leavesIdleTimes:
		return n.readHashes(ctx, hashes)
	}
	return n.readEncodings(ctx, hashes)
}

func (n *node) countKeys() {
	for _, k := range n.uncounted {
		n.add(k)
	}
	n.uncounted = n.uncounted[:0]
}

// keyFrom returns nil for a key that was refused, or has gone meanwhile.
func (n *node) keyFrom(name string, q *question) *Key {
	k := &Key{Node: n.index, DB: n.selected, Name: name, Unmatched: q.unmatched}
	switch {
	case q.unmatched && q.deadline.Err != nil:
		n.couldNotSee("The TTLs of keys that do not match, so the forecast may understate the dead keys.")
		n.hidesUnmatched = true
		return nil
	case q.unmatched:
	case q.kind.Err != nil || q.deadline.Err != nil:
		n.unreadable++
		return nil
	default:
		k.Type, k.Bytes = q.kind.Reply.Text, integer(q.size.Reply)
	}
	switch reply := integer(q.deadline.Reply); {
	case reply == replyMissing || k.Type == "none":
		return nil
	case reply == replyNoExpiry:
	case n.hasExpireTime:
		k.Deadline = max(reply, n.report.At) // the key lives, whatever a clock that stands in says
	default:
		k.Deadline = q.deadline.At.Add(n.ahead+time.Millisecond).UnixMilli() + reply
	}
	return k
}
