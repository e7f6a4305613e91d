package audit

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/wire"
	"github.com/sellby-dev/sellby/server/resp"
)

// Each of these takes a server about a millisecond.
const (
	keysPerBatch   = 250
	fieldsPerBatch = 1000
)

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
			if n.matches(name.Text) {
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
type question struct{ kind, deadline, size wire.Exchange }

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
		pipeline = append(pipeline, &q.kind, &q.deadline)
		if n.hasSizes {
			pipeline = append(pipeline, &q.size)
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
	for i, q := range questions {
		if q.kind.Err != nil || q.deadline.Err != nil {
			n.unreadable++
			continue
		}
		k := n.keyFrom(names[i], q)
		switch {
		case k == nil:
		case k.Type == "hash" && n.readsFields():
			hashes = append(hashes, k)
		default:
			n.uncounted = append(n.uncounted, k)
		}
	}
	return n.readHashes(ctx, hashes)
}

func (n *node) countKeys() {
	for _, k := range n.uncounted {
		n.add(k)
	}
	n.uncounted = n.uncounted[:0]
}

// keyFrom returns nil for a key that has gone meanwhile.
func (n *node) keyFrom(name string, q *question) *Key {
	k := &Key{Node: n.index, DB: n.selected, Name: name, Type: q.kind.Reply.Text, Bytes: integer(q.size.Reply)}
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

// readsFields reports whether the selected database may have fields with a TTL, and they can be read without a trace.
func (n *node) readsFields() bool {
	volatileHashes := n.keyspaceFigure(n.selected, "subexpiry") + n.keyspaceFigure(n.selected, "keys_with_volatile_items")
	if !n.hasFieldTTLs || n.listsDatabases() && volatileHashes == 0 {
		return false
	}
	if !n.leavesIdleTimes {
		n.couldNotSee("The TTLs of fields, since CLIENT NO-TOUCH is refused and reading them would reset idle times.")
	}
	return n.leavesIdleTimes
}

// readHashes adds hashes to the census with the deadlines of their fields, in batches that are sized by their lengths.
func (n *node) readHashes(ctx context.Context, hashes []*Key) error {
	if len(hashes) == 0 {
		return nil
	}
	lengths := make([]*wire.Exchange, len(hashes))
	for i, k := range hashes {
		lengths[i] = wire.Command("HLEN", k.Name)
	}
	if err := n.conn.Ask(ctx, lengths...); err != nil {
		return err
	}
	for len(hashes) > 0 {
		count, fields := 1, integer(lengths[0].Reply)
		for ; count < len(hashes) && fields+integer(lengths[count].Reply) <= fieldsPerBatch; count++ {
			fields += integer(lengths[count].Reply)
		}
		if err := n.readFields(ctx, hashes[:count]); err != nil {
			return err
		}
		for _, k := range hashes[:count] {
			n.add(k)
		}
		hashes, lengths = hashes[count:], lengths[count:]
	}
	return nil
}

func (n *node) readFields(ctx context.Context, hashes []*Key) error {
	cursors := map[*Key]string{}
	for _, k := range hashes {
		cursors[k] = "0"
	}
	for len(hashes) > 0 {
		scans, times := make([]*wire.Exchange, len(hashes)), make([]*wire.Exchange, len(hashes))
		for i, k := range hashes {
			scans[i] = wire.Command("HSCAN", k.Name, cursors[k], "COUNT", strconv.Itoa(fieldsPerBatch), "NOVALUES")
		}
		if err := n.conn.Ask(ctx, scans...); err != nil {
			return err
		}
		for i, k := range hashes {
			cursors[k], times[i] = n.fieldQuestion(k, scans[i])
		}
		asked := slices.DeleteFunc(slices.Clone(times), func(x *wire.Exchange) bool { return x == nil })
		if err := n.conn.Ask(ctx, asked...); err != nil {
			return err
		}
		for i, x := range times {
			if x != nil {
				n.noteFields(hashes[i], x)
			}
		}
		hashes = slices.DeleteFunc(slices.Clone(hashes), func(k *Key) bool { return cursors[k] == "0" })
	}
	return nil
}

const fieldsRefused = "The TTLs of some fields, since HSCAN or HPEXPIRETIME was refused."

// fieldQuestion returns where an HSCAN goes on, and the command about its fields if it found any.
func (n *node) fieldQuestion(k *Key, scan *wire.Exchange) (cursor string, times *wire.Exchange) {
	if len(scan.Reply.Items) != 2 {
		n.couldNotSee(fieldsRefused)
		return "0", nil
	}
	cursor, fields := scan.Reply.Items[0].Text, scan.Reply.Items[1].Items
	if len(fields) == 0 {
		return cursor, nil
	}
	words := []string{"HPEXPIRETIME", k.Name, "FIELDS", strconv.Itoa(len(fields))}
	for _, field := range fields {
		words = append(words, field.Text)
	}
	return cursor, wire.Command(words...)
}

func (n *node) noteFields(k *Key, times *wire.Exchange) {
	if times.Reply.Kind != resp.Array {
		n.couldNotSee(fieldsRefused)
	}
	for _, reply := range times.Reply.Items {
		deadline := integer(reply)
		if deadline != replyMissing {
			k.Fields++
		}
		if deadline > 0 {
			k.FieldDeadlines = append(k.FieldDeadlines, max(deadline, n.report.At))
		}
	}
}
