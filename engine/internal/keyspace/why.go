package keyspace

import "time"

// A Cause is what removed a key or a field, or its TTL.
type Cause uint8

// The causes, which package engine describes.
const (
	CauseUnknown Cause = iota
	CauseExpired
	CauseSwept
	CauseDeleted
	CauseEmptied
	CauseFieldsExpired
	CauseRenamed
	CauseMoved
	CauseFlushed
	CauseOverwritten
	CausePersisted
	CauseEvicted
)

// A Removal is what engine.Removal describes.
type Removal struct {
	Cause               Cause
	At, Deadline, Since time.Time
	Age                 time.Duration
	By, TTLSetBy        Origin
	OfField             bool
	Eviction            Eviction
}

// Why tells what last removed a key or its TTL.
func (ks *Space) Why(key string) Removal {
	ks.Peek(key)
	return ks.why(key, func(r record, _ []byte) bool { return !r.isField })
}

// WhyField is [Space.Why] for a field. If the whole key went later than the field, it tells of that.
func (ks *Space) WhyField(key, field string) Removal {
	if it := ks.Peek(key); it.Exists() && it.Kind() == HashTag {
		ks.ExpireFields(it, ks.openFields(it), []string{field})
	}
	return ks.why(key, func(r record, name []byte) bool {
		if r.isField {
			return string(name) == field
		}
		// These took no field along: the fields had gone already, or stayed.
		return r.cause != CauseEmptied && r.cause != CauseFieldsExpired && r.cause != CausePersisted
	})
}

func (ks *Space) why(key string, accept func(record, []byte) bool) Removal {
	r, found := ks.core.history.latest(ks.id, key, accept)
	if r == nil {
		return Removal{}
	}
	at := time.UnixMilli(int64(r.at))
	age := time.UnixMilli(int64(ks.core.now)).Sub(at)
	if !found {
		return Removal{Since: at, Age: age}
	}
	removal := Removal{Cause: r.cause, At: at, Age: age, By: r.by.export(), OfField: r.isField, Eviction: r.eviction}
	if r.deadline != Never {
		removal.Deadline, removal.TTLSetBy = time.UnixMilli(int64(r.deadline)), unpackOrigin(r.ttlSetBy).export()
	}
	return removal
}
