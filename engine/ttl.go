package engine

import (
	"fmt"
	"math"
	"time"

	"github.com/sellby-dev/sellby/engine/internal/keyspace"
)

// Rounding is how a key's TTL is given in whole seconds.
type Rounding uint8

// The roundings. A field's TTL is always rounded up.
const (
	RoundUp      Rounding = iota // 1 ms is 1 s
	RoundNearest                 // 1 ms is 0 s, as in Redis
)

var roundingNames = []string{"ceil", "nearest"}

func (r Rounding) String() string { return nameOf(roundingNames, r) }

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

func (s State) String() string { return nameOf([]string{"missing", "no expiry", "expiring"}, s) }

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

// onWallClock restates the deadline on the clock that callers see.
func (ks *space) onWallClock(t TTL) TTL {
	if t.State == Expiring {
		t.deadline = shifted(t.deadline, ks.WallLead())
	}
	return t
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
	return t.State.String()
}

// TTL tells whether a key exists, and when it expires.
func (db *DB) TTL(key string) TTL {
	ks := db.lock()
	defer db.unlock()
	it := ks.Inspect(key)
	if !it.Exists() {
		return TTL{}
	}
	return ks.onWallClock(newTTL(keyspace.DeadlineOf(it), ks.Now(), db.engine().config.Rounding, RoundNearest))
}
