package engine

import (
	"errors"
	"time"

	"github.com/sellby-dev/sellby/engine/internal/stream"
	"github.com/sellby-dev/sellby/engine/rdb"
)

func (s *streamValue) saved(now deadline) rdb.Value {
	state := &rdb.Stream{LastID: rdb.ID(s.LastID), MaxDeleted: rdb.ID(s.MaxDeleted), Added: s.Added, Dedup: s.savedDedup(now)}
	for _, g := range s.groups.Values() {
		state.Groups = append(state.Groups, savedGroup(g))
	}
	return rdb.Value{Type: rdb.TypeStream, Stream: state, Entries: func(yield func(rdb.Entry) bool) {
		var fields []rdb.Field
		for e := range s.Ascend(StreamID{}, MaxStreamID) {
			fields = fields[:0]
			for name, value := range e.Fields() {
				fields = append(fields, rdb.Field{Name: name, Value: value})
			}
			if !yield(rdb.Entry{ID: rdb.ID(e.ID), Fields: fields}) {
				return
			}
		}
	}}
}

func savedGroup(g *stream.Group) rdb.Group {
	saved := rdb.Group{Name: g.Name, LastID: rdb.ID(g.LastID), Read: g.Read}
	for d := range g.Pending.From(StreamID{}) {
		saved.Pending = append(saved.Pending, rdb.Delivery{ID: rdb.ID(d.ID), Time: d.Time, Count: d.Count})
	}
	for _, c := range g.Consumers.Values() {
		consumer := rdb.Consumer{Name: c.Name, Seen: c.Seen, Active: c.Active}
		for d := range c.Pending.From(StreamID{}) {
			consumer.Pending = append(consumer.Pending, rdb.ID(d.ID))
		}
		saved.Consumers = append(saved.Consumers, consumer)
	}
	for _, id := range g.GivenBack() {
		saved.Unowned = append(saved.Unowned, rdb.ID(id))
	}
	return saved
}

func (s *streamValue) savedDedup(now deadline) rdb.Dedup {
	unstored := streamValue{dedup: s.dedup} // so that saving gives no memory to a stream that has none
	d := unstored.deduplicating(now)
	saved := rdb.Dedup{Seconds: int64(d.window.Duration / time.Second), Size: int64(d.window.Size), Added: d.added, Repeats: d.repeats}
	for _, name := range d.receipts.ProducerNames() {
		producer := rdb.Producer{Name: name}
		for message, id := range d.receipts.Of(name) {
			producer.Messages = append(producer.Messages, rdb.Message{Name: message, Entry: rdb.ID(id)})
		}
		saved.Producers = append(saved.Producers, producer)
	}
	return saved
}

func (b *builder) addEntry(e rdb.Entry) error {
	b.fields = b.fields[:0]
	for _, f := range e.Fields {
		if max(len(f.Name), len(f.Value)) > MaxValueSize {
			return errElementTooLong
		}
		b.fields = append(b.fields, stream.Field(f))
	}
	limits := b.ks.Encodings()
	b.value.(*streamValue).Append(StreamID(e.ID), b.fields, stream.NodeLimits{Entries: limits.StreamNodeEntries, Bytes: limits.StreamNodeBytes})
	return nil
}

func (b *builder) finishStream(saved *rdb.Stream) error {
	s := b.value.(*streamValue)
	if uint64(saved.Added) < uint64(s.Len()) { // XSETID can bring the count to where it wraps round
		return errors.New("the stream has more entries than were ever added")
	}
	s.LastID, s.MaxDeleted, s.Added = StreamID(saved.LastID), StreamID(saved.MaxDeleted), saved.Added
	for _, each := range saved.Groups {
		g, err := loadedGroup(each)
		if err != nil {
			return err
		}
		if _, found := s.groups.Set(g.Name, g); found {
			return repeated(g.Name)
		}
	}
	return s.loadDedup(saved.Dedup, b.ks.WallNow())
}

var errPending = errors.New("a group's pending entries do not agree with its consumers'")

func loadedGroup(saved rdb.Group) (*stream.Group, error) {
	g := &stream.Group{Name: saved.Name, LastID: StreamID(saved.LastID), Read: saved.Read}
	owners := map[rdb.ID]*stream.Consumer{}
	claims := len(saved.Unowned)
	for _, each := range saved.Consumers {
		c, created := g.Join(each.Name, each.Seen)
		if !created {
			return nil, repeated(each.Name)
		}
		c.Active = each.Active
		claims += len(each.Pending)
		for _, id := range each.Pending {
			owners[id] = c
		}
	}
	for _, id := range saved.Unowned {
		owners[id] = nil
	}
	if len(owners) != claims || len(saved.Pending) != claims {
		return nil, errPending
	}
	for _, d := range saved.Pending {
		owner, claimed := owners[d.ID]
		if !claimed {
			return nil, errPending
		}
		delete(owners, d.ID)
		g.Assign(StreamID(d.ID), owner, max(d.Time, 0)).Count = d.Count
	}
	for _, id := range saved.Unowned { // again, for their order
		g.Assign(StreamID(id), nil, 0)
	}
	return g, nil
}

func (s *streamValue) loadDedup(saved rdb.Dedup, now deadline) error {
	if saved.Seconds == 0 && saved.Size == 0 && len(saved.Producers) == 0 { // an old version
		return nil
	}
	const bound = 1 << 30 // keeps a wild number from wrapping round into the valid range
	window := DedupWindow{time.Duration(min(uint64(saved.Seconds), bound)) * time.Second, int(min(uint64(saved.Size), bound))}
	if window.Duration == 0 || window.Size == 0 || window.Validate() != nil {
		return errors.New("the stream's settings for idempotent writes are out of range")
	}
	d := s.deduplicating(now)
	d.window, d.added, d.repeats = window, saved.Added, saved.Repeats
	for _, p := range saved.Producers {
		for _, m := range p.Messages {
			if _, found := d.receipts.Find(p.Name, m.Name); found {
				return repeated(m.Name)
			}
			d.receipts.Add(p.Name, m.Name, StreamID(m.Entry), window.Size)
		}
	}
	return nil
}
