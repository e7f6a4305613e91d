package command

import (
	"cmp"
	"strconv"
	"time"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/internal/spec"
)

func init() {
	handlers.Bind(map[string]Handler{
		"xpending":        xpending,
		"xinfo|stream":    xinfoStream,
		"xinfo|groups":    xinfoGroups,
		"xinfo|consumers": xinfoConsumers,
	})
}

// partsOf returns the number of parts that a feature adds to a reply, or 0 if the server poses as a version without it.
func (c *Call) partsOf(feature spec.Feature, parts int) int {
	if !c.Version.Has(feature) {
		return 0
	}
	return parts
}

func (c *Call) millisSince(t time.Time) int64 { return max(0, c.Tx.UnixMilli()-t.UnixMilli()) }

func (c *Call) idEntry(name string, id engine.StreamID) {
	c.W.Bulk(name)
	c.writeStreamID(id)
}

// countEntry writes one entry of a map, with nil for an unknown count.
func (c *Call) countEntry(name string, count *int64) {
	c.W.Bulk(name)
	if count == nil {
		c.W.Null()
	} else {
		c.W.Int64(*count)
	}
}

// listEntry writes one entry of a map, whose value is an array.
func listEntry[T any](c *Call, name string, elements []T, write func(T)) {
	c.W.Bulk(name)
	_ = Array(c, elements, nil, write)
}

func xpending(c *Call) error {
	key, group := c.Next(), c.Next()
	if !c.More() {
		return noGroup(c.pendingSummary(c.DB.XPending(key, group)), key, group)
	}
	query := c.pendingQuery()
	if c.err != nil {
		return c.err
	}
	entries, err := c.DB.XPendingRange(key, group, query)
	return Array(c, entries, noGroup(err, key, group), func(p engine.PendingEntry) {
		idle := c.millisSince(p.Delivered)
		if p.Released {
			idle = -1
		}
		c.ownedEntry(p, idle)
	})
}

// pendingQuery leaves unread any words after the consumer, which Redis ignores.
func (c *Call) pendingQuery() (q engine.PendingQuery) {
	if c.Left() < 3 || c.Left() > 6 {
		c.Fail(errSyntax)
	}
	if c.Accept("IDLE") {
		q.MinIdle = c.idleTime(errNotInteger)
	}
	from, to := c.Next(), c.Next()
	q.Count, q.From, q.To = c.Int(), c.rangeStart(from), c.rangeEnd(to)
	if c.More() {
		q.Consumer = given(c.Next())
	}
	return q
}

func (c *Call) ownedEntry(p engine.PendingEntry, millis int64) {
	c.W.Array(4)
	c.writeStreamID(p.ID)
	c.W.Bulk(p.Consumer)
	c.W.Int64(millis)
	c.W.Int64(p.Deliveries)
}

func (c *Call) pendingSummary(s engine.PendingSummary, err error) error {
	if err != nil {
		return err
	}
	c.W.Array(4)
	c.W.Int(s.Count)
	if s.Count == 0 {
		c.W.Null()
		c.W.Null()
		c.W.NullArray()
		return nil
	}
	c.writeStreamID(s.First)
	c.writeStreamID(s.Last)
	return Array(c, s.Consumers, nil, func(consumer engine.ConsumerInfo) {
		c.W.Bulks(consumer.Name, strconv.Itoa(consumer.Pending))
	})
}

func xinfoConsumers(c *Call) error {
	infos, err := c.DB.XInfoConsumers(c.Next(), c.Next())
	return Array(c, infos, c.noNamedGroup(err), func(info engine.ConsumerInfo) {
		c.W.Map(3 + c.partsOf(spec.ConsumerActivity, 1))
		c.TextEntry("name", info.Name)
		c.IntEntry("pending", int64(info.Pending))
		c.IntEntry("idle", c.millisSince(info.Seen))
		c.activeEntry("inactive", info, c.Tx.UnixMilli()-info.Active.UnixMilli())
	})
}

func (c *Call) activeEntry(name string, info engine.ConsumerInfo, millis int64) {
	if info.Active.IsZero() {
		millis = -1
	}
	if c.Version.Has(spec.ConsumerActivity) {
		c.IntEntry(name, millis)
	}
}

func xinfoGroups(c *Call) error {
	infos, err := c.DB.XInfoGroups(c.Next())
	return Array(c, infos, err, func(info engine.GroupInfo) {
		c.W.Map(4 + c.partsOf(spec.StreamCounters, 2))
		c.TextEntry("name", info.Name)
		c.IntEntry("consumers", int64(info.Consumers))
		c.IntEntry("pending", int64(info.Pending))
		c.groupProgress(info)
	})
}

func (c *Call) groupProgress(info engine.GroupInfo) {
	c.idEntry("last-delivered-id", info.LastDelivered)
	if c.Version.Has(spec.StreamCounters) {
		c.countEntry("entries-read", info.EntriesRead)
		c.countEntry("lag", info.Lag)
	}
}

func xinfoStream(c *Call) error {
	key, count := c.Next(), 10
	if !c.More() {
		return c.briefStreamInfo(c.DB.XInfoStream(key))
	}
	if !c.Accept("FULL") || c.More() && (c.Left() != 2 || !c.Accept("COUNT")) {
		c.Fail(c.SubcommandError())
	} else if c.More() {
		if n := c.Int(); n >= 0 {
			count = n
		}
	}
	info, err := c.DB.XInfoStreamFull(key, count)
	if err = cmp.Or(err, c.err); err != nil {
		return err
	}
	c.streamCounters(info, 2)
	listEntry(c, "entries", info.Entries, c.streamEntry)
	listEntry(c, "groups", info.GroupInfos, c.fullGroupInfo)
	return nil
}

func (c *Call) briefStreamInfo(info engine.StreamInfo, err error) error {
	if err != nil {
		return err
	}
	c.streamCounters(info, 3)
	c.IntEntry("groups", int64(info.Groups))
	for i, name := range []string{"first-entry", "last-entry"} {
		c.W.Bulk(name)
		if info.Length == 0 {
			c.W.Null()
		} else {
			c.streamEntry(info.Entries[i])
		}
	}
	return nil
}

// streamCounters starts the map of XINFO STREAM, and leaves room for more entries.
func (c *Call) streamCounters(info engine.StreamInfo, more int) {
	c.W.Map(4 + c.partsOf(spec.StreamCounters, 3) + c.partsOf(spec.StreamIdempotence, 6) + more)
	c.IntEntry("length", int64(info.Length))
	c.IntEntry("radix-tree-keys", int64(info.Nodes))
	c.IntEntry("radix-tree-nodes", int64(info.Nodes+1)) // there is no radix tree: this is the least that one would have
	c.idEntry("last-generated-id", info.LastID)
	if c.Version.Has(spec.StreamCounters) {
		c.idEntry("max-deleted-entry-id", info.MaxDeleted)
		c.IntEntry("entries-added", info.EntriesAdded)
		c.idEntry("recorded-first-entry-id", info.FirstID)
	}
	if c.Version.Has(spec.StreamIdempotence) {
		c.IntEntry("idmp-duration", int64(info.Dedup.Duration/time.Second))
		c.IntEntry("idmp-maxsize", int64(info.Dedup.Size))
		c.IntEntry("pids-tracked", int64(info.Producers))
		c.IntEntry("iids-tracked", int64(info.Messages))
		c.IntEntry("iids-added", info.MessagesAdded)
		c.IntEntry("iids-duplicates", info.Repeats)
	}
}

func (c *Call) fullGroupInfo(info engine.GroupInfo) {
	c.W.Map(5 + c.partsOf(spec.StreamCounters, 2) + c.partsOf(spec.NackedCount, 1))
	c.TextEntry("name", info.Name)
	c.groupProgress(info)
	c.IntEntry("pel-count", int64(info.Pending))
	if c.Version.Has(spec.NackedCount) {
		c.IntEntry("nacked-count", int64(info.Released))
	}
	listEntry(c, "pending", info.PendingEntries, func(p engine.PendingEntry) { c.ownedEntry(p, p.Delivered.UnixMilli()) })
	listEntry(c, "consumers", info.ConsumerInfos, c.fullConsumerInfo)
}

func (c *Call) fullConsumerInfo(info engine.ConsumerInfo) {
	c.W.Map(4 + c.partsOf(spec.ConsumerActivity, 1))
	c.TextEntry("name", info.Name)
	c.IntEntry("seen-time", info.Seen.UnixMilli())
	c.activeEntry("active-time", info, info.Active.UnixMilli())
	c.IntEntry("pel-count", int64(info.Pending))
	listEntry(c, "pending", info.PendingEntries, func(p engine.PendingEntry) {
		c.W.Array(3)
		c.writeStreamID(p.ID)
		c.W.Int64(p.Delivered.UnixMilli())
		c.W.Int64(p.Deliveries)
	})
}
