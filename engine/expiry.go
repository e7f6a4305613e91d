package engine

import (
	"fmt"
	"math"
	"time"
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

// At expires at t, to the millisecond.
func At(t time.Time) Expiry { return AtUnixMilli(t.UnixMilli()) }

// InMillis is [In] without the 292-year limit of a Duration.
func InMillis(millis int64) Expiry { return Expiry{relative, millis} }

// AtUnixMilli is [At] for milliseconds since 1970.
func AtUnixMilli(millis int64) Expiry { return Expiry{absolute, millis} }

func (x Expiry) timed() bool { return x.kind >= relative }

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

// Rounding is how a key's TTL is given in whole seconds.
type Rounding uint8

// The roundings. A field's TTL is always rounded up.
const (
	RoundUp      Rounding = iota // 1 ms is 1 s
	RoundNearest                 // 1 ms is 0 s, as in Redis
)

var roundingNames = []string{"ceil", "nearest"}

func (r Rounding) String() string { return roundingNames[r] }

// MarshalText returns the rounding's name.
func (r Rounding) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads "ceil" or "nearest".
func (r *Rounding) UnmarshalText(text []byte) (err error) {
	*r, err = parseName[Rounding]("rounding", roundingNames, string(text))
	return err
}

func (r Rounding) seconds(millis int64) int64 {
	carry := uint64(999)
	if r == RoundNearest {
		carry = 500
	}
	return int64((uint64(millis) + carry) / 1000)
}

// A State is one of the three things that a [TTL] can say.
type State uint8

// The states of a key or field.
const (
	Missing    State = iota // it does not exist
	Persistent              // it exists and does not expire
	Expiring                // it exists and has a deadline
)

// A TTL is what is known of the lifetime of a key or a field.
type TTL struct {
	State State

	round          roundings // one field, since only a struct of up to four stays in registers
	left, deadline int64
}

type roundings struct{ left, deadline Rounding }

func newTTL(d, now deadline, rounding, deadlineRounding Rounding) TTL {
	if d == never {
		return TTL{State: Persistent}
	}
	return TTL{Expiring, roundings{rounding, deadlineRounding}, int64(d - now), int64(d)}
}

// Remaining returns the time left, at most 292 years, and whether the state is [Expiring].
func (t TTL) Remaining() (time.Duration, bool) {
	return time.Duration(min(t.left, math.MaxInt64/int64(time.Millisecond))) * time.Millisecond, t.State == Expiring
}

// Deadline returns the time of expiry, and whether the state is [Expiring].
func (t TTL) Deadline() (time.Time, bool) {
	if t.State != Expiring {
		return time.Time{}, false
	}
	return time.UnixMilli(t.deadline), true
}

// Milliseconds returns the reply of PTTL: the time left, -1 if [Persistent], or -2 if [Missing].
func (t TTL) Milliseconds() int64 { return t.reply(t.left) }

// Seconds returns the reply of TTL, which is [TTL.Milliseconds] rounded as [Config] says.
func (t TTL) Seconds() int64 { return t.reply(t.round.left.seconds(t.left)) }

// UnixMilli returns the reply of PEXPIRETIME: the deadline, -1 or -2.
func (t TTL) UnixMilli() int64 { return t.reply(t.deadline) }

// Unix returns the reply of EXPIRETIME: the deadline in seconds, -1 or -2.
func (t TTL) Unix() int64 { return t.reply(t.round.deadline.seconds(t.deadline)) }

func (t TTL) reply(n int64) int64 {
	if t.State == Expiring {
		return n
	}
	return int64(t.State) - 2
}

func (t TTL) String() string {
	if left, ok := t.Remaining(); ok {
		return fmt.Sprint("expires in ", left)
	}
	return [...]string{Missing: "missing", Persistent: "no expiry"}[t.State]
}
