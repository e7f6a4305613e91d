package engine

// TTL tells whether a key exists, and when it expires.
func (db *DB) TTL(key string) TTL {
	ks := db.lock()
	defer db.unlock()
	return ks.ttl(ks.inspect(key))
}

func (ks *keyspace) ttl(it item) TTL {
	if !it.Exists() {
		return TTL{}
	}
	return newTTL(deadlineOf(it), ks.e.now, ks.e.config.Rounding, RoundNearest)
}

// Expire gives a key the deadline of an [In] or [At] expiry, and reports whether
// the key existed and met the condition. A deadline that has passed deletes the key.
func (db *DB) Expire(key string, expiry Expiry, condition Condition) (bool, error) {
	ks := db.lock()
	defer db.unlock()
	d, err := expiry.deadline(ks.e.now)
	if err != nil || d == never {
		return false, ErrInvalidExpiry
	}
	if err := condition.Validate(); err != nil {
		return false, err
	}
	it := ks.peek(key)
	if !it.Exists() || condition != Always && !condition.allows(deadlineOf(it), d) {
		return false, nil
	}
	ks.touch(it)
	ks.expireAt(it, d)
	return true, nil
}

// Persist removes a key's deadline, and reports whether it had one.
func (db *DB) Persist(key string) bool {
	ks := db.lock()
	defer db.unlock()
	it := ks.peek(key)
	return it.Exists() && ks.persist(it)
}

// renew applies the expiry of GETEX and its like, which resolves to d. By default it keeps the TTL.
func (ks *keyspace) renew(it item, expiry Expiry, d deadline) {
	if expiry.timed() {
		ks.expireAt(it, d)
	} else if expiry == NoExpiry {
		ks.persist(it)
	}
}
