package engine

import (
	"cmp"
	"math"
	"time"

	"github.com/sellby-dev/sellby/engine/internal/stream"
)

// XClaimOptions are the options of [DB.XClaim].
type XClaimOptions struct {
	MinIdle    time.Duration // leave alone what has been pending for less
	Delivered  time.Time     // the time to note for the delivery, if it is between 1970 and now
	Deliveries *int64        // the count to note, in place of one more
	Force      bool          // also claim entries that are not pending
	JustID     bool          // return no fields, and count no delivery
	LastID     StreamID      // move the group forward to here
}

// XClaim makes pending entries a consumer's own, and returns them. One that has been deleted stops being pending.
func (db *DB) XClaim(key, group, consumer string, options XClaimOptions, ids ...StreamID) ([]StreamEntry, error) {
	ks := db.lock()
	defer db.unlock()
	g, err := findGroup(ks.read, key, group)
	if err != nil {
		return nil, err
	}
	if g.LastID.Before(options.LastID) {
		g.LastID = options.LastID
		ks.ledgerChanged(key)
	}
	c, l := g.deliveriesTo(ks, consumer), db.gather()
	for _, id := range ids {
		c.claim(l, id, &options)
	}
	return l.entries, nil
}

// claim reports whether the entry is in the stream.
func (c consumerCall) claim(l *entryList, id StreamID, options *XClaimOptions) bool {
	e, exists := c.log.Find(id)
	if !exists {
		c.ack(c.ks, id)
		return false
	}
	old := c.Pending.Get(id)
	if old == nil && !options.Force || old != nil && !old.Stale(options.MinIdle, c.now) {
		return true
	}
	since := options.Delivered.UnixMilli()
	if since < 0 || since > c.now {
		since = c.now
	}
	d := c.hand(id, since)
	if old == nil {
		d.Count = 1
	}
	if options.JustID {
		l.entries = append(l.entries, StreamEntry{ID: id})
	} else {
		l.add(e)
		countDelivery(d)
	}
	setDeliveries(d, options.Deliveries)
	return true
}

func setDeliveries(d *stream.Delivery, count *int64) {
	if count != nil && *count >= 0 {
		d.Count = *count
	}
}

// XAutoClaimOptions are the options of [DB.XAutoClaim].
type XAutoClaimOptions struct {
	MinIdle time.Duration // leave alone what has been pending for less
	From    StreamID
	Count   int  // the most entries to claim or drop, and a tenth of the most to look at; 0 means 100
	JustID  bool // return no fields, and count no delivery
}

// An AutoClaim is the result of [DB.XAutoClaim].
type AutoClaim struct {
	Next    StreamID // where to go on, or the zero ID at the end
	Entries []StreamEntry
	Deleted []StreamID // are no longer in the stream, and now no longer pending
}

// XAutoClaim is [DB.XClaim] for the entries that a scan of the pending ones finds.
func (db *DB) XAutoClaim(key, group, consumer string, options XAutoClaimOptions) (result AutoClaim, err error) {
	ks := db.lock()
	defer db.unlock()
	g, err := findGroup(ks.read, key, group)
	if err != nil {
		return result, err
	}
	c, l := g.deliveriesTo(ks, consumer), db.gather()
	count, each := cmp.Or(options.Count, 100), XClaimOptions{MinIdle: options.MinIdle, JustID: options.JustID}
	d := g.Pending.Ceiling(options.From)
	for seen := 0; d != nil && seen/10 < count && len(l.entries)+len(result.Deleted) < count; seen++ {
		if !c.claim(l, d.ID, &each) {
			result.Deleted = append(result.Deleted, d.ID)
		}
		d = g.Pending.After(d.ID)
	}
	result.Entries = l.entries
	if d != nil {
		result.Next = d.ID
	}
	return result, nil
}

// A NackMode says what giving an entry back does to its count of deliveries.
type NackMode uint8

// The modes.
const (
	NackFail   NackMode = iota // the delivery counts
	NackSilent                 // it does not
	NackFatal                  // the count becomes the greatest int64, for good
)

// XNackOptions are the options of [DB.XNack].
type XNackOptions struct {
	Mode       NackMode
	Deliveries *int64 // the count to note, whatever the mode
	Force      bool   // also give back entries that are not pending
}

// XNack gives pending entries back to their group, to be claimed at once, and returns how many.
func (db *DB) XNack(key, group string, options XNackOptions, ids ...StreamID) (released int, err error) {
	ks := db.lock()
	defer db.unlock()
	g, err := findGroup(ks.write, key, group)
	if err != nil {
		return 0, err
	}
	for _, id := range ids {
		if g.Pending.Get(id) == nil {
			if _, exists := g.log.Find(id); !exists || !options.Force {
				continue
			}
		}
		d := g.Assign(id, nil, 0)
		switch options.Mode {
		case NackSilent:
			d.Count = max(0, d.Count-1)
		case NackFatal:
			d.Count = math.MaxInt64
		}
		setDeliveries(d, options.Deliveries)
		g.pendingChanged(ks)
		released++
	}
	return released, nil
}
