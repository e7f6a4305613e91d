package engine

import (
	"math"
	"time"

	"github.com/sellby-dev/sellby/engine/internal/keyspace"
)

// An Expiry says what a call does to a TTL. The zero Expiry leaves that to the
// command, as in Redis: [DB.Set] clears the TTL and [DB.GetEx] keeps it.
type Expiry struct {
	kind   expiryKind
	millis int64
}

type expiryKind uint8

const (
	unspecified expiryKind = iota
	kept
	cleared
	relative
	absolute
	invalid
)

var (
	// KeepTTL leaves the TTL as it is.
	KeepTTL = Expiry{kind: kept}
	// NoExpiry removes the TTL.
	NoExpiry = Expiry{kind: cleared}
)

// In expires after d, which is rounded up to a whole millisecond.
func In(d time.Duration) Expiry {
	millis := d.Milliseconds()
	if d%time.Millisecond > 0 {
		millis++
	}
	return InMillis(millis)
}

// At expires at t, to the millisecond. The zero time, which is most likely a variable that was
// never set, is [ErrInvalidExpiry] in every call, as is a time whose milliseconds overflow.
func At(t time.Time) Expiry {
	if seconds := t.Unix(); t.IsZero() || max(seconds, -seconds) > math.MaxInt64/1000 {
		return Expiry{kind: invalid}
	}
	return AtUnixMilli(t.UnixMilli())
}

// InMillis is [In] without the 292-year limit of a Duration.
func InMillis(millis int64) Expiry { return Expiry{relative, millis} }

// AtUnixMilli is [At] for milliseconds since 1970.
func AtUnixMilli(millis int64) Expiry { return Expiry{absolute, millis} }

func (x Expiry) timed() bool { return x.kind >= relative }

// onTTLClock restates an absolute expiry on the clock of the TTLs, which may be behind or ahead of the one that callers see.
func (ks *space) onTTLClock(x Expiry) Expiry {
	if x.kind == absolute && x.millis > 0 {
		x.millis = shifted(x.millis, -ks.WallLead())
	}
	return x
}

// shifted moves a time, and keeps it after 1970 and short of overflowing.
func shifted(millis, by int64) int64 {
	if by > math.MaxInt64-millis {
		return math.MaxInt64
	}
	return max(1, millis+by)
}

// deadline resolves the expiry at now. It gives never for one that names no time.
func (x Expiry) deadline(now deadline) (deadline, error) {
	switch x.kind {
	case relative:
		if x.millis > math.MaxInt64-int64(now) {
			return 0, ErrInvalidExpiry
		}
		return deadline(max(0, x.millis+int64(now))), nil
	case absolute:
		return deadline(max(0, x.millis)), nil
	case invalid:
		return 0, ErrInvalidExpiry
	default:
		return never, nil
	}
}

// positiveDeadline is deadline for SET and its like, which refuse a time of zero or less.
func (x Expiry) positiveDeadline(now deadline) (deadline, error) {
	if x.timed() && x.millis <= 0 {
		return 0, ErrInvalidExpiry
	}
	return x.deadline(now)
}

// A Condition restricts when a deadline is replaced. Conditions combine with |.
type Condition uint8

// The conditions of EXPIRE.
const (
	Always Condition = 0
	NX     Condition = 1 // only if there is no deadline
	XX     Condition = 2 // only if there is one
	GT     Condition = 4 // only by a later one
	LT     Condition = 8 // only by an earlier one
)

// The errors of conditions that exclude each other.
const (
	ErrNXWithOthers Error = "ERR NX and XX, GT or LT options at the same time are not compatible"
	ErrGTWithLT     Error = "ERR GT and LT options at the same time are not compatible"
)

// Validate reports conditions that exclude each other.
func (c Condition) Validate() error {
	switch {
	case c&NX != 0 && c != NX:
		return ErrNXWithOthers
	case c&GT != 0 && c&LT != 0:
		return ErrGTWithLT
	}
	return nil
}

// allows reports whether next may replace current. No expiry is the latest deadline.
func (c Condition) allows(current, next deadline) bool {
	return (c&NX == 0 || current == never) && (c&XX == 0 || current != never) &&
		(c&GT == 0 || next > current) && (c&LT == 0 || next < current)
}

// Expire gives a key the deadline of an [In] or [At] expiry, and reports whether
// the key existed and met the condition. A deadline that has passed deletes the key.
func (db *DB) Expire(key string, expiry Expiry, condition Condition) (bool, error) {
	ks := db.lock()
	defer db.unlock()
	d, err := ks.onTTLClock(expiry).deadline(ks.Now())
	if err != nil || d == never {
		return false, ErrInvalidExpiry
	}
	if err := condition.Validate(); err != nil {
		return false, err
	}
	it := ks.Peek(key)
	if !it.Exists() || condition != Always && !condition.allows(keyspace.DeadlineOf(it), d) {
		return false, nil
	}
	ks.Touch(it)
	ks.ExpireAt(it, d)
	return true, nil
}

// Persist removes a key's deadline, and reports whether it had one.
func (db *DB) Persist(key string) bool {
	ks := db.lock()
	defer db.unlock()
	it := ks.Peek(key)
	return it.Exists() && ks.Persist(it)
}

// renew applies the expiry of GETEX and its like, which resolves to d. By default it keeps the TTL.
func (ks *space) renew(it item, expiry Expiry, d deadline) {
	if expiry.timed() {
		ks.ExpireAt(it, d)
	} else if expiry == NoExpiry {
		ks.Persist(it)
	}
}
