package engine

import (
	"cmp"

	"github.com/tidwall/btree"

	"github.com/sellby-dev/sellby/engine/internal/keyspace"
	"github.com/sellby-dev/sellby/engine/internal/stream"
)

// A streamValue is the value of a stream key. Unlike other collections, it stays when it is empty.
//
// No method of a type that an Engine leads to may have it in its signature,
// or each package that imports this one compiles its generic trees again.
type streamValue struct {
	stream.Log
	groups btree.Map[string, *stream.Group]
	dedup  *dedup // nil until it is used
}

func (*streamValue) Tag() uint8                          { return TypeStream.tag() }
func (*streamValue) encoding(*keyspace.Encodings) string { return "stream" }

// Size takes the first few groups to be like the others.
func (s *streamValue) Size() int {
	const (
		mostSamples = 16
		// About how many bytes each takes.
		perStream, perGroup, perConsumer, perPending, perReceipt = 320, 300, 200, 100, 200
	)
	size, samples, sampled := perStream+s.Log.Size(), 0, 0
	if s.dedup != nil {
		size += perReceipt * s.dedup.receipts.Len()
	}
	s.groups.Scan(func(name string, g *stream.Group) bool {
		samples++
		sampled += perGroup + len(name) + perConsumer*g.Consumers.Len() + perPending*g.Pending.Len()
		return samples < mostSamples
	})
	return size + sampled*s.groups.Len()/max(samples, 1)
}

func (s *streamValue) clone() collection {
	clone := &streamValue{Log: s.Clone(), dedup: s.dedup.clone()}
	for _, g := range s.groups.Values() {
		clone.groups.Set(g.Name, g.Clone())
	}
	return clone
}

// existingStream takes the results of a lookup, for a command to which a missing key is ErrNoSuchKey.
func existingStream(it item, err error) (*streamValue, error) {
	if !it.Exists() {
		return nil, cmp.Or(err, error(ErrNoSuchKey))
	}
	return it.Object().(*streamValue), nil
}

// A StreamID names an entry of a stream: a time in Unix milliseconds, Millis,
// and a sequence number within it, Seq, both of type uint64. It prints as "1526919030474-55".
type StreamID = stream.ID

// MaxStreamID is the greatest ID. The least is the zero ID, which no entry has.
var MaxStreamID = stream.MaxID

// A StreamEntry is an entry of a stream.
type StreamEntry struct {
	ID     StreamID
	Fields []Pair // nil if the entry is pending but has been deleted
}

// A RefPolicy says what removing an entry does about the consumer groups that need it.
type RefPolicy uint8

// The policies.
const (
	KeepRefs   RefPolicy = iota // the entry goes, and its ID stays pending
	DeleteRefs                  // the entry goes, and is no longer pending
	OnlyAcked                   // the entry stays until every group has read and acknowledged it
)

// release applies a policy to an entry, and reports whether it may be removed.
func (s *streamValue) release(ks *space, key string, id StreamID, policy RefPolicy) bool {
	free := true
	if policy != KeepRefs {
		s.groups.Scan(func(_ string, g *stream.Group) bool {
			if policy == DeleteRefs {
				keyedGroup{g, s, key}.ack(ks, id)
			} else {
				free = !g.Needs(id)
			}
			return free
		})
	}
	return free
}

// An entryList gathers the entries of a result.
type entryList struct {
	db      *DB
	entries []StreamEntry
	fields  []Pair // of all the entries
	batches []StreamBatch
}

// gather returns an empty list, which is the last one again if the handle lends.
func (db *DB) gather() *entryList {
	if !db.lends() {
		return &entryList{db: db}
	}
	l := revive(&db.scratch().entries)
	*l = entryList{db, l.entries[:0], l.fields[:0], l.batches[:0]}
	return l
}

func (l *entryList) add(e stream.Entry) {
	first := len(l.fields)
	for name, value := range e.Fields() {
		l.fields = append(l.fields, Pair{l.db.result(name), l.db.result(value)})
	}
	l.entries = append(l.entries, StreamEntry{e.ID, tailFrom(l.fields, first)})
}

// tailFrom returns the end of a slice, such that appending to it leaves the slice alone.
func tailFrom[T any](all []T, first int) []T { return all[first:len(all):len(all)] }
