package engine

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/sellby-dev/sellby/engine/internal/keyspace"
	"github.com/sellby-dev/sellby/engine/rdb"
)

// The errors of [DB.Restore].
const (
	ErrBusyKey       Error = "BUSYKEY Target key name already exists."
	ErrPayloadFooter Error = "ERR DUMP payload version or checksum are wrong"
	// ErrBadPayload is wrapped in an error that adds the offset and the cause.
	ErrBadPayload Error = "ERR Bad data format"
)

// Serialize is DUMP: it returns a key's value, without the key's TTL, in a form that [DB.Restore]
// and Redis's RESTORE take. The version 0 stands for the latest. A missing key is [ErrNotFound].
func (db *DB) Serialize(key string, version rdb.Version) (string, error) {
	ks := db.lock()
	defer db.unlock()
	it := ks.Inspect(key)
	if !it.Exists() {
		return "", ErrNotFound
	}
	ks.Use(it)
	value := ks.savedValue(it)
	return rdb.Dump(&value, cmp.Or(version, rdb.Redis88))
}

// RestoreOptions say how [DB.Restore] makes a key. With the zero RestoreOptions it must be missing, and gets no TTL.
type RestoreOptions struct {
	Expiry  Expiry
	Replace bool
	// Newest, unless it is 0, is the latest version of payload to accept.
	Newest rdb.Version
	// Idle and Frequency, unless they are nil, are the use that eviction takes the key to have had.
	Idle      *time.Duration
	Frequency *uint8
}

// Restore makes a key of a payload from [DB.Serialize], or from the DUMP of any Redis or Valkey. An error changes nothing.
func (db *DB) Restore(key, payload string, options RestoreOptions) error {
	ks := db.lock()
	defer db.unlock()
	if db.outOfMemory() {
		return ErrOutOfMemory
	}
	d, err := ks.onTTLClock(options.Expiry).deadline(ks.Now())
	if err != nil {
		return err
	}
	old := ks.Peek(key)
	if old.Exists() && !options.Replace {
		return ErrBusyKey
	}
	b, err := ks.build(payload, cmp.Or(options.Newest, rdb.Valkey9))
	if err != nil {
		return err
	}
	switch {
	case d <= ks.Now():
		ks.StoreOverdue(old, key, d)
	case !b.empty():
		ks.restore(old, key, b, d, options.usage())
	case old.Exists():
		ks.Delete(old, keyspace.CauseFieldsExpired)
	}
	return nil
}

// restore makes a new key even in place of an old one, which gives the events Redis's order.
func (ks *space) restore(old item, key string, b *builder, d deadline, usage keyspace.Usage) {
	was := TypeNone
	if old.Exists() {
		was = typeOf(old)
		ks.Take(old, keyspace.CauseDeleted)
	}
	it := ks.Put(item{}, key, b.text, b.value, d)
	ks.SetUsage(it, usage)
	ks.Notify(keyspace.ClassGeneric, "restore", key)
	if was != TypeNone {
		ks.AnnounceOverwrite(key, was.tag(), typeOf(it).tag())
	}
}

func (o RestoreOptions) usage() (usage keyspace.Usage) {
	if o.Idle != nil {
		usage.Idle, usage.HasIdle = max(*o.Idle, 0), true
	}
	if o.Frequency != nil {
		usage.Frequency, usage.HasFrequency = *o.Frequency, true
	}
	return usage
}

// build returns a builder with a payload's value, which is empty only if all its fields have expired.
func (ks *space) build(payload string, newest rdb.Version) (*builder, error) {
	p, err := rdb.OpenPayload(payload)
	if err != nil || p.Version() > newest {
		return nil, ErrPayloadFooter
	}
	b := newBuilder(ks)
	var refusal error
	err = p.Value(func(record *rdb.Record) rdb.Visitor {
		if !holdable(record.Type) {
			refusal = unsupported(record)
			return rdb.Visitor{}
		}
		return b.start(record)
	})
	if b.empty() && b.expired == 0 && err == nil {
		err = errors.New("the value has no elements")
	}
	if err = cmp.Or(refusal, err); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrBadPayload, err)
	}
	return b, nil
}
