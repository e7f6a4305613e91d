package engine

import "github.com/sellby-dev/sellby/engine/internal/keyspace"

// Set makes a key hold a string, whatever it held. By default it clears the TTL.
// An expiry of zero or less is [ErrInvalidExpiry].
func (db *DB) Set(key, value string, expiry Expiry) error {
	_, err := db.SetIf(key, value, expiry, Guard{})
	return err
}

// SetIf is [DB.Set] under a guard, and reports whether the guard held.
func (db *DB) SetIf(key, value string, expiry Expiry, guard Guard) (bool, error) {
	ks := db.lock()
	defer db.unlock()
	if db.outOfMemory() {
		return false, ErrOutOfMemory
	}
	d, err := ks.checkString(value, expiry)
	if err != nil {
		return false, err
	}
	return ks.setIf(ks.Peek(key), key, value, expiry, d, guard)
}

// GetSet is [DB.SetIf] that returns the key's former string, whether or not the guard held.
func (db *DB) GetSet(key, value string, expiry Expiry, guard Guard) (Value, error) {
	ks := db.lock()
	defer db.unlock()
	if db.outOfMemory() {
		return Value{}, ErrOutOfMemory
	}
	d, err := ks.checkString(value, expiry)
	if err != nil {
		return Value{}, err
	}
	it, err := ks.read(key, TypeString)
	if err != nil {
		return Value{}, err
	}
	var old Value
	if it.Exists() {
		old = Value{it.Snapshot(), true}
	}
	_, err = ks.setIf(it, key, value, expiry, d, guard)
	return old, err
}

// checkString vets a value and resolves its expiry.
func (ks *space) checkString(value string, expiry Expiry) (deadline, error) {
	if len(value) > MaxValueSize {
		return 0, ErrTooLong
	}
	return ks.onTTLClock(expiry).positiveDeadline(ks.Now())
}

func (ks *space) setIf(old item, key, value string, expiry Expiry, d deadline, guard Guard) (bool, error) {
	if !guard.always() {
		if guard.readsValue() && old.Exists() && guard.admits(true) {
			ks.Inspect(key) // Redis counts the comparison as a read
		}
		if ok, err := guard.holds(old); !ok {
			return false, err
		}
	}
	if d <= ks.Now() {
		ks.StoreOverdue(old, key, d)
		return true, nil
	}
	ks.putString(old, key, value, expiry, d)
	ks.Notify(keyspace.ClassString, "set", key)
	if d != never {
		ks.Notify(keyspace.ClassGeneric, "expire", key)
	}
	return true, nil
}

// putString is put for an expiry that resolves to d.
func (ks *space) putString(old item, key, value string, expiry Expiry, d deadline) {
	if expiry.kind == kept && old.Exists() {
		ks.PutKeepingTTL(old, key, value)
	} else {
		ks.Put(old, key, value, nil, d)
	}
}

// MSet sets several strings with one expiry, and reports whether it did. The
// guard, which may be [IfMissing] or [IfExists], must hold for all the keys.
func (db *DB) MSet(expiry Expiry, guard Guard, pairs ...Pair) (bool, error) {
	ks := db.lock()
	defer db.unlock()
	if db.outOfMemory() {
		return false, ErrOutOfMemory
	}
	d, err := ks.onTTLClock(expiry).positiveDeadline(ks.Now())
	if err != nil {
		return false, err
	}
	for _, p := range pairs {
		if len(p.Value) > MaxValueSize {
			return false, ErrTooLong
		}
		if !guard.always() {
			if ok, err := guard.holds(ks.Peek(p.Name)); !ok {
				return false, err
			}
		}
	}
	// Unlike SET, Redis's MSETEX announces the TTL first, and stores a key whose deadline has passed.
	for _, p := range pairs {
		ks.putString(ks.Peek(p.Name), p.Name, p.Value, expiry, d)
		if d != never {
			ks.Notify(keyspace.ClassGeneric, "expire", p.Name)
		}
		ks.Notify(keyspace.ClassString, "set", p.Name)
		if d <= ks.Now() {
			ks.Peek(p.Name)
		}
	}
	return true, nil
}

// DelIf removes a key if it exists and the guard holds, and reports whether it did.
func (db *DB) DelIf(key string, guard Guard) (bool, error) {
	ks := db.lock()
	defer db.unlock()
	it := ks.Inspect(key)
	if !it.Exists() {
		return false, nil
	}
	if guard.readsValue() && typeOf(it) != TypeString {
		return false, ErrGuardNotString
	}
	ok, err := guard.holds(it)
	if ok {
		ks.Delete(it, keyspace.CauseDeleted)
	}
	return ok, err
}
