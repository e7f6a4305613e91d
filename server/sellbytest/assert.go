package sellbytest

import (
	"fmt"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/sellby-dev/sellby/engine"
)

// A DB is an [engine.DB] with a dump and assertions. An assertion reports whether it
// held. If not, it marks the test as failed and says what became of the key:
//
//	key "code" should exist, but it is missing: expired 3s ago; its TTL was set by SET from client 7
type DB struct {
	*engine.DB
	server *Server
}

// AssertExists checks that a key exists.
func (db DB) AssertExists(t testing.TB, key string) bool {
	t.Helper()
	f := db.key(key)
	return f.should(t, f.ttl.State != engine.Missing, "exist")
}

// AssertMissing checks that a key does not exist, for whatever reason.
func (db DB) AssertMissing(t testing.TB, key string) bool {
	t.Helper()
	f := db.key(key)
	return f.should(t, f.ttl.State == engine.Missing, "be missing")
}

// AssertExpired checks that a key is gone because its time ran out, and was not deleted or never set.
// What expired before a flush does not count.
func (db DB) AssertExpired(t testing.TB, key string) bool {
	t.Helper()
	return db.key(key).shouldHaveExpired(t)
}

// AssertValue checks that a key holds a string.
func (db DB) AssertValue(t testing.TB, key, want string) bool {
	t.Helper()
	got, err := db.Quiet().Get(key)
	f := db.key(key)
	if err == nil {
		f.holds = abridge(got)
	}
	return f.should(t, err == nil && got == want, "hold "+abridge(want))
}

// abridge quotes a value, or the start of a long one with its length.
func abridge(value string) string {
	const most = 200
	if len(value) <= most {
		return strconv.Quote(value)
	}
	return fmt.Sprintf("%q... (%d bytes)", value[:most], len(value))
}

// AssertTTL checks a key's exact time left, which needs [Frozen], [FrozenTTLs] or testing/synctest.
// On a clock that runs it always fails, since it would otherwise fail now and then.
func (db DB) AssertTTL(t testing.TB, key string, want time.Duration) bool {
	t.Helper()
	return db.clockStandsStill(t) && db.key(key).shouldExpireIn(t, want, want)
}

func (db DB) clockStandsStill(t testing.TB) bool {
	t.Helper()
	still := db.server.bubbled || db.server.engine.TTLsFrozen()
	if !still {
		t.Errorf("an exact TTL cannot be checked while the clock runs: freeze it with sellbytest.Frozen(), or use AssertTTLBetween")
	}
	return still
}

// AssertTTLBetween checks that a key's time left is from low to high, for a clock that runs.
func (db DB) AssertTTLBetween(t testing.TB, key string, low, high time.Duration) bool {
	t.Helper()
	return db.key(key).shouldExpireIn(t, low, high)
}

// AssertNoTTL checks that a key exists and does not expire.
func (db DB) AssertNoTTL(t testing.TB, key string) bool {
	t.Helper()
	f := db.key(key)
	return f.should(t, f.ttl.State == engine.Persistent, "have no TTL")
}

// AssertAllExpire checks that every key that matches a pattern, as for KEYS, will expire. A hash will if all its fields do.
// It fails once for each key that will not, and also if no key matches, since it would then have checked nothing.
func (db DB) AssertAllExpire(t testing.TB, pattern string) bool {
	t.Helper()
	var keys []string
	var lasting []facts
	_ = db.Quiet().Atomically(func(db *engine.DB) error {
		keys = db.Keys(pattern)
		slices.Sort(keys)
		for _, key := range keys {
			if !willExpire(db, key) {
				lasting = append(lasting, factsOf(db, key))
			}
		}
		return nil
	})
	if len(keys) == 0 {
		t.Errorf("the keys that match %q should expire, but there are none", pattern)
	}
	for _, f := range lasting {
		f.should(t, false, "expire")
	}
	return len(keys) > 0 && len(lasting) == 0
}

func willExpire(db *engine.DB, key string) bool {
	if db.TTL(key).State == engine.Expiring {
		return true
	}
	pairs, err := db.HGetAll(key)
	if err != nil {
		return false
	}
	ttls, _ := db.HTTL(key, each(pairs, func(p engine.Pair) string { return p.Name })...)
	return !slices.ContainsFunc(ttls, func(ttl engine.TTL) bool { return ttl.State == engine.Persistent })
}

// AssertFieldTTL is [DB.AssertTTL] for a field of a hash.
func (db DB) AssertFieldTTL(t testing.TB, key, field string, want time.Duration) bool {
	t.Helper()
	return db.clockStandsStill(t) && db.field(key, field).shouldExpireIn(t, want, want)
}

// AssertFieldExpired is [DB.AssertExpired] for a field of a hash. Once the
// whole key has expired it holds for any name, since the history lists no fields then.
func (db DB) AssertFieldExpired(t testing.TB, key, field string) bool {
	t.Helper()
	return db.field(key, field).shouldHaveExpired(t)
}

// facts is what is known of a key or a field at one moment.
type facts struct {
	subject string
	holds   string
	ttl     engine.TTL
	removal engine.Removal

	otherType engine.Type // of a field's key, if that is not a hash
}

func (db DB) key(key string) (f facts) {
	_ = db.Quiet().Atomically(func(db *engine.DB) error {
		f = factsOf(db, key)
		return nil
	})
	return f
}

func factsOf(db *engine.DB, key string) facts {
	f := facts{subject: fmt.Sprintf("key %q", key)}
	if kind := db.Type(key); kind != engine.TypeNone {
		f.holds, f.ttl = fmt.Sprint("a ", kind), db.TTL(key)
	}
	f.removal = db.Why(key)
	return f
}

func (db DB) field(key, field string) facts {
	f := facts{subject: fmt.Sprintf("field %q of %q", field, key), holds: "a value"}
	_ = db.Quiet().Atomically(func(db *engine.DB) error {
		if ttls, err := db.HTTL(key, field); err == nil {
			f.ttl = ttls[0]
		} else {
			f.otherType = db.Type(key)
		}
		f.removal = db.WhyField(key, field)
		return nil
	})
	return f
}

func (f facts) shouldHaveExpired(t testing.TB) bool {
	t.Helper()
	return f.should(t, f.ttl.State == engine.Missing && f.removal.Cause.Expired(), "have expired")
}

func (f facts) shouldExpireIn(t testing.TB, low, high time.Duration) bool {
	t.Helper()
	wish := fmt.Sprint("expire in ", low)
	if high != low {
		wish += fmt.Sprint(" to ", high)
	}
	left, expiring := f.ttl.Remaining()
	return f.should(t, expiring && low <= left && left <= high, wish)
}

func (f facts) should(t testing.TB, held bool, wish string) bool {
	t.Helper()
	if !held {
		t.Errorf("%s should %s, but %s", f.subject, wish, f)
	}
	return held
}

func (f facts) String() string {
	switch cause := f.removal.Cause; {
	case f.otherType != engine.TypeNone:
		return fmt.Sprint("the key holds a ", f.otherType)
	case f.ttl.State == engine.Expiring:
		return fmt.Sprintf("it holds %s and %v", f.holds, f.ttl)
	case f.ttl.State == engine.Missing && !f.removal.Since.IsZero():
		return fmt.Sprint("it is missing, and no removal of it is on record, which reaches back ", f.removal.Age)
	case f.ttl.State == engine.Missing && cause == engine.CauseUnknown:
		return "it is missing, and no removal of it is on record"
	case f.ttl.State == engine.Missing:
		return fmt.Sprint("it is missing: ", f.removal)
	case cause == engine.CauseOverwritten || cause == engine.CausePersisted:
		return fmt.Sprintf("it holds %s with no TTL: %v", f.holds, f.removal)
	}
	return fmt.Sprintf("it holds %s with no TTL", f.holds)
}
