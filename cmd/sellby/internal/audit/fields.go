package audit

import (
	"context"
	"slices"
	"strconv"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/wire"
	"github.com/sellby-dev/sellby/server/resp"
)

// fieldsPerBatch takes a server about a millisecond.
const fieldsPerBatch = 1000

// mayHaveFieldTTLs reports whether any hash of the selected database might have a field with a TTL.
func (n *node) mayHaveFieldTTLs() bool {
	volatileHashes := n.keyspaceFigure(n.selected, "subexpiry") + n.keyspaceFigure(n.selected, "keys_with_volatile_items")
	return n.hasFieldTTLs && (volatileHashes > 0 || !n.listsDatabases())
}

// readEncodings adds hashes to the census without reading their fields, which would reset their idle times.
// The encoding shows that most small hashes have no field with a TTL.
func (n *node) readEncodings(ctx context.Context, hashes []*Key) error {
	encodings := make([]*wire.Exchange, len(hashes))
	for i, k := range hashes {
		encodings[i] = wire.Command("OBJECT", "ENCODING", k.Name)
	}
	if err := n.conn.Ask(ctx, encodings...); err != nil {
		return err
	}
	for i, k := range hashes {
		k.FieldsUnseen = encodings[i].Reply.Text != "listpack"
		if k.FieldsUnseen {
			n.couldNotSee("The TTLs of fields, since CLIENT NO-TOUCH is refused and reading them would reset idle times.")
		}
		n.add(k)
	}
	return nil
}

// readHashes adds hashes to the census with the deadlines of their fields, in batches that are sized by their lengths.
func (n *node) readHashes(ctx context.Context, hashes []*Key) error {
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

func (n *node) noteFieldsRefused(k *Key) {
	k.FieldsUnseen = true
	n.couldNotSee("The TTLs of some fields, since HSCAN or HPEXPIRETIME was refused.")
}

// fieldQuestion returns where an HSCAN goes on, and the command about its fields if it found any.
func (n *node) fieldQuestion(k *Key, scan *wire.Exchange) (cursor string, times *wire.Exchange) {
	if len(scan.Reply.Items) != 2 {
		n.noteFieldsRefused(k)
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
		n.noteFieldsRefused(k)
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
