package engine

import (
	"cmp"
	"slices"

	"github.com/sellby-dev/sellby/engine/internal/keyspace"
	"github.com/sellby-dev/sellby/engine/internal/stream"
)

// The errors of writing to a stream.
const (
	ErrNoFields            Error = "ERR wrong number of arguments for 'xadd' command"
	ErrZeroID              Error = "ERR The ID specified in XADD must be greater than 0-0"
	ErrIDTooSmall          Error = "ERR The ID specified in XADD is equal or smaller than the target stream top item"
	ErrIDsExhausted        Error = "ERR The stream has exhausted the last possible ID, unable to add more items"
	ErrTrimMaxLen          Error = "ERR The MAXLEN argument must be >= 0."
	ErrBelowGivenDeleted   Error = "ERR The ID specified in XSETID is smaller than the provided max_deleted_entry_id"
	ErrBelowCurrentDeleted Error = "ERR The ID specified in XSETID is smaller than current max_deleted_entry_id"
	ErrBelowNewest         Error = "ERR The ID specified in XSETID is smaller than the target stream top item"
	ErrAddedBelowLength    Error = "ERR The entries_added specified in XSETID is smaller than the target stream length"
)

// A NewID says which ID a new entry gets. The zero NewID takes it from the clock, as "*" does.
type NewID struct {
	id                StreamID
	hasMillis, hasSeq bool
}

// ExactID gives a new entry this ID.
func ExactID(id StreamID) NewID { return NewID{id, true, true} }

// NextIDAt gives a new entry the first free ID with this time, as "1526919030474-*" does.
func NextIDAt(millis uint64) NewID { return NewID{StreamID{Millis: millis}, true, false} }

func (n NewID) after(last StreamID, now deadline) (StreamID, error) {
	next, ok := last.Next()
	if !n.hasMillis {
		n.id.Millis = uint64(now)
	}
	switch {
	case !ok:
		return next, ErrIDsExhausted
	case last.Before(n.id):
		return n.id, nil
	case !n.hasMillis, !n.hasSeq && next.Millis == n.id.Millis:
		return next, nil
	}
	return StreamID{}, ErrIDTooSmall
}

// A TrimStrategy says by what a stream is trimmed.
type TrimStrategy uint8

// The strategies.
const (
	NoTrim TrimStrategy = iota
	TrimMaxLen
	TrimMinID
)

// A StreamTrim says which of a stream's oldest entries to remove.
type StreamTrim struct {
	By     TrimStrategy
	MaxLen int      // the number of entries to keep
	MinID  StreamID // the least ID to keep
	// Approximate removes entries only in blocks of up to 100, which is faster, and may leave more.
	Approximate bool
	// Limit is the most that an approximate trim removes. 0 means 10,000, and a negative number no limit.
	Limit int
	Refs  RefPolicy
}

func (t *StreamTrim) validate() error {
	if t.By == TrimMaxLen && t.MaxLen < 0 {
		return ErrTrimMaxLen
	}
	return nil
}

func (s *streamValue) trim(ks *space, key string, t *StreamTrim) int {
	cut := stream.Cut{MaxLen: t.MaxLen, WholeNodes: t.Approximate}
	switch t.By {
	case NoTrim:
		return 0
	case TrimMinID:
		cut.MaxLen, cut.MinID, cut.ByID = 0, t.MinID, true
	}
	if t.Approximate {
		cut.Limit = max(0, t.Limit)
		if t.Limit == 0 {
			cut.Limit = 100 * min(cmp.Or(ks.Encodings().StreamNodeEntries, 100), 10_000)
		}
	}
	var release func(StreamID) bool
	if t.Refs != KeepRefs {
		release = func(id StreamID) bool { return s.release(ks, key, id, t.Refs) }
	}
	removed := s.Trim(cut, release)
	if removed > 0 {
		ks.Notify(keyspace.ClassStream, "xtrim", key)
	}
	return removed
}

// XAddOptions are the options of [DB.XAdd].
type XAddOptions struct {
	ID       NewID
	NoCreate bool       // a missing key is [ErrNotFound]
	Trim     StreamTrim // applied after the entry is added
	// Producer makes the call idempotent: if it has lately sent the same Message,
	// nothing is added and the earlier ID is returned. With no Message, the fields stand for one.
	Producer, Message string
}

// XAdd appends an entry to a stream, keeping the key's TTL, and returns its ID.
func (db *DB) XAdd(key string, options XAddOptions, fields ...Pair) (StreamID, error) {
	ks := db.lock()
	defer db.unlock()
	if db.outOfMemory() {
		return StreamID{}, ErrOutOfMemory
	}
	if err := options.validate(fields); err != nil {
		return StreamID{}, err
	}
	s, _, err := writing[*streamValue](ks, key)
	switch {
	case err != nil:
		return StreamID{}, err
	case s == nil && options.NoCreate:
		return StreamID{}, ErrNotFound
	case s == nil:
		s = new(streamValue)
		ks.Create(key, "", s)
	}
	if options.Producer != "" {
		if options.Message == "" {
			options.Message = fingerprint(fields)
		}
		if id, ok := s.deduplicating(ks.WallNow()).repeat(options.Producer, options.Message); ok {
			ks.ledgerChanged(key) // the repeat is counted
			return id, nil
		}
	}
	id, err := options.ID.after(s.LastID, ks.WallNow())
	if err != nil {
		return StreamID{}, err
	}
	packed := make([]stream.Field, 0, 8)
	for _, f := range fields {
		packed = append(packed, stream.Field(f))
	}
	s.Append(id, packed, stream.NodeLimits{Entries: ks.Encodings().StreamNodeEntries, Bytes: ks.Encodings().StreamNodeBytes})
	if options.Producer != "" {
		s.dedup.record(options.Producer, options.Message, id)
	}
	ks.Notify(keyspace.ClassStream, "xadd", key)
	s.trim(ks, key, &options.Trim)
	return id, nil
}

func (o *XAddOptions) validate(fields []Pair) error {
	switch {
	case o.Producer != "" && o.ID != NewID{}:
		return ErrProducerWithID
	case len(fields) == 0:
		return ErrNoFields
	case o.ID == ExactID(StreamID{}):
		return ErrZeroID
	}
	return o.Trim.validate()
}

// XTrim removes a stream's oldest entries, and returns how many. The key and its TTL stay, even with no entry left.
func (db *DB) XTrim(key string, trim StreamTrim) (int, error) {
	ks := db.lock()
	defer db.unlock()
	if err := trim.validate(); err != nil {
		return 0, err
	}
	s, _, err := writing[*streamValue](ks, key)
	if s == nil {
		return 0, err
	}
	return s.trim(ks, key, &trim), nil
}

// An EntryOutcome is what became of an entry that was to be deleted. Its value is Redis's reply.
type EntryOutcome int

// The outcomes.
const (
	EntryMissing EntryOutcome = -1
	EntryDeleted EntryOutcome = 1
	EntryNeeded  EntryOutcome = 2 // by a group, under [OnlyAcked]
)

// XDel removes entries, and returns how many existed. The key and its TTL stay, even with no entry left.
func (db *DB) XDel(key string, ids ...StreamID) (deleted int, err error) {
	outcomes, err := db.XDelEx(key, KeepRefs, ids...)
	for _, outcome := range outcomes {
		if outcome == EntryDeleted {
			deleted++
		}
	}
	return deleted, err
}

// XDelEx is [DB.XDel] under a policy, and returns the outcome for each ID.
func (db *DB) XDelEx(key string, policy RefPolicy, ids ...StreamID) ([]EntryOutcome, error) {
	ks := db.lock()
	defer db.unlock()
	s, _, err := writing[*streamValue](ks, key)
	if err != nil {
		return nil, err
	}
	return s.deleteEntries(ks, key, ids, func(id StreamID) EntryOutcome { return s.delete(ks, key, id, policy) }), nil
}

func (s *streamValue) delete(ks *space, key string, id StreamID, policy RefPolicy) EntryOutcome {
	switch {
	case !s.release(ks, key, id, policy):
		return EntryNeeded
	case s.Delete(id):
		return EntryDeleted
	}
	return EntryMissing
}

// deleteEntries calls remove for each ID, unless the stream is nil, and announces any loss.
func (s *streamValue) deleteEntries(ks *space, key string, ids []StreamID, remove func(StreamID) EntryOutcome) []EntryOutcome {
	if s == nil {
		return slices.Repeat([]EntryOutcome{EntryMissing}, len(ids))
	}
	before, outcomes := s.Len(), make([]EntryOutcome, len(ids))
	for i, id := range ids {
		outcomes[i] = remove(id)
	}
	if s.Len() < before {
		ks.Notify(keyspace.ClassStream, "xdel", key)
	}
	return outcomes
}

// XSetIDOptions are the counters that [DB.XSetID] may set as well.
type XSetIDOptions struct {
	EntriesAdded *int64   // nil leaves it alone
	MaxDeleted   StreamID // the zero ID leaves it alone
}

// XSetID sets the ID that a stream's next entry must be above. A missing key is [ErrNoSuchKey].
func (db *DB) XSetID(key string, last StreamID, options XSetIDOptions) error {
	ks := db.lock()
	defer db.unlock()
	if db.outOfMemory() {
		return ErrOutOfMemory
	}
	if last.Before(options.MaxDeleted) {
		return ErrBelowGivenDeleted
	}
	s, err := existingStream(ks.write(key, TypeStream))
	switch added := options.EntriesAdded; {
	case err != nil:
		return err
	case last.Before(s.MaxDeleted):
		return ErrBelowCurrentDeleted
	case last.Before(s.Newest()):
		return ErrBelowNewest
	case added != nil && *added < int64(s.Len()):
		return ErrAddedBelowLength
	case added != nil:
		s.Added = *added
	}
	s.LastID, s.MaxDeleted = last, cmp.Or(options.MaxDeleted, s.MaxDeleted)
	ks.Announce(keyspace.ClassStream, "xsetid", key)
	return nil
}
