package miniredis

import (
	"slices"

	"github.com/sellby-dev/sellby/engine"
)

// SetAdd is SADD.
func (db *RedisDB) SetAdd(key string, members ...string) (int, error) {
	return db.data().SAdd(key, members...)
}

// Members returns a set's members, in order.
func (db *RedisDB) Members(key string) ([]string, error) {
	members, err := existing(db, key, func(data *engine.DB) ([]string, error) { return data.SMembers(key) })
	slices.Sort(members)
	return members, err
}

// IsMember is SISMEMBER, but fails on a missing key.
func (db *RedisDB) IsMember(key, member string) (bool, error) {
	return existing(db, key, func(data *engine.DB) (bool, error) { return data.SIsMember(key, member) })
}

// SRem is SREM, but fails on a missing key.
func (db *RedisDB) SRem(key string, members ...string) (int, error) {
	return existing(db, key, func(data *engine.DB) (int, error) { return data.SRem(key, members...) })
}

// SCard is SCARD.
func (db *RedisDB) SCard(key string) (int, error) { return db.data().SCard(key) }

// SRandMember picks a member, or "" for a missing key.
func (db *RedisDB) SRandMember(key string) (string, error) {
	members, err := db.data().SRandMember(key, 1)
	if len(members) == 0 {
		return "", err
	}
	return members[0], nil
}

// SAdd is [RedisDB.SetAdd].
func (m *Miniredis) SAdd(key string, members ...string) (int, error) {
	return m.SetAdd(key, members...)
}

// SMembers is [RedisDB.Members].
func (m *Miniredis) SMembers(key string) ([]string, error) { return m.Members(key) }

// SIsMember is [RedisDB.IsMember].
func (m *Miniredis) SIsMember(key, member string) (bool, error) { return m.IsMember(key, member) }
