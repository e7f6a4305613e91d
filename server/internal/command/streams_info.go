package command

import (
	"cmp"
	"strconv"
	"time"

	"github.com/sellby-dev/sellby/engine"
)

func init() {
	register("stream", []row{
		{"xpending", -3, readonly, oneKey, base, xpending},
		{"xinfo|stream", -3, readonly, keyRange(2, 2), base, xinfoStream},
		{"xinfo|groups", 3, readonly, keyRange(2, 2), base, xinfoGroups},
		{"xinfo|consumers", 4, readonly, keyRange(2, 2), base, xinfoConsumers},
	})
}

// since returns the number of parts that a version added to a reply, or 0 if the server poses as an older one.
func (c *call) since(version Version, parts int) int {
	if c.hub.version < version {
		return 0
	}
	return parts
}

func (c *call) millisSince(t time.Time) int64 { return max(0, c.tx.UnixMilli()-t.UnixMilli()) }

func (c *call) idEntry(name string, id engine.StreamID) {
	c.w.Bulk(name)
	c.writeStreamID(id)
}

// countEntry writes one entry of a map, with nil for an unknown count.
func (c *call) countEntry(name string, count *int64) {
	if c.w.Bulk(name); count == nil {
		c.w.Null()
	} else {
		c.w.Int64(*count)
	}
}

// listEntry writes one entry of a map, whose value is an array.
func listEntry[T any](c *call, name string, elements []T, write func(T)) {
	c.w.Bulk(name)
	_ = array(c, elements, nil, write)
}

func xpending(c *call) error {
	key, group := c.next(), c.next()
	if !c.more() {
		return noGroup(c.pendingSummary(c.db.XPending(key, group)), key, group)
	}
	query := c.pendingQuery()
	if c.err != nil {
		return c.err
	}
	entries, err := c.db.XPendingRange(key, group, query)
	return array(c, entries, noGroup(err, key, group), func(p engine.PendingEntry) {
		idle := c.millisSince(p.Delivered)
		if p.Released {
			idle = -1
		}
		c.ownedEntry(p, idle)
	})
}

// pendingQuery leaves unread any words after the consumer, which Redis ignores.
func (c *call) pendingQuery() (q engine.PendingQuery) {
	if c.left() < 3 || c.left() > 6 {
		c.fail(errSyntax)
	}
	if c.accept("IDLE") {
		q.MinIdle = c.idleTime(errNotInteger)
	}
	from, to := c.next(), c.next()
	q.Count, q.From, q.To = c.int(), c.rangeStart(from), c.rangeEnd(to)
	if c.more() {
		q.Consumer = given(c.next())
	}
	return q
}

func (c *call) ownedEntry(p engine.PendingEntry, millis int64) {
	c.w.Array(4)
	c.writeStreamID(p.ID)
	c.w.Bulk(p.Consumer)
	c.w.Int64(millis)
	c.w.Int64(p.Deliveries)
}

func (c *call) pendingSummary(s engine.PendingSummary, err error) error {
	if err != nil {
		return err
	}
	c.w.Array(4)
	if c.w.Int(s.Count); s.Count == 0 {
		c.w.Null()
		c.w.Null()
		c.w.NullArray()
		return nil
	}
	c.writeStreamID(s.First)
	c.writeStreamID(s.Last)
	return array(c, s.Consumers, nil, func(consumer engine.ConsumerInfo) {
		c.w.Bulks(consumer.Name, strconv.Itoa(consumer.Pending))
	})
}

func xinfoConsumers(c *call) error {
	infos, err := c.db.XInfoConsumers(c.next(), c.next())
	return array(c, infos, c.noNamedGroup(err), func(info engine.ConsumerInfo) {
		c.w.Map(3 + c.since(v7_2, 1))
		c.textEntry("name", info.Name)
		c.intEntry("pending", int64(info.Pending))
		c.intEntry("idle", c.millisSince(info.Seen))
		c.activeEntry("inactive", info, c.tx.UnixMilli()-info.Active.UnixMilli())
	})
}

func (c *call) activeEntry(name string, info engine.ConsumerInfo, millis int64) {
	if info.Active.IsZero() {
		millis = -1
	}
	if c.hub.version >= v7_2 {
		c.intEntry(name, millis)
	}
}

func xinfoGroups(c *call) error {
	infos, err := c.db.XInfoGroups(c.next())
	return array(c, infos, err, func(info engine.GroupInfo) {
		c.w.Map(4 + c.since(v7_0, 2))
		c.textEntry("name", info.Name)
		c.intEntry("consumers", int64(info.Consumers))
		c.intEntry("pending", int64(info.Pending))
		c.groupProgress(info)
	})
}

func (c *call) groupProgress(info engine.GroupInfo) {
	if c.idEntry("last-delivered-id", info.LastDelivered); c.hub.version >= v7_0 {
		c.countEntry("entries-read", info.EntriesRead)
		c.countEntry("lag", info.Lag)
	}
}

func xinfoStream(c *call) error {
	key, count := c.next(), 10
	if !c.more() {
		return c.briefStreamInfo(c.db.XInfoStream(key))
	}
	if !c.accept("FULL") || c.more() && (c.left() != 2 || !c.accept("COUNT")) {
		c.fail(c.subcommandError())
	} else if c.more() {
		if n := c.int(); n >= 0 {
			count = n
		}
	}
	info, err := c.db.XInfoStreamFull(key, count)
	if err = cmp.Or(err, c.err); err != nil {
		return err
	}
	c.streamCounters(info, 2)
	listEntry(c, "entries", info.Entries, c.streamEntry)
	listEntry(c, "groups", info.GroupInfos, c.fullGroupInfo)
	return nil
}

func (c *call) briefStreamInfo(info engine.StreamInfo, err error) error {
	if err != nil {
		return err
	}
	c.streamCounters(info, 3)
	c.intEntry("groups", int64(info.Groups))
	for i, name := range []string{"first-entry", "last-entry"} {
		if c.w.Bulk(name); info.Length == 0 {
			c.w.Null()
		} else {
			c.streamEntry(info.Entries[i])
		}
	}
	return nil
}

// streamCounters starts the map of XINFO STREAM, and leaves room for more entries.
func (c *call) streamCounters(info engine.StreamInfo, more int) {
	c.w.Map(4 + c.since(v7_0, 3) + c.since(v8_6, 6) + more)
	c.intEntry("length", int64(info.Length))
	c.intEntry("radix-tree-keys", int64(info.Nodes))
	c.intEntry("radix-tree-nodes", int64(info.Nodes+1)) // there is no radix tree: this is the least that one would have
	c.idEntry("last-generated-id", info.LastID)
	if c.hub.version >= v7_0 {
		c.idEntry("max-deleted-entry-id", info.MaxDeleted)
		c.intEntry("entries-added", info.EntriesAdded)
		c.idEntry("recorded-first-entry-id", info.FirstID)
	}
	if c.hub.version >= v8_6 {
		c.intEntry("idmp-duration", int64(info.Dedup.Duration/time.Second))
		c.intEntry("idmp-maxsize", int64(info.Dedup.Size))
		c.intEntry("pids-tracked", int64(info.Producers))
		c.intEntry("iids-tracked", int64(info.Messages))
		c.intEntry("iids-added", info.MessagesAdded)
		c.intEntry("iids-duplicates", info.Repeats)
	}
}

func (c *call) fullGroupInfo(info engine.GroupInfo) {
	c.w.Map(5 + c.since(v7_0, 2) + c.since(v8_8, 1))
	c.textEntry("name", info.Name)
	c.groupProgress(info)
	if c.intEntry("pel-count", int64(info.Pending)); c.hub.version >= v8_8 {
		c.intEntry("nacked-count", int64(info.Released))
	}
	listEntry(c, "pending", info.PendingEntries, func(p engine.PendingEntry) { c.ownedEntry(p, p.Delivered.UnixMilli()) })
	listEntry(c, "consumers", info.ConsumerInfos, c.fullConsumerInfo)
}

func (c *call) fullConsumerInfo(info engine.ConsumerInfo) {
	c.w.Map(4 + c.since(v7_2, 1))
	c.textEntry("name", info.Name)
	c.intEntry("seen-time", info.Seen.UnixMilli())
	c.activeEntry("active-time", info, info.Active.UnixMilli())
	c.intEntry("pel-count", int64(info.Pending))
	listEntry(c, "pending", info.PendingEntries, func(p engine.PendingEntry) {
		c.w.Array(3)
		c.writeStreamID(p.ID)
		c.w.Int64(p.Delivered.UnixMilli())
		c.w.Int64(p.Deliveries)
	})
}
