package command

import (
	"slices"
	"strings"

	"github.com/sellby-dev/sellby/engine"
)

func init() {
	register("stream", []row{
		{"xread", -4, readonly | blocking, keySpec{find: streamKeys}, base, xread},
		{"xreadgroup", -7, write | blocking, keySpec{find: streamKeys}, base, xreadgroup},
	})
}

// streamKeys appends the first half of the words after STREAMS.
func streamKeys(dst, words []string) []string {
	for i := 1; i < len(words); i++ {
		switch strings.ToUpper(words[i]) {
		case "GROUP":
			i += 2
		case "STREAMS":
			rest := words[i+1:]
			return append(dst, rest[:len(rest)/2]...)
		}
	}
	return dst
}

// readArgs are the arguments of XREAD and XREADGROUP.
type readArgs struct {
	engine.XReadGroupOptions
	group, consumer string
	keys, ids       []string
	blocks          bool
	deadline        int64
}

func (c *call) readArgs(grouped bool) (a readArgs) {
	hasGroup := false
	for c.more() {
		switch option := c.option(); {
		case option == "COUNT" && c.more():
			a.Count = max(0, c.int())
		case option == "BLOCK" && c.more():
			a.blocks, a.deadline = true, c.millisTimeout()
		case option == "STREAMS" && c.more():
			a.keys, a.ids = c.keysAndIDs(grouped)
		case option == "GROUP" && c.left() > 1:
			c.onlyGrouped(option, grouped)
			a.group, a.consumer, hasGroup = c.next(), c.next(), true
		case option == "CLAIM" && c.more():
			c.onlyGrouped(option, grouped)
			if a.Claim, a.MinIdle = true, c.idleTime(failure("ERR min-idle-time is not an integer or out of range")); a.MinIdle < 0 {
				c.fail(failure("ERR min-idle-time must be a positive integer"))
			}
		case option == "NOACK":
			c.onlyGrouped(option, grouped)
			a.NoAck = true
		default:
			c.fail(errSyntax)
		}
	}
	if a.keys == nil {
		c.fail(errSyntax)
	} else if grouped && !hasGroup {
		c.fail(failure("ERR Missing GROUP option for XREADGROUP"))
	}
	return a
}

func (c *call) onlyGrouped(option string, grouped bool) {
	if !grouped {
		c.fail(failf("ERR The %s option is only supported by XREADGROUP. You called XREAD instead.", option))
	}
}

func (c *call) keysAndIDs(grouped bool) (keys, ids []string) {
	words := c.rest()
	if len(words)%2 != 0 {
		expected := "ID, '+', or '$'"
		if grouped {
			expected = "ID or '>'"
		}
		c.fail(failf("ERR Unbalanced '%s' list of streams: for each stream key an %s must be specified.", c.cmd.name, expected))
	}
	return words[:len(words)/2], words[len(words)/2:]
}

// cursors pairs each key with the ID that resolve gives, up to the first error.
func (c *call) cursors(dst []engine.StreamCursor, a *readArgs, resolve func(key, id string) engine.StreamID) []engine.StreamCursor {
	for i := 0; i < len(a.keys) && c.err == nil; i++ {
		dst = append(dst, engine.StreamCursor{Key: a.keys[i], After: resolve(a.keys[i], a.ids[i])})
	}
	return dst
}

func xread(c *call) error {
	a := c.readArgs(false)
	cursors := c.cursors(make([]engine.StreamCursor, 0, 4), &a, c.readStart)
	if err := c.done(); err != nil {
		return err
	}
	batches, err := c.db.XRead(a.Count, cursors...)
	if err != nil || len(batches) > 0 || !a.blocks {
		return c.batches(batches, err)
	}
	c.words = slices.Clone(c.words)
	for i, id := range a.ids {
		if id == "$" { // must go on meaning the end as it is now
			c.words[len(c.words)-len(a.ids)+i] = cursors[i].After.String()
		}
	}
	return c.block(wait{keys: a.keys, kind: engine.TypeStream, deadline: a.deadline})
}

// readStart returns the ID after which XREAD reads.
func (c *call) readStart(key, id string) engine.StreamID {
	if id == "+" && c.hub.version >= v7_4 {
		newest, err := c.db.XRevRange(key, engine.MaxStreamID, engine.StreamID{}, 1)
		if c.fail(err); len(newest) == 0 {
			return engine.StreamID{}
		}
		before, _ := newest[0].ID.Previous()
		return before
	}
	last, err := c.db.XLastID(key)
	switch c.fail(err); id {
	case "$":
		return last
	case ">":
		c.fail(failure("ERR The > ID can be specified only when calling XREADGROUP using the GROUP <group> <consumer> option."))
	}
	return c.streamIDOf(id, 0)
}

func xreadgroup(c *call) error {
	a := c.readArgs(true)
	cursors := c.cursors(make([]engine.StreamCursor, 0, 4), &a, func(key, id string) engine.StreamID {
		return c.groupReadStart(key, a.group, id)
	})
	if err := c.done(); err != nil {
		return err
	}
	batches, err := c.db.XReadGroup(a.group, a.consumer, a.XReadGroupOptions, cursors...)
	if err != nil || len(batches) > 0 || !a.blocks {
		return c.batches(batches, err)
	}
	return c.block(wait{keys: a.keys, kind: engine.TypeStream, deadline: a.deadline, onAnyType: true, retryAt: c.nextClaim(&a)})
}

func (c *call) groupReadStart(key, group, id string) engine.StreamID {
	err := c.db.XGroupCheck(key, group)
	if err == engine.ErrNoGroup {
		err = failf("%s in XREADGROUP with GROUP option", noGroup(err, key, group))
	}
	switch c.fail(err); id {
	case ">":
		return engine.Undelivered
	case "$", "+":
		c.fail(failf("ERR The %s ID is meaningless in the context of XREADGROUP: you want to read the history of this consumer by "+
			"specifying a proper ID, or use the > ID to get new messages. The %[1]s ID would just return an empty result set.", id))
	}
	return c.streamIDOf(id, 0)
}

// nextClaim returns the time at which a blocked XREADGROUP will find an entry idle for long enough, or 0.
func (c *call) nextClaim(a *readArgs) (first int64) {
	for i := 0; a.Claim && i < len(a.keys); i++ {
		if at, err := c.db.XNextClaim(a.keys[i], a.group, a.MinIdle); err == nil && (first == 0 || at.UnixMilli() < first) {
			first = at.UnixMilli()
		}
	}
	return first
}

// batches writes what a read found.
func (c *call) batches(batches []engine.StreamBatch, err error) error {
	switch {
	case err != nil:
		return err
	case len(batches) == 0:
		c.w.NullArray()
	case c.w.RESP3:
		c.w.Map(len(batches))
	default:
		c.w.Array(len(batches))
	}
	for _, b := range batches {
		if !c.w.RESP3 {
			c.w.Array(2)
		}
		if c.w.Bulk(b.Key); b.Claimed != nil {
			c.claimedEntries(b)
		} else {
			_ = array(c, b.Entries, nil, c.streamEntry)
		}
	}
	return nil
}

// claimedEntries follows each entry with its idle time and its deliveries, which are 0 for a new one.
func (c *call) claimedEntries(b engine.StreamBatch) {
	c.w.Array(len(b.Entries))
	for i, e := range b.Entries {
		was := engine.PendingEntry{Delivered: c.tx.Now()}
		if i < len(b.Claimed) {
			was = b.Claimed[i]
		}
		c.w.Array(4)
		c.streamEntryParts(e)
		c.w.Int64(c.millisSince(was.Delivered))
		c.w.Int64(was.Deliveries)
	}
}
