package engine

import "github.com/sellby-dev/sellby/engine/internal/stream"

// XLen returns the number of entries in a stream.
func (db *DB) XLen(key string) (int, error) {
	ks := db.lock()
	defer db.unlock()
	s, err := reading[*streamValue](ks, key)
	if s == nil {
		return 0, err
	}
	return s.Len(), nil
}

// XRange returns the entries from one ID up to another, both included: at most count, or all for 0.
func (db *DB) XRange(key string, from, to StreamID, count int) ([]StreamEntry, error) {
	return db.streamRange(key, from, to, count, false)
}

// XRevRange is [DB.XRange] from one ID down to another.
func (db *DB) XRevRange(key string, from, to StreamID, count int) ([]StreamEntry, error) {
	return db.streamRange(key, from, to, count, true)
}

func (db *DB) streamRange(key string, from, to StreamID, count int, reverse bool) ([]StreamEntry, error) {
	ks := db.lock()
	defer db.unlock()
	s, err := reading[*streamValue](ks, key)
	if s == nil {
		return nil, err
	}
	l := db.gather()
	add := func(e stream.Entry) bool {
		l.add(e)
		return len(l.entries) != count
	}
	if reverse {
		s.Descend(from, to)(add)
	} else {
		s.Ascend(from, to)(add)
	}
	return l.entries, nil
}

// XLastID returns the ID after which a stream's future entries come, which
// XREAD calls "$". For a missing key it is the zero ID.
func (db *DB) XLastID(key string) (StreamID, error) {
	ks := db.lock()
	defer db.unlock()
	s, err := reading[*streamValue](ks, key)
	if s == nil {
		return StreamID{}, err
	}
	return s.LastID, nil
}

// A StreamCursor asks for the entries of a stream that come after an ID.
type StreamCursor struct {
	Key   string
	After StreamID
}

// A StreamBatch is what a read got from one stream.
type StreamBatch struct {
	Key     string
	Entries []StreamEntry
	// Claimed describes the first entries as they were before [XReadGroupOptions.Claim]
	// took them. It is nil only if that option did not apply.
	Claimed []PendingEntry
}

// XRead returns entries from each stream that has any after its cursor: at most
// count from each, or all for 0. It does not wait.
func (db *DB) XRead(count int, cursors ...StreamCursor) ([]StreamBatch, error) {
	ks := db.lock()
	defer db.unlock()
	l := db.gather()
	for _, cursor := range cursors {
		s, err := reading[*streamValue](ks, cursor.Key)
		if err != nil {
			return nil, err
		}
		if first := len(l.entries); s != nil && s.gatherAfter(l, cursor.After, count) > 0 {
			l.batches = append(l.batches, StreamBatch{Key: cursor.Key, Entries: tailFrom(l.entries, first)})
		}
	}
	return l.batches, nil
}

// gatherAfter adds the entries that follow an ID, at most count unless that is 0, and returns how many.
func (s *streamValue) gatherAfter(l *entryList, after StreamID, count int) (added int) {
	if from, ok := after.Next(); ok {
		for e := range s.Ascend(from, MaxStreamID) {
			l.add(e)
			added++
			if added == count {
				break
			}
		}
	}
	return added
}
