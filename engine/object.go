package engine

import (
	"time"

	"github.com/sellby-dev/sellby/engine/number"
)

// An Object describes how a key is stored.
type Object struct {
	// Encoding is the name of the form that Redis would give the value.
	Encoding string
	// Idle is how long ago the key was last used, in whole seconds. Under an LRM policy, only a change is a use.
	Idle time.Duration
	// Frequency grows with the logarithm of the key's uses, from 5, and decays. Only an LFU policy counts it.
	Frequency    int
	HasFrequency bool
}

// Object describes a key without counting as a use of it.
func (db *DB) Object(key string) (Object, error) {
	ks := db.lock()
	defer db.unlock()
	it := ks.Inspect(key)
	if !it.Exists() {
		return Object{}, ErrNotFound
	}
	usage := ks.UsageOf(it)
	return Object{ks.encodingOf(it), usage.Idle, int(usage.Frequency), usage.HasFrequency}, nil
}

func (ks *space) encodingOf(it item) string {
	if c := ks.view(it); c != nil {
		return c.encoding(ks.Encodings())
	}
	if _, ok := number.ParseInt(it.Value()); ok {
		return "int"
	}
	if len(it.Value()) <= 44 {
		return "embstr"
	}
	return "raw"
}
