package command

import (
	"slices"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/internal/spec"
)

func init() {
	handlers.Bind(map[string]Handler{
		"xread":      xread,
		"xreadgroup": xreadgroup,
	})
}

// readArgs are the arguments of XREAD and XREADGROUP.
type readArgs struct {
	engine.XReadGroupOptions
	group, consumer string
	keys, ids       []string
	blocks          bool
	deadline        int64
}

func (c *Call) readArgs(grouped bool) (a readArgs) {
	hasGroup := false
	for c.More() {
		switch option := c.Option(); {
		case option == "COUNT" && c.More():
			a.Count = max(0, c.Int())
		case option == "BLOCK" && c.More():
			a.blocks, a.deadline = true, c.MillisTimeout()
		case option == "STREAMS" && c.More():
			a.keys, a.ids = c.keysAndIDs(grouped)
		case option == "GROUP" && c.Left() > 1:
			c.onlyGrouped(option, grouped)
			a.group, a.consumer, hasGroup = c.Next(), c.Next(), true
		case option == "CLAIM" && c.More():
			c.onlyGrouped(option, grouped)
			a.Claim, a.MinIdle = true, c.idleTime(failure("ERR min-idle-time is not an integer or out of range"))
			if a.MinIdle < 0 {
				c.Fail(failure("ERR min-idle-time must be a positive integer"))
			}
		case option == "NOACK":
			c.onlyGrouped(option, grouped)
			a.NoAck = true
		default:
			c.Fail(errSyntax)
		}
	}
	if a.keys == nil {
		c.Fail(errSyntax)
	} else if grouped && !hasGroup {
		c.Fail(failure("ERR Missing GROUP option for XREADGROUP"))
	}
	return a
}

func (c *Call) onlyGrouped(option string, grouped bool) {
	if !grouped {
		c.Fail(spec.Errorf("ERR The %s option is only supported by XREADGROUP. You called XREAD instead.", option))
	}
}

func (c *Call) keysAndIDs(grouped bool) (keys, ids []string) {
	words := c.Rest()
	if len(words)%2 != 0 {
		expected := "ID, '+', or '$'"
		if grouped {
			expected = "ID or '>'"
		}
		c.Fail(spec.Errorf("ERR Unbalanced '%s' list of streams: for each stream key an %s must be specified.", c.Cmd.Name, expected))
	}
	return words[:len(words)/2], words[len(words)/2:]
}

// cursors pairs each key with the ID that resolve gives, up to the first error.
func (c *Call) cursors(dst []engine.StreamCursor, a *readArgs, resolve func(key, id string) engine.StreamID) []engine.StreamCursor {
	for i := 0; i < len(a.keys) && c.err == nil; i++ {
		dst = append(dst, engine.StreamCursor{Key: a.keys[i], After: resolve(a.keys[i], a.ids[i])})
	}
	return dst
}

func xread(c *Call) error {
	a := c.readArgs(false)
	cursors := c.cursors(make([]engine.StreamCursor, 0, 4), &a, c.readStart)
	if err := c.Done(); err != nil {
		return err
	}
	batches, err := c.DB.XRead(a.Count, cursors...)
	if err != nil || len(batches) > 0 || !a.blocks {
		return c.batches(batches, err)
	}
	c.Words = slices.Clone(c.Words)
	for i, id := range a.ids {
		if id == "$" { // must go on meaning the end as it is now
			c.Words[len(c.Words)-len(a.ids)+i] = cursors[i].After.String()
		}
	}
	return c.Block(Wait{Keys: a.keys, Type: engine.TypeStream, Deadline: a.deadline})
}

// readStart returns the ID after which XREAD reads.
func (c *Call) readStart(key, id string) engine.StreamID {
	if id == "+" && c.Version.Has(spec.ReadLastEntry) {
		newest, err := c.DB.XRevRange(key, engine.MaxStreamID, engine.StreamID{}, 1)
		c.Fail(err)
		if len(newest) == 0 {
			return engine.StreamID{}
		}
		before, _ := newest[0].ID.Previous()
		return before
	}
	last, err := c.DB.XLastID(key)
	c.Fail(err)
	switch id {
	case "$":
		return last
	case ">":
		c.Fail(failure("ERR The > ID can be specified only when calling XREADGROUP using the GROUP <group> <consumer> option."))
	}
	return c.streamIDOf(id, 0)
}

func xreadgroup(c *Call) error {
	a := c.readArgs(true)
	cursors := c.cursors(make([]engine.StreamCursor, 0, 4), &a, func(key, id string) engine.StreamID {
		return c.groupReadStart(key, a.group, id)
	})
	if err := c.Done(); err != nil {
		return err
	}
	batches, err := c.DB.XReadGroup(a.group, a.consumer, a.XReadGroupOptions, cursors...)
	if err != nil || len(batches) > 0 || !a.blocks {
		return c.batches(batches, err)
	}
	return c.Block(Wait{Keys: a.keys, Type: engine.TypeStream, Deadline: a.deadline, OnAnyType: true, RetryAt: c.nextClaim(&a)})
}

func (c *Call) groupReadStart(key, group, id string) engine.StreamID {
	err := c.DB.XGroupCheck(key, group)
	if err == engine.ErrNoGroup {
		err = spec.Errorf("%s in XREADGROUP with GROUP option", noGroup(err, key, group))
	}
	c.Fail(err)
	switch id {
	case ">":
		return engine.Undelivered
	case "$", "+":
		c.Fail(spec.Errorf("ERR The %s ID is meaningless in the context of XREADGROUP: you want to read the history of this consumer by "+
			"specifying a proper ID, or use the > ID to get new messages. The %[1]s ID would just return an empty result set.", id))
	}
	return c.streamIDOf(id, 0)
}

// nextClaim returns the time at which a blocked XREADGROUP will find an entry idle for long enough, or 0.
func (c *Call) nextClaim(a *readArgs) (first int64) {
	for i := 0; a.Claim && i < len(a.keys); i++ {
		if at, err := c.DB.XNextClaim(a.keys[i], a.group, a.MinIdle); err == nil && (first == 0 || at.UnixMilli() < first) {
			first = at.UnixMilli()
		}
	}
	return first
}

// batches writes what a read found.
func (c *Call) batches(batches []engine.StreamBatch, err error) error {
	switch {
	case err != nil:
		return err
	case len(batches) == 0:
		c.W.NullArray()
	case c.W.RESP3:
		c.W.Map(len(batches))
	default:
		c.W.Array(len(batches))
	}
	for _, b := range batches {
		if !c.W.RESP3 {
			c.W.Array(2)
		}
		c.W.Bulk(b.Key)
		if b.Claimed != nil {
			c.claimedEntries(b)
		} else {
			_ = Array(c, b.Entries, nil, c.streamEntry)
		}
	}
	return nil
}

// claimedEntries follows each entry with its idle time and its deliveries, which are 0 for a new one.
func (c *Call) claimedEntries(b engine.StreamBatch) {
	c.W.Array(len(b.Entries))
	for i, e := range b.Entries {
		was := engine.PendingEntry{Delivered: c.Tx.Now()}
		if i < len(b.Claimed) {
			was = b.Claimed[i]
		}
		c.W.Array(4)
		c.streamEntryParts(e)
		c.W.Int64(c.millisSince(was.Delivered))
		c.W.Int64(was.Deliveries)
	}
}
