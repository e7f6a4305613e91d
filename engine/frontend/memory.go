package frontend

import (
	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/internal/keyspace"
)

type (
	// A Limit is all the settings of eviction.
	Limit = keyspace.Limit
	// An Eviction has the values of an [engine.Eviction].
	Eviction = keyspace.Eviction
)

// LimitOf returns the settings that an engine with a Config starts with.
func LimitOf(config engine.Config) Limit {
	return keyspace.LimitOf(config.MaxMemory, Eviction(config.Eviction))
}

// SetLimit changes the settings of eviction. Nothing is evicted until [Tx.MakeRoom].
func (tx *Tx) SetLimit(limit Limit) { tx.held().SetLimit(limit) }

// MakeRoom evicts until memory is within the limit, and reports false if it cannot.
// A Tx's databases neither evict nor refuse a write by themselves.
func (tx *Tx) MakeRoom() bool { return tx.held().MakeRoom() }

// Memory is [engine.Engine.Memory].
func (tx *Tx) Memory() engine.Memory { return engine.Memory(tx.held().Memory()) }
