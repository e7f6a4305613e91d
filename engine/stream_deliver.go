package engine

import (
	"math"
	"time"

	"github.com/sellby-dev/sellby/engine/internal/keyspace"
	"github.com/sellby-dev/sellby/engine/internal/stream"
)

// A consumerCall hands a group's entries to one consumer, for the length of a call.
type consumerCall struct {
	keyedGroup
	ks       *space
	consumer *stream.Consumer
	now      int64
}

func (g keyedGroup) deliveriesTo(ks *space, consumer string) consumerCall {
	c, _ := g.join(ks, consumer)
	c.Seen = int64(ks.WallNow())
	return consumerCall{g, ks, c, c.Seen}
}

// hand makes an entry pending for the consumer since a time.
func (c consumerCall) hand(id StreamID, since int64) *stream.Delivery {
	c.consumer.Active = c.now
	c.pendingChanged(c.ks)
	return c.Assign(id, c.consumer, since)
}

// pendingChanged also lets those who wait to claim an entry look again.
func (g keyedGroup) pendingChanged(ks *space) {
	ks.ledgerChanged(g.key)
	if g.Timed() {
		ks.Announce(keyspace.ClassQuiet, "xpending", g.key)
	}
}

// countDelivery leaves alone the count that marks an entry as beyond hope.
func countDelivery(d *stream.Delivery) { d.Count = min(d.Count, math.MaxInt64-1) + 1 }

// Undelivered is the [StreamCursor.After] that asks [DB.XReadGroup] for new entries, as ">" does.
var Undelivered = MaxStreamID

// XReadGroupOptions are the options of [DB.XReadGroup].
type XReadGroupOptions struct {
	Count int  // the most entries from each stream, or 0 for all
	NoAck bool // new entries do not become pending
	// Claim takes, before any new entries, those that have been pending for MinIdle, the oldest
	// first. As in Redis, it applies only up to the first cursor that is not after [Undelivered].
	Claim   bool
	MinIdle time.Duration
}

// XReadGroup reads as a member of a consumer group, and does not wait. A cursor
// after [Undelivered] gets entries that the group has not seen, which become
// pending, and gives no batch if there are none. Any other cursor gets the
// consumer's own pending entries again.
func (db *DB) XReadGroup(group, consumer string, options XReadGroupOptions, cursors ...StreamCursor) ([]StreamBatch, error) {
	ks := db.lock()
	defer db.unlock()
	groups := make([]keyedGroup, 0, 4)
	for _, cursor := range cursors {
		g, err := findGroup(ks.read, cursor.Key, group)
		if err != nil {
			return nil, err
		}
		groups = append(groups, g)
	}
	l := db.gather()
	for i, cursor := range cursors {
		c, first, batch := groups[i].deliveriesTo(ks, consumer), len(l.entries), StreamBatch{Key: cursor.Key}
		if cursor.After != Undelivered {
			options.Claim = false
			c.redeliver(l, cursor.After, options.Count)
		} else {
			batch.Claimed = c.deliver(l, options)
			if len(l.entries) == first {
				continue
			}
		}
		batch.Entries = tailFrom(l.entries, first)
		l.batches = append(l.batches, batch)
	}
	return l.batches, nil
}

func (c consumerCall) deliver(l *entryList, options XReadGroupOptions) (claimed []PendingEntry) {
	if options.Claim {
		claimed = c.claimStalest(l, options)
		if len(claimed) > 0 && len(claimed) == options.Count {
			return claimed
		}
	}
	first := len(l.entries)
	c.log.gatherAfter(l, c.LastID, options.Count-len(claimed))
	for _, e := range l.entries[first:] {
		c.Advance(&c.log.Log, e.ID)
		if options.NoAck {
			c.ks.ledgerChanged(c.key)
		} else {
			c.hand(e.ID, c.now).Count = 1
		}
	}
	return claimed
}

func (c consumerCall) claimStalest(l *entryList, options XReadGroupOptions) []PendingEntry {
	claimed := []PendingEntry{}
	for d := range c.Stalest() {
		if !d.IdleFor(options.MinIdle, c.now) {
			break
		}
		if e, ok := c.log.Find(d.ID); ok {
			l.add(e)
			claimed = append(claimed, pendingEntry(d))
			if len(claimed) == options.Count {
				break
			}
		}
	}
	for _, p := range claimed {
		countDelivery(c.hand(p.ID, c.now))
	}
	return claimed
}

func (c consumerCall) redeliver(l *entryList, after StreamID, count int) {
	first := len(l.entries)
	for d := c.consumer.Pending.After(after); d != nil; d = c.consumer.Pending.After(d.ID) {
		if e, ok := c.log.Find(d.ID); ok {
			l.add(e)
			countDelivery(c.Assign(d.ID, c.consumer, c.now))
			c.ks.ledgerChanged(c.key)
		} else {
			l.entries = append(l.entries, StreamEntry{ID: d.ID})
		}
		if len(l.entries)-first == count {
			return
		}
	}
}

// XNextClaim returns the next time at which one more of a group's pending
// entries will have been idle for minIdle, or [ErrNotFound].
func (db *DB) XNextClaim(key, group string, minIdle time.Duration) (time.Time, error) {
	ks := db.lock()
	defer db.unlock()
	g, err := findGroup(ks.write, key, group)
	if err != nil {
		return time.Time{}, err
	}
	for d := range g.Stalest() {
		if !d.IdleFor(minIdle, int64(ks.WallNow())) {
			return time.UnixMilli(d.Time).Add(minIdle), nil
		}
	}
	return time.Time{}, ErrNotFound
}
