package stream

import (
	"iter"
	"strings"
	"time"

	"github.com/tidwall/btree"
)

// A Group is a consumer group: how far it has read, and what it has not yet acknowledged.
// All its times are in Unix milliseconds.
type Group struct {
	Name      string
	LastID    ID    // the greatest that was delivered
	Read      int64 // the place of LastID among all the entries ever added, or Unknown
	Pending   Index[Delivery]
	Consumers btree.Map[string, *Consumer]

	byTime  Index[Delivery] // kept only once Stalest has been called
	timed   bool
	turns   uint64
	unowned int
}

// A Consumer is a member of a group.
type Consumer struct {
	Name    string
	Seen    int64 // when it last asked for entries
	Active  int64 // when it last got some, or Unknown
	Pending Index[Delivery]
}

// A Delivery is an entry that awaits acknowledgement.
type Delivery struct {
	ID    ID
	Owner *Consumer // nil if it was given back
	Time  int64
	Count int64
	turn  uint64 // orders deliveries with the same time
}

func (d *Delivery) timeKey() ID { return ID{uint64(d.Time), d.turn} }

// IdleFor reports whether the delivery was at least this long ago. One that was given back dates from 1970.
func (d *Delivery) IdleFor(least time.Duration, now int64) bool {
	return least <= 0 || now-d.Time >= least.Milliseconds()
}

// Stale is [Delivery.IdleFor] that always holds for an entry that was given back.
func (d *Delivery) Stale(minIdle time.Duration, now int64) bool {
	return d.Owner == nil || d.IdleFor(minIdle, now)
}

// Join returns a consumer, and whether it had to be made.
func (g *Group) Join(name string, now int64) (c *Consumer, created bool) {
	if c, ok := g.Consumers.Get(name); ok {
		return c, false
	}
	c = &Consumer{Name: strings.Clone(name), Seen: now, Active: Unknown}
	g.Consumers.Set(c.Name, c)
	return c, true
}

// Expel removes a consumer with its pending entries.
func (g *Group) Expel(c *Consumer) {
	for c.Pending.Len() > 0 {
		g.Ack(c.Pending.Ceiling(ID{}).ID)
	}
	g.Consumers.Delete(c.Name)
}

// Assign makes an entry pending since a time, for an owner that may be nil. It leaves the count alone.
func (g *Group) Assign(id ID, owner *Consumer, since int64) *Delivery {
	d := g.Pending.Get(id)
	if d == nil {
		d = &Delivery{ID: id}
		g.Pending.set(id, d)
		g.own(d, owner)
	} else {
		g.byTime.delete(d.timeKey())
	}
	if d.Owner != owner {
		g.disown(d)
		g.own(d, owner)
	}
	g.turns++
	d.Time, d.turn = since, g.turns
	if g.timed {
		g.byTime.set(d.timeKey(), d)
	}
	return d
}

func (g *Group) own(d *Delivery, owner *Consumer) {
	d.Owner = owner
	if owner == nil {
		g.unowned++
	} else {
		owner.Pending.set(d.ID, d)
	}
}

func (g *Group) disown(d *Delivery) {
	if d.Owner == nil {
		g.unowned--
	} else {
		d.Owner.Pending.delete(d.ID)
	}
}

// Ack ends an entry's being pending, and reports whether it was.
func (g *Group) Ack(id ID) bool {
	d := g.Pending.Get(id)
	if d != nil {
		g.disown(d)
		g.byTime.delete(d.timeKey())
		g.Pending.delete(id)
	}
	return d != nil
}

// Unowned returns the number of pending entries that were given back.
func (g *Group) Unowned() int { return g.unowned }

// Needs reports whether the group has yet to read or to acknowledge an entry.
func (g *Group) Needs(id ID) bool { return g.LastID.Before(id) || g.Pending.Get(id) != nil }

// Stalest yields the pending entries in the order of their times. The group must not change meanwhile.
func (g *Group) Stalest() iter.Seq[*Delivery] {
	if !g.timed {
		g.timed = true
		for d := range g.Pending.From(ID{}) {
			g.byTime.set(d.timeKey(), d)
		}
	}
	return g.byTime.From(ID{})
}

// Timed reports whether anyone has asked for [Group.Stalest].
func (g *Group) Timed() bool { return g.timed }

// Clone returns a copy that shares nothing with the group.
func (g *Group) Clone() *Group {
	clone := &Group{Name: g.Name, LastID: g.LastID, Read: g.Read}
	consumers := map[*Consumer]*Consumer{}
	for _, c := range g.Consumers.Values() {
		consumers[c] = &Consumer{Name: c.Name, Seen: c.Seen, Active: c.Active}
		clone.Consumers.Set(c.Name, consumers[c])
	}
	for d := range g.Pending.From(ID{}) {
		copied := clone.Assign(d.ID, consumers[d.Owner], d.Time)
		copied.Count, copied.turn = d.Count, d.turn
	}
	clone.turns = g.turns
	return clone
}
