package engine

import (
	"strings"

	"github.com/sellby-dev/sellby/engine/internal/dict"
	"github.com/sellby-dev/sellby/engine/internal/keyspace"
	"github.com/sellby-dev/sellby/engine/number"
)

// The errors of arithmetic on fields.
const (
	ErrFieldNotInteger Error = "ERR hash value is not an integer"
	ErrFieldNotFloat   Error = "ERR hash value is not a float"
	ErrInfiniteValue   Error = "ERR value is NaN or Infinity"
)

// HSet sets fields and clears their TTLs, keeping the key's. It returns how many were new.
func (db *DB) HSet(key string, pairs ...Pair) (int, error) {
	added, _, err := db.hset(key, Expiry{}, Guard{}, pairs)
	return added, err
}

// HSetEx is [DB.HSet] with an expiry for the fields, and reports whether it set
// them. The guard, which may be [IfMissing] or [IfExists], must hold for them all.
func (db *DB) HSetEx(key string, expiry Expiry, guard Guard, pairs ...Pair) (bool, error) {
	_, ok, err := db.hset(key, expiry, guard, pairs)
	return ok, err
}

func (db *DB) hset(key string, expiry Expiry, guard Guard, pairs []Pair) (added int, ok bool, err error) {
	ks := db.lock()
	defer db.unlock()
	if db.outOfMemory() {
		return 0, false, ErrOutOfMemory
	}
	d, err := ks.onTTLClock(expiry).fieldDeadline(ks.Now())
	if err != nil {
		return 0, false, err
	}
	if guard.readsValue() {
		return 0, false, ErrSyntax
	}
	h, it, err := ks.writeHash(key)
	if err != nil || len(pairs) == 0 {
		return 0, false, err
	}
	size := 0
	for _, p := range pairs {
		size += len(p.Name) + len(p.Value)
		ks.liveHash(it, p.Name)
		if !guard.always() {
			if _, exists := h.find(p.Name); !guard.admits(exists) {
				return 0, false, nil
			}
		}
	}
	if h == nil {
		h, it = newKey[*hash](ks, key)
		h.Reserve(len(pairs), size)
	}

	before := h.Len()
	h.outgrown = h.outgrown || len(pairs) > ks.Encodings().HashEntries // Redis counts those that repeat
	for _, p := range pairs {
		f := ks.setField(h, p.Name, p.Value)
		if expiry.kind != kept && h.Deadline(f) != d {
			ks.SetFieldDeadline(key, &h.Fields, f, d, keyspace.CauseOverwritten)
		}
	}
	added = h.Len() - before
	ks.FieldsChanged(it, &h.Fields, "hset")
	if expiry.timed() {
		ks.announceFieldExpiry(it, h, pairs, d)
	}
	return added, true, nil
}

// announceFieldExpiry ends an HSETEX whose fields got the deadline d. One that has passed deletes them.
func (ks *space) announceFieldExpiry(it item, h *hash, pairs []Pair, d deadline) {
	for _, p := range pairs {
		if d <= ks.Now() {
			ks.DeleteFieldAsOverdue(it.Key(), &h.Fields, p.Name, d)
		} else {
			ks.NoteField(p.Name)
		}
	}
	ks.fieldsRenewed(it, h, d)
}

// setField gives a field a value and leaves its deadline alone.
func (ks *space) setField(h *hash, name, value string) dict.Field {
	ks.NoteField(name)
	limits := ks.Encodings()
	h.outgrown = h.outgrown || max(len(name), len(value)) > limits.HashValue
	if f, ok := h.Find(name); ok {
		return h.SetValue(f, value)
	}
	h.outgrown = h.outgrown || h.Len() >= limits.HashEntries
	return h.Add(name, value)
}

// HDel removes fields, and the key with the last of them. It returns how many existed.
func (db *DB) HDel(key string, fields ...string) (int, error) {
	ks := db.lock()
	defer db.unlock()
	h, it, err := ks.writeHash(key, fields...)
	if h == nil {
		return 0, err
	}
	before := h.Len()
	for _, name := range fields {
		if f, ok := h.Find(name); ok {
			ks.DeleteField(key, &h.Fields, f, name)
		}
	}
	ks.fieldsDeleted(it, h)
	return before - h.Len(), nil
}

// HGetDel is [DB.HMGet] that also removes the fields.
func (db *DB) HGetDel(key string, fields ...string) ([]Value, error) {
	ks := db.lock()
	defer db.unlock()
	h, it, err := ks.writeHash(key, fields...)
	if err != nil {
		return nil, err
	}
	values := results(db, &db.scratch().values, len(fields))
	for _, name := range fields {
		var v Value
		if f, ok := h.find(name); ok {
			v = Value{strings.Clone(h.Value(f)), true}
			ks.DeleteField(key, &h.Fields, f, name)
		}
		values = append(values, v)
	}
	if h != nil {
		ks.fieldsDeleted(it, h)
	}
	return values, nil
}

// fieldsDeleted announces the noted fields as deleted, and removes the key if they were its last.
func (ks *space) fieldsDeleted(it item, h *hash) {
	ks.FieldsChanged(it, &h.Fields, "hdel")
	ks.dropIfEmpty(it, keyspace.CauseEmptied)
}

// HIncrBy adds to the integer in a field, keeping its TTL, and returns the sum. A missing field counts as 0.
func (db *DB) HIncrBy(key, field string, by int64) (sum int64, err error) {
	err = db.updateField(key, field, "hincrby", func(old string) (string, error) {
		n, ok := number.ParseInt(old)
		if !ok {
			return "", ErrFieldNotInteger
		}
		if sum, ok = add(n, by); !ok {
			return "", ErrOverflow
		}
		return db.scratch().formatInt(sum), nil
	})
	return sum, err
}

// HIncrByFloat is [DB.HIncrBy] for decimals.
func (db *DB) HIncrByFloat(key, field string, by Decimal) (sum Decimal, err error) {
	increment, ok := number.ParseLong(string(by))
	if !ok {
		return "", ErrNotFloat
	}
	if increment.IsInf() {
		return "", ErrInfiniteValue
	}
	err = db.updateField(key, field, "hincrbyfloat", func(old string) (string, error) {
		f, ok := number.ParseLong(old)
		if !ok {
			return "", ErrFieldNotFloat
		}
		sum, err = addDecimals(f, increment)
		return string(sum), err
	})
	return sum, err
}

// updateField replaces the number in a field, which is "0" if it is missing.
func (db *DB) updateField(key, field, event string, update func(old string) (string, error)) error {
	ks := db.lock()
	defer db.unlock()
	if db.outOfMemory() {
		return ErrOutOfMemory
	}
	h, it, err := ks.writeHash(key, field)
	if err != nil {
		return err
	}
	value := "0"
	if f, ok := h.find(field); ok {
		value = h.Value(f)
	}
	if value, err = update(value); err != nil {
		return err
	}
	if h == nil {
		h, it = newKey[*hash](ks, key)
	}
	ks.setField(h, field, value)
	ks.FieldsChanged(it, &h.Fields, event)
	return nil
}
