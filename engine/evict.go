package engine

import "github.com/sellby-dev/sellby/engine/internal/keyspace"

// ErrOutOfMemory refuses a write that could take more memory, when the limit is passed and nothing can be evicted.
const ErrOutOfMemory Error = "OOM command not allowed when used memory > 'maxmemory'."

// An Eviction is a policy for choosing the keys that go when memory is over [Config].MaxMemory.
// What has expired is reclaimed before anything live is evicted.
type Eviction uint8

// The policies, which are Redis's. A volatile one takes only keys that have a TTL.
const (
	NoEviction     = Eviction(keyspace.NoEviction)
	VolatileLRU    = Eviction(keyspace.VolatileLRU) // the least recently used
	VolatileLFU    = Eviction(keyspace.VolatileLFU) // the least frequently used
	VolatileLRM    = Eviction(keyspace.VolatileLRM) // the least recently modified
	VolatileRandom = Eviction(keyspace.VolatileRandom)
	VolatileTTL    = Eviction(keyspace.VolatileTTL) // the soonest to expire, exactly
	AllKeysLRU     = Eviction(keyspace.AllKeysLRU)
	AllKeysLFU     = Eviction(keyspace.AllKeysLFU)
	AllKeysLRM     = Eviction(keyspace.AllKeysLRM)
	AllKeysRandom  = Eviction(keyspace.AllKeysRandom)
)

var evictionNames = []string{
	NoEviction: "noeviction", VolatileTTL: "volatile-ttl",
	VolatileLRU: "volatile-lru", VolatileLFU: "volatile-lfu", VolatileLRM: "volatile-lrm", VolatileRandom: "volatile-random",
	AllKeysLRU: "allkeys-lru", AllKeysLFU: "allkeys-lfu", AllKeysLRM: "allkeys-lrm", AllKeysRandom: "allkeys-random",
}

// String returns the policy's name in maxmemory-policy.
func (e Eviction) String() string { return nameOf(evictionNames, e) }

// ParseEviction is the inverse of [Eviction.String], in any letter case.
func ParseEviction(name string) (Eviction, error) {
	return parseName[Eviction]("eviction policy", evictionNames, name)
}

// Evict removes keys as if a policy had chosen them, whatever the limit, and returns how many existed.
func (db *DB) Evict(keys ...string) int {
	ks := db.lock()
	defer db.unlock()
	return countLive(keys, ks.Peek, ks.Evict)
}

// outOfMemory comes first in each method that may take more memory, and evicts if need be. Calls
// under a lease are not judged one by one: a server judges its whole command, transaction or script.
func (db *DB) outOfMemory() bool {
	core := db.engine().core
	return core.Limited() && !db.handle().Leased() && !core.MakeRoom()
}
