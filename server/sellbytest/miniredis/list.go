package miniredis

import "github.com/sellby-dev/sellby/engine"

// List returns a whole list, head first.
func (db *RedisDB) List(key string) ([]string, error) {
	return existing(db, key, func(data *engine.DB) ([]string, error) { return data.LRange(key, 0, -1) })
}

// Lpush is LPUSH.
func (db *RedisDB) Lpush(key, element string) (int, error) { return db.data().LPush(key, element) }

// Push is RPUSH.
func (db *RedisDB) Push(key string, elements ...string) (int, error) {
	return db.data().RPush(key, elements...)
}

// Lpop is LPOP.
func (db *RedisDB) Lpop(key string) (string, error) {
	element, err := db.data().LPop(key)
	return element, translate(err)
}

// Pop is RPOP.
func (db *RedisDB) Pop(key string) (string, error) {
	element, err := db.data().RPop(key)
	return element, translate(err)
}

// RPush is [RedisDB.Push].
func (m *Miniredis) RPush(key string, elements ...string) (int, error) {
	return m.Push(key, elements...)
}

// RPop is [RedisDB.Pop].
func (m *Miniredis) RPop(key string) (string, error) { return m.Pop(key) }
