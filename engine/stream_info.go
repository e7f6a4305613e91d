package engine

import (
	"math"
	"slices"
	"time"

	"github.com/sellby-dev/sellby/engine/internal/stream"
)

// A PendingEntry is an entry that a consumer group has delivered, and that is not yet acknowledged.
type PendingEntry struct {
	ID         StreamID
	Consumer   string
	Released   bool      // by [DB.XNack], so that it has no consumer
	Delivered  time.Time // the last time
	Deliveries int64
}

func pendingEntry(d *stream.Delivery) PendingEntry {
	p := PendingEntry{ID: d.ID, Released: d.Owner == nil, Delivered: time.UnixMilli(d.Time), Deliveries: d.Count}
	if d.Owner != nil {
		p.Consumer = d.Owner.Name
	}
	return p
}

// A PendingSummary sums up a group's pending entries.
type PendingSummary struct {
	Count       int
	First, Last StreamID
	Consumers   []ConsumerInfo // those that have any, by name
}

// XPending sums up a group's pending entries.
func (db *DB) XPending(key, group string) (summary PendingSummary, err error) {
	ks := db.lock()
	defer db.unlock()
	g, err := findGroup(ks.read, key, group)
	if err != nil || g.Pending.Len() == 0 {
		return summary, err
	}
	consumers := slices.DeleteFunc(consumerInfos(g.Group, 0), func(c ConsumerInfo) bool { return c.Pending == 0 })
	return PendingSummary{g.Pending.Len(), g.Pending.Ceiling(StreamID{}).ID, g.Pending.Floor(MaxStreamID).ID, consumers}, nil
}

// A PendingQuery selects pending entries.
type PendingQuery struct {
	From, To StreamID // both included
	Count    int      // the most to return
	MinIdle  time.Duration
	Consumer *string // nil for any
}

// XPendingRange lists a group's pending entries, by ID.
func (db *DB) XPendingRange(key, group string, query PendingQuery) ([]PendingEntry, error) {
	ks := db.lock()
	defer db.unlock()
	g, err := findGroup(ks.read, key, group)
	if err != nil {
		return nil, err
	}
	if query.Consumer == nil {
		return listPending(&g.Pending, query, ks.WallNow()), nil
	}
	if c, ok := g.Consumers.Get(*query.Consumer); ok {
		return listPending(&c.Pending, query, ks.WallNow()), nil
	}
	return nil, nil
}

func listPending(pending *stream.Index[stream.Delivery], q PendingQuery, now deadline) (found []PendingEntry) {
	for d := range pending.From(q.From) {
		if len(found) >= q.Count || q.To.Before(d.ID) {
			break
		}
		if d.Stale(q.MinIdle, int64(now)) {
			found = append(found, pendingEntry(d))
		}
	}
	return found
}

func firstPending(pending *stream.Index[stream.Delivery], count int) []PendingEntry {
	return listPending(pending, PendingQuery{To: MaxStreamID, Count: count}, 0)
}

// ConsumerInfo describes a member of a consumer group.
type ConsumerInfo struct {
	Name    string
	Pending int
	Seen    time.Time // when it last asked for entries
	Active  time.Time // when it last got some, or the zero time

	PendingEntries []PendingEntry // only from [DB.XInfoStreamFull]
}

func consumerInfos(g *stream.Group, listed int) (infos []ConsumerInfo) {
	for _, c := range g.Consumers.Values() {
		info := ConsumerInfo{c.Name, c.Pending.Len(), time.UnixMilli(c.Seen), time.Time{}, firstPending(&c.Pending, listed)}
		if c.Active != stream.Unknown {
			info.Active = time.UnixMilli(c.Active)
		}
		infos = append(infos, info)
	}
	return infos
}

// XInfoConsumers describes a group's consumers, by name. A missing key is [ErrNoSuchKey].
func (db *DB) XInfoConsumers(key, group string) ([]ConsumerInfo, error) {
	ks := db.lock()
	defer db.unlock()
	s, err := existingStream(ks.read(key, TypeStream))
	if err != nil {
		return nil, err
	}
	if g, ok := s.groups.Get(group); ok {
		return consumerInfos(g, 0), nil
	}
	return nil, ErrNoGroup
}

// GroupInfo describes a consumer group.
type GroupInfo struct {
	Name          string
	Consumers     int
	Pending       int
	Released      int // of the pending entries, by [DB.XNack]
	LastDelivered StreamID
	// EntriesRead and Lag count the entries up to LastDelivered and after it. Deletions may make them unknown, and nil.
	EntriesRead, Lag *int64

	PendingEntries []PendingEntry // only from [DB.XInfoStreamFull]
	ConsumerInfos  []ConsumerInfo // likewise
}

func (s *streamValue) groupInfos(listed int) (infos []GroupInfo) {
	for _, g := range s.groups.Values() {
		info := GroupInfo{Name: g.Name, Consumers: g.Consumers.Len(), Pending: g.Pending.Len(), Released: g.Unowned(), LastDelivered: g.LastID}
		if g.Read != stream.Unknown {
			read := g.Read
			info.EntriesRead = &read
		}
		if lag, known := g.Lag(&s.Log); known {
			info.Lag = &lag
		}
		if listed > 0 {
			info.PendingEntries, info.ConsumerInfos = firstPending(&g.Pending, listed), consumerInfos(g, listed)
		}
		infos = append(infos, info)
	}
	return infos
}

// XInfoGroups describes a stream's consumer groups, by name. A missing key is [ErrNoSuchKey].
func (db *DB) XInfoGroups(key string) ([]GroupInfo, error) {
	ks := db.lock()
	defer db.unlock()
	s, err := existingStream(ks.read(key, TypeStream))
	if err != nil {
		return nil, err
	}
	return s.groupInfos(0), nil
}

// StreamInfo describes a stream.
type StreamInfo struct {
	Length, Nodes, Groups       int
	FirstID, LastID, MaxDeleted StreamID
	EntriesAdded                int64 // ever

	Dedup                  DedupWindow
	Producers, Messages    int   // that are remembered
	MessagesAdded, Repeats int64 // ever

	Entries    []StreamEntry
	GroupInfos []GroupInfo // only from [DB.XInfoStreamFull]
}

// XInfoStream describes a stream. Its Entries are the first and the last, if
// there are any. A missing key is [ErrNoSuchKey].
func (db *DB) XInfoStream(key string) (StreamInfo, error) { return db.streamInfo(key, 0) }

// XInfoStreamFull is [DB.XInfoStream] with the groups and their consumers. Each
// list of entries holds the first count, or all for 0.
func (db *DB) XInfoStreamFull(key string, count int) (StreamInfo, error) {
	if count <= 0 {
		count = math.MaxInt
	}
	return db.streamInfo(key, count)
}

func (db *DB) streamInfo(key string, listed int) (StreamInfo, error) {
	ks := db.lock()
	defer db.unlock()
	it, err := ks.read(key, TypeStream)
	s, err := existingStream(it, err)
	if err != nil {
		return StreamInfo{}, err
	}
	ks.Open(it) // since forgetting old messages changes its size
	d, l := s.deduplicating(ks.WallNow()), db.gather()
	info := StreamInfo{
		Length: s.Len(), Nodes: s.Nodes(), Groups: s.groups.Len(),
		FirstID: s.Oldest(), LastID: s.LastID, MaxDeleted: s.MaxDeleted, EntriesAdded: s.Added,
		Dedup: d.window, Producers: d.receipts.Producers(), Messages: d.receipts.Len(), MessagesAdded: d.added, Repeats: d.repeats,
	}
	s.gatherAfter(l, StreamID{}, max(1, listed))
	if listed > 0 {
		info.GroupInfos = s.groupInfos(listed)
	} else if newest, ok := s.Find(s.Newest()); ok {
		l.add(newest)
	}
	info.Entries = l.entries
	return info, nil
}
