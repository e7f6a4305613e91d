package miniredis

import (
	"slices"
	"time"

	"github.com/sellby-dev/sellby/engine"
)

// pairsOf reads names and values in turn, and drops a last name that has no value.
func pairsOf(words []string) []engine.Pair {
	pairs := make([]engine.Pair, len(words)/2)
	for i := range pairs {
		pairs[i] = engine.Pair{Name: words[2*i], Value: words[2*i+1]}
	}
	return pairs
}

// writeHash calls f once any key of another type is out of the way.
func (db *RedisDB) writeHash(key string, f func(*engine.DB) error) error {
	return translate(db.data().Atomically(func(data *engine.DB) error {
		if data.Type(key) != engine.TypeHash {
			data.Del(key)
		}
		return f(data)
	}))
}

func (db *RedisDB) setFields(key string, expiry engine.Expiry, fieldsAndValues []string) {
	_ = db.writeHash(key, func(data *engine.DB) error {
		_, err := data.HSetEx(key, expiry, engine.Guard{}, pairsOf(fieldsAndValues)...)
		return err
	})
}

// HSet sets fields, which lose their TTLs. It replaces a key of another type.
func (db *RedisDB) HSet(key string, fieldsAndValues ...string) {
	db.setFields(key, engine.NoExpiry, fieldsAndValues)
}

// HSetEX is [RedisDB.HSet] with a new TTL for those fields.
func (db *RedisDB) HSetEX(key string, ttl time.Duration, fieldsAndValues ...string) {
	db.setFields(key, engine.In(max(0, ttl)), fieldsAndValues)
}

// HGet returns a field's value, or "" if there is none.
func (db *RedisDB) HGet(key, field string) string {
	value, _ := db.data().HGet(key, field)
	return value
}

// HDel removes a field, if it is there.
func (db *RedisDB) HDel(key, field string) { _, _ = db.data().HDel(key, field) }

// HKeys returns the names of a hash's fields, in order.
func (db *RedisDB) HKeys(key string) (names []string, err error) {
	pairs, err := existing(db, key, func(data *engine.DB) ([]engine.Pair, error) { return data.HGetAll(key) })
	for _, p := range pairs {
		names = append(names, p.Name)
	}
	slices.Sort(names)
	return names, err
}

// HIncr is HINCRBY, but replaces a key of another type.
func (db *RedisDB) HIncr(key, field string, by int) (int, error) {
	var sum int64
	err := db.writeHash(key, func(data *engine.DB) (err error) {
		sum, err = data.HIncrBy(key, field, int64(by))
		return err
	})
	return int(sum), err
}

// HIncrfloat is HINCRBYFLOAT, but replaces a key of another type.
func (db *RedisDB) HIncrfloat(key, field string, by float64) (float64, error) {
	var sum engine.Decimal
	err := db.writeHash(key, func(data *engine.DB) (err error) {
		sum, err = data.HIncrByFloat(key, field, decimalOf(by))
		return err
	})
	return floatOf(sum, err)
}

// HIncrBy is [RedisDB.HIncr].
func (m *Miniredis) HIncrBy(key, field string, by int) (int, error) { return m.HIncr(key, field, by) }

// HIncrByFloat is [RedisDB.HIncrfloat].
func (m *Miniredis) HIncrByFloat(key, field string, by float64) (float64, error) {
	return m.HIncrfloat(key, field, by)
}

// HExpire gives a field a TTL, and reports whether it existed. A TTL of zero or less deletes it.
func (db *RedisDB) HExpire(key, field string, ttl time.Duration) bool {
	outcomes, err := db.data().HExpire(key, engine.In(max(0, ttl)), engine.Always, field)
	return err == nil && outcomes[0] != engine.FieldMissing
}

// HPersist takes a field's TTL away, and reports whether it had one.
func (db *RedisDB) HPersist(key, field string) bool {
	outcomes, err := db.data().HPersist(key, field)
	return err == nil && outcomes[0] == engine.FieldTTLChanged
}

// HTTL is [RedisDB.TTL] for a field.
func (db *RedisDB) HTTL(key, field string) time.Duration {
	ttls, err := db.data().HTTL(key, field)
	if err != nil {
		return 0
	}
	left, _ := ttls[0].Remaining()
	return left
}
