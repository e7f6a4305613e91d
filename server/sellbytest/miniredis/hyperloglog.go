package miniredis

// hllHeader starts the string that Redis keeps a HyperLogLog in.
const hllHeader = "HYLL"

// HllAdd is PFADD.
func (db *RedisDB) HllAdd(key string, elements ...string) (int, error) {
	changed, err := db.data().PFAdd(key, elements...)
	switch {
	case err == ErrNotValidHllValue:
		return 0, ErrWrongType
	case changed:
		return 1, nil
	}
	return 0, err
}

// HllCount is PFCOUNT.
func (db *RedisDB) HllCount(keys ...string) (int, error) {
	n, err := db.data().PFCount(keys...)
	return int(n), notHLL(err)
}

// HllMerge is PFMERGE.
func (db *RedisDB) HllMerge(to string, keys ...string) error {
	return notHLL(db.data().PFMerge(to, keys...))
}

// notHLL gives one error for a plain string and for another type, where Redis has two.
func notHLL(err error) error {
	if err == ErrWrongType {
		return ErrNotValidHllValue
	}
	return err
}

// PfAdd is [RedisDB.HllAdd].
func (m *Miniredis) PfAdd(key string, elements ...string) (int, error) {
	return m.HllAdd(key, elements...)
}

// PfCount is [RedisDB.HllCount].
func (m *Miniredis) PfCount(keys ...string) (int, error) { return m.HllCount(keys...) }

// PfMerge is [RedisDB.HllMerge].
func (m *Miniredis) PfMerge(to string, keys ...string) error { return m.HllMerge(to, keys...) }
