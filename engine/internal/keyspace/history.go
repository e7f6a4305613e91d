package keyspace

import "slices"

// The history is two generations of records. When the newer one is full, in
// records or in bytes of names, the older one is dropped.
const (
	generationRecords = 16 << 10
	generationBytes   = 1 << 20
	maxRecordedName   = 16 << 10 // of a key and a field together
)

// A record notes the removal of a key, a field, or the TTL of either.
type record struct {
	at, deadline     Deadline
	by               origin
	ttlSetBy         uint32
	keyLen, fieldLen uint16
	space            uint16
	cause            Cause
	eviction         Eviction // under which it was evicted
	isField          bool
	isFlush          bool // marks where the history of a database starts again
}

type generation struct {
	records []record
	names   []byte // each record's key and field, in order
}

type history struct {
	newer, older generation
	// lastDropped is the latest record that is no longer held, or nil.
	lastDropped *record
}

// add returns a record to fill in, or nil if its names are too long to keep.
func (h *history) add(key, field string) *record {
	size := len(key) + len(field)
	if size > maxRecordedName {
		return nil
	}
	g := &h.newer
	if len(g.records) == generationRecords || len(g.names)+size > generationBytes {
		if n := len(h.older.records); n > 0 {
			last := h.older.records[n-1]
			h.lastDropped = &last
		}
		h.newer, h.older = generation{h.older.records[:0], h.older.names[:0]}, h.newer
	}
	g.names = append(append(g.names, key...), field...)
	g.records = append(g.records, record{})
	r := &g.records[len(g.records)-1]
	r.keyLen, r.fieldLen = uint16(len(key)), uint16(len(field))
	return r
}

// latest returns the newest record of a key that accept takes. If there is none, it returns
// the last record that was dropped for lack of room, or nil if none that could matter was.
func (h *history) latest(space uint16, key string, accept func(r record, field []byte) bool) (_ *record, found bool) {
	for _, g := range []generation{h.newer, h.older} {
		end := len(g.names)
		for i, r := range slices.Backward(g.records) {
			names := g.names[end-int(r.keyLen+r.fieldLen) : end]
			end -= len(names)
			switch {
			case r.space != space:
			case r.isFlush:
				return nil, false
			case string(names[:r.keyLen]) == key && accept(r, names[r.keyLen:]):
				return &g.records[i], true
			}
		}
	}
	return h.lastDropped, false
}

// remember notes that a key or its TTL is about to be removed.
func (ks *Space) remember(cause Cause, it Item) {
	if r := ks.core.history.add(it.Key(), ""); r != nil {
		ks.fill(r, cause, DeadlineOf(it))
		r.ttlSetBy = it.Meta().Origin
	}
}

// rememberField notes that a field with the deadline d, or that deadline, is about to be removed.
func (ks *Space) rememberField(cause Cause, key, field string, d Deadline) {
	if r := ks.core.history.add(key, field); r != nil {
		ks.fill(r, cause, d)
		r.isField = true
	}
}

func (ks *Space) fill(r *record, cause Cause, d Deadline) {
	r.at, r.deadline, r.by, r.space, r.cause = ks.core.now, d, ks.core.origin, ks.id, cause
	if cause == CauseEvicted {
		r.eviction = ks.core.evictor.Eviction
	}
}

// rememberPastDeadline notes that a key is gone, or was never stored, because it was given a deadline that had passed.
func (ks *Space) rememberPastDeadline(key string, d Deadline) {
	if r := ks.core.history.add(key, ""); r != nil {
		ks.fill(r, CauseDeleted, d)
		r.ttlSetBy = ks.core.origin.pack()
	}
}

// rememberFlush notes the live keys of a database that is about to be flushed. What
// came before is forgotten, since tests flush so as not to see the traces of earlier ones.
func (ks *Space) rememberFlush() {
	if len(ks.core.history.newer.records) > 0 {
		r := ks.core.history.add("", "")
		ks.fill(r, CauseFlushed, Never)
		r.isFlush = true
	}
	ks.items.Scan(0, generationRecords-1, func(it Item) {
		if DeadlineOf(it) > ks.core.now {
			ks.remember(CauseFlushed, it)
		}
	})
}
