package engine

import (
	"fmt"
	"time"

	"github.com/sellby-dev/sellby/engine/internal/keyspace"
)

// A Cause is what removed a key or a field, or its TTL.
type Cause uint8

// The causes. Overwriting and persisting remove only the TTL.
const (
	CauseUnknown       = Cause(keyspace.CauseUnknown)       // the history holds nothing
	CauseExpired       = Cause(keyspace.CauseExpired)       // a command found it past its deadline
	CauseSwept         = Cause(keyspace.CauseSwept)         // the sweep found it past its deadline
	CauseDeleted       = Cause(keyspace.CauseDeleted)       // by DEL or its like, or by a deadline in the past
	CauseEmptied       = Cause(keyspace.CauseEmptied)       // its last element was removed
	CauseFieldsExpired = Cause(keyspace.CauseFieldsExpired) // its last field expired
	CauseRenamed       = Cause(keyspace.CauseRenamed)       // it has another name now
	CauseMoved         = Cause(keyspace.CauseMoved)         // it is in another database now
	CauseFlushed       = Cause(keyspace.CauseFlushed)       // with its whole database
	CauseOverwritten   = Cause(keyspace.CauseOverwritten)   // a new value without a TTL replaced it
	CausePersisted     = Cause(keyspace.CausePersisted)     // by PERSIST or its like
	CauseEvicted       = Cause(keyspace.CauseEvicted)       // to make room, or by [DB.Evict]
)

// String returns a name for programs, such as "expired_by_sweep".
func (c Cause) String() string {
	return nameOf([]string{
		"unknown", "expired_lazily", "expired_by_sweep", "deleted", "emptied", "fields_expired",
		"renamed", "moved", "flushed", "ttl_cleared_by_overwrite", "ttl_cleared_by_persist", "evicted",
	}, c)
}

// Expired reports whether the cause is the passing of a deadline.
func (c Cause) Expired() bool { return c == CauseExpired || c == CauseSwept || c == CauseFieldsExpired }

// An Origin is who did something. The zero Origin is a call through the Go API, or the sweep.
type Origin struct {
	Command string // in upper case
	Client  int64  // the id that CLIENT ID gives, or 0 if it is not known
}

func (o Origin) String() string {
	switch {
	case o.Command == "":
		return "the Go API"
	case o.Client == 0:
		return o.Command
	}
	return fmt.Sprintf("%s from client %d", o.Command, o.Client)
}

// A Removal tells what last removed a key or a field, or its TTL.
type Removal struct {
	Cause Cause
	At    time.Time     // when it happened
	Age   time.Duration // how long ago that was, when asked
	By    Origin
	// OfField is set if it happened to a field, rather than to its whole key.
	OfField bool
	// Deadline is the deadline that it had, or the zero time.
	Deadline time.Time
	// TTLSetBy is who set that deadline. It is known for keys, not for fields.
	TTLSetBy Origin
	// Eviction is the policy that was in force, if the key was evicted.
	Eviction Eviction
	// Since is how far back the history reaches, if the cause is unknown and earlier
	// removals were forgotten for lack of room. Age is then its age.
	Since time.Time
}

// String tells it in words, such as "expired 3s ago; its TTL was set by SET from client 7".
func (r Removal) String() string {
	var text string
	switch r.Cause {
	case CauseUnknown:
		if r.Since.IsZero() {
			return "unknown"
		}
		return fmt.Sprintf("unknown, and the history reaches back only %v", r.Age)
	case CauseFieldsExpired:
		return fmt.Sprintf("its last field expired %v ago", r.Age)
	case CauseExpired, CauseSwept:
		text = fmt.Sprintf("expired %v ago", r.Age+r.At.Sub(r.Deadline))
	case CauseEvicted:
		text = r.describeEviction()
	case CauseOverwritten, CausePersisted:
		text = fmt.Sprintf("TTL cleared %v ago by %v", r.Age, r.By)
	default:
		text = fmt.Sprintf("%v %v ago by %v", r.Cause, r.Age, r.By)
	}
	if r.Cause == CauseDeleted && !r.Deadline.IsZero() && !r.Deadline.After(r.At) {
		return fmt.Sprintf("%s, which gave it a deadline %v in the past", text, r.At.Sub(r.Deadline))
	}
	if !r.Deadline.IsZero() && !r.OfField {
		text += fmt.Sprint("; its TTL was set by ", r.TTLSetBy)
	}
	return text
}

func (r Removal) describeEviction() string {
	left := "no TTL"
	if !r.Deadline.IsZero() {
		left = fmt.Sprintf("%v of its TTL left", r.Deadline.Sub(r.At))
	}
	if r.Eviction == NoEviction {
		return fmt.Sprintf("evicted %v ago on request, with %s", r.Age, left)
	}
	return fmt.Sprintf("evicted %v ago under %v, with %s", r.Age, r.Eviction, left)
}

// Why tells what last removed a key or its TTL, even if the key exists again.
// The history holds the latest 16,384 removals at least, fewer if their names
// average over 64 bytes, and no values, back to the last flush. For anything else the cause is unknown.
func (db *DB) Why(key string) Removal {
	ks := db.lock()
	defer db.unlock()
	return removalOf(ks.Why(key))
}

// WhyField is [DB.Why] for a field. If the whole key went later than the field, it tells of that.
func (db *DB) WhyField(key, field string) Removal {
	ks := db.lock()
	defer db.unlock()
	return removalOf(ks.WhyField(key, field))
}

func removalOf(r keyspace.Removal) Removal {
	return Removal{
		Cause: Cause(r.Cause), At: r.At, Age: r.Age, By: Origin(r.By), OfField: r.OfField,
		Deadline: r.Deadline, TTLSetBy: Origin(r.TTLSetBy), Since: r.Since, Eviction: Eviction(r.Eviction),
	}
}
