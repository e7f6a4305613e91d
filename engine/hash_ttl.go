package engine

import (
	"strings"
	"time"

	"github.com/sellby-dev/sellby/engine/internal/dict"
	"github.com/sellby-dev/sellby/engine/internal/keyspace"
)

// ErrNegativeFieldExpiry is the error of a field's expiry below zero. Zero itself deletes the field.
const ErrNegativeFieldExpiry Error = "ERR invalid expire time, must be >= 0"

func (x Expiry) fieldDeadline(now deadline) (deadline, error) {
	if x.millis < 0 {
		return 0, ErrNegativeFieldExpiry
	}
	d, err := x.deadline(now)
	if x.timed() && d > dict.MaxDeadline {
		return 0, ErrInvalidExpiry
	}
	return d, err
}

// ValidateForFields returns the error that giving a field this expiry at a time would.
func (x Expiry) ValidateForFields(now time.Time) error {
	_, err := x.fieldDeadline(deadline(now.UnixMilli()))
	return err
}

// A FieldOutcome is what changing a field's TTL did. Its value is Redis's reply.
type FieldOutcome int8

// The outcomes of [DB.HExpire] and [DB.HPersist].
const (
	FieldMissing    FieldOutcome = -2
	FieldHadNoTTL   FieldOutcome = -1 // only from HPersist
	FieldUnchanged  FieldOutcome = 0  // the condition was not met
	FieldTTLChanged FieldOutcome = 1
	FieldDeleted    FieldOutcome = 2 // the deadline had passed
)

// HTTL tells for each field whether it exists, and when it expires. The key's own TTL plays no part.
func (db *DB) HTTL(key string, fields ...string) ([]TTL, error) {
	ks := db.lock()
	defer db.unlock()
	h, _, err := ks.readHash(key, fields...)
	if err != nil {
		return nil, err
	}
	ttls := results(db, &db.scratch().ttls, len(fields))
	for _, name := range fields {
		var ttl TTL
		if f, ok := h.find(name); ok {
			ttl = ks.onWallClock(newTTL(h.Deadline(f), ks.Now(), RoundUp, RoundUp))
		}
		ttls = append(ttls, ttl)
	}
	return ttls, nil
}

// HExpire is [DB.Expire] for fields.
func (db *DB) HExpire(key string, expiry Expiry, condition Condition, fields ...string) ([]FieldOutcome, error) {
	if !expiry.timed() {
		return nil, ErrInvalidExpiry
	}
	if err := condition.Validate(); err != nil {
		return nil, err
	}
	return db.hexpire(key, expiry, condition, fields)
}

// HPersist removes the deadlines of fields.
func (db *DB) HPersist(key string, fields ...string) ([]FieldOutcome, error) {
	return db.hexpire(key, NoExpiry, Always, fields)
}

func (db *DB) hexpire(key string, expiry Expiry, condition Condition, fields []string) ([]FieldOutcome, error) {
	ks := db.lock()
	defer db.unlock()
	h, it, err := ks.writeHash(key, fields...)
	if err != nil {
		return nil, err
	}
	d, err := ks.onTTLClock(expiry).fieldDeadline(ks.Now())
	if err != nil {
		return nil, err
	}
	outcomes := results(db, &db.scratch().outcomes, len(fields))
	for _, name := range fields {
		outcome := FieldMissing
		if f, ok := h.find(name); ok {
			outcome = FieldUnchanged
			if condition.allows(h.Deadline(f), d) {
				outcome = ks.renewField(key, h, f, name, d)
			}
		}
		outcomes = append(outcomes, outcome)
	}
	ks.fieldsRenewed(it, h, d)
	return outcomes, nil
}

// HGetEx is [DB.HMGet] that also changes the TTLs of the fields that exist. By default it keeps them.
func (db *DB) HGetEx(key string, expiry Expiry, fields ...string) ([]Value, error) {
	ks := db.lock()
	defer db.unlock()
	h, it, err := ks.writeHash(key, fields...)
	if err != nil {
		return nil, err
	}
	d, err := ks.onTTLClock(expiry).fieldDeadline(ks.Now())
	if err != nil {
		return nil, err
	}
	values := results(db, &db.scratch().values, len(fields))
	for _, name := range fields {
		f, ok := h.find(name)
		switch {
		case !ok:
			values = append(values, Value{})
			continue
		case d <= ks.Now():
			values = append(values, Value{strings.Clone(h.Value(f)), true})
		default:
			values = append(values, Value{db.result(h.Value(f)), true})
		}
		if expiry.kind > kept {
			ks.renewField(key, h, f, name, d)
		}
	}
	ks.fieldsRenewed(it, h, d)
	return values, nil
}

// renewField gives a field the deadline d. One that has passed deletes it.
func (ks *space) renewField(key string, h *hash, f dict.Field, name string, d deadline) FieldOutcome {
	switch {
	case d <= ks.Now():
		ks.DeleteFieldAsOverdue(key, &h.Fields, name, d)
		return FieldDeleted
	case d == never && h.Deadline(f) == never:
		return FieldHadNoTTL
	}
	ks.SetFieldDeadline(key, &h.Fields, f, d, keyspace.CausePersisted)
	ks.NoteField(name)
	return FieldTTLChanged
}

// fieldsRenewed announces that the noted fields were given the deadline d.
func (ks *space) fieldsRenewed(it item, h *hash, d deadline) {
	switch {
	case h == nil:
	case d <= ks.Now():
		ks.fieldsDeleted(it, h)
	case d == never:
		ks.FieldsChanged(it, &h.Fields, "hpersist")
	default:
		ks.FieldsChanged(it, &h.Fields, "hexpire")
	}
}
