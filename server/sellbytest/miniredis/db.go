package miniredis

import (
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/sellbytest"
)

// The errors of the direct calls.
var (
	ErrKeyNotFound           error = engine.ErrNoSuchKey
	ErrWrongType             error = engine.ErrWrongType
	ErrNotValidHllValue      error = engine.ErrNotHyperLogLog
	ErrIntValueError         error = engine.ErrNotInteger
	ErrIntValueOverflowError error = engine.ErrOverflow
	ErrFloatValueError       error = engine.ErrNotFloat
)

// translate gives an error of the engine the value that miniredis has for it.
func translate(err error) error {
	switch err {
	case engine.ErrNotFound:
		return ErrKeyNotFound
	case engine.ErrFieldNotInteger:
		return ErrIntValueError
	case engine.ErrFieldNotFloat:
		return ErrFloatValueError
	}
	return err
}

// A RedisDB reads and writes one database directly, without a client.
type RedisDB struct {
	srv   *sellbytest.Server
	index atomic.Int64
}

// data returns a handle whose reads reset no idle time, and count as neither hits nor misses.
func (db *RedisDB) data() *engine.DB { return db.srv.DB(int(db.index.Load())).Quiet() }

// existing calls f if the key exists. Most direct calls fail on a missing key, where Redis sees an empty one.
func existing[T any](db *RedisDB, key string, f func(*engine.DB) (T, error)) (result T, err error) {
	err = db.data().Atomically(func(data *engine.DB) error {
		if data.Exists(key) == 0 {
			return ErrKeyNotFound
		}
		result, err = f(data)
		return err
	})
	if err != nil {
		var none T
		return none, translate(err)
	}
	return result, nil
}

// DB returns a database, from 0 to 15.
func (m *Miniredis) DB(index int) *RedisDB {
	db := &RedisDB{srv: m.srv}
	db.index.Store(int64(index))
	return db
}

// Select chooses the database of the server's own direct calls. Clients are not affected.
func (m *Miniredis) Select(index int) { m.index.Store(int64(index)) }

// SwapDB exchanges two databases, and reports whether both exist.
func (m *Miniredis) SwapDB(i, j int) bool { return m.srv.SwapDB(i, j) == nil }

// FlushAll empties every database.
func (m *Miniredis) FlushAll() { m.srv.FlushAll() }

// Copy copies a key with its TTL, in place of whatever the destination holds.
func (m *Miniredis) Copy(fromDB int, from string, toDB int, to string) error {
	_, err := existing(m.DB(fromDB), from, func(data *engine.DB) (bool, error) { return data.Copy(from, to, toDB, true) })
	if err == engine.ErrSameObject {
		return nil
	}
	return err
}

// FlushDB empties the database.
func (db *RedisDB) FlushDB() { db.data().FlushDB() }

// Keys returns every key, in order.
func (db *RedisDB) Keys() []string {
	keys := append([]string{}, db.data().Keys("*")...) // never nil, since tests compare it with an empty slice
	slices.Sort(keys)
	return keys
}

// Exists reports whether there is such a key.
func (db *RedisDB) Exists(key string) bool { return db.data().Exists(key) > 0 }

// Del removes a key, and reports whether it existed.
func (db *RedisDB) Del(key string) bool { return db.data().Del(key) > 0 }

// Unlink is [RedisDB.Del].
func (db *RedisDB) Unlink(key string) bool { return db.Del(key) }

// Type returns the reply of TYPE, but "" for a missing key and "hll" for a HyperLogLog.
func (db *RedisDB) Type(key string) string {
	kind := db.data().Type(key)
	start, _ := db.data().GetRange(key, 0, len(hllHeader))
	switch {
	case kind == engine.TypeNone:
		return ""
	case strings.HasPrefix(start, hllHeader):
		return "hll"
	}
	return kind.String()
}

// TTL returns a key's time left, or 0 if it is missing or does not expire.
func (db *RedisDB) TTL(key string) time.Duration {
	left, _ := db.data().TTL(key).Remaining()
	return left
}

// SetTTL is PEXPIRE, so a TTL of zero or less deletes the key.
func (db *RedisDB) SetTTL(key string, ttl time.Duration) {
	_, _ = db.data().Expire(key, engine.In(ttl), engine.Always) // no Duration is out of range
}

// Get returns a string.
func (db *RedisDB) Get(key string) (string, error) {
	value, err := db.data().Get(key)
	return value, translate(err)
}

// Set stores a string with no TTL. Unlike SET, it refuses to replace another type.
func (db *RedisDB) Set(key, value string) error {
	_, err := db.data().GetSet(key, value, engine.NoExpiry, engine.Guard{})
	return err
}

// Incr is INCRBY.
func (db *RedisDB) Incr(key string, by int) (int, error) {
	sum, err := db.data().IncrBy(key, int64(by))
	return int(sum), err
}

// Incrfloat is INCRBYFLOAT.
func (db *RedisDB) Incrfloat(key string, by float64) (float64, error) {
	return floatOf(db.data().IncrByFloat(key, decimalOf(by)))
}

// IncrByFloat is [RedisDB.Incrfloat].
func (m *Miniredis) IncrByFloat(key string, by float64) (float64, error) { return m.Incrfloat(key, by) }

func decimalOf(f float64) engine.Decimal { return engine.Decimal(strconv.FormatFloat(f, 'g', -1, 64)) }

func floatOf(d engine.Decimal, err error) (float64, error) {
	if err != nil {
		return 0, translate(err)
	}
	return strconv.ParseFloat(string(d), 64)
}
