package engine

import "github.com/sellby-dev/sellby/engine/internal/keyspace"

// ErrOffsetOutOfRange is the error of a negative offset into a string.
const ErrOffsetOutOfRange Error = "ERR offset is out of range"

// Get returns a key's value, or [ErrNotFound].
func (db *DB) Get(key string) (string, error) {
	ks := db.lock()
	defer db.unlock()
	it, err := ks.readString(key)
	if err != nil {
		return "", err
	}
	return db.stringValue(it), nil
}

func (db *DB) stringValue(it item) string {
	if value := it.Value(); len(value) < keyspace.LongString {
		return db.result(value)
	}
	return it.Snapshot()
}

// readString is read for commands to which a missing key is ErrNotFound.
func (ks *space) readString(key string) (item, error) {
	it, err := ks.read(key, TypeString)
	if !it.Exists() {
		return it, orNotFound(err)
	}
	return it, nil
}

// text returns a key's value for a command that reads. A missing key is the empty string.
func (ks *space) text(key string) (string, error) {
	it, err := ks.read(key, TypeString)
	return textOf(it), err
}

// GetEx is [DB.Get] that also changes the key's TTL. By default it keeps it.
func (db *DB) GetEx(key string, expiry Expiry) (string, error) {
	ks := db.lock()
	defer db.unlock()
	it, err := ks.readString(key)
	if err != nil {
		return "", err
	}
	d, err := ks.onTTLClock(expiry).positiveDeadline(ks.Now())
	if err != nil {
		return "", err
	}
	value := db.stringValue(it)
	ks.renew(it, expiry, d)
	return value, nil
}

// GetDel is [DB.Get] that also removes the key.
func (db *DB) GetDel(key string) (string, error) {
	ks := db.lock()
	defer db.unlock()
	it, err := ks.readString(key)
	if err != nil {
		return "", err
	}
	value := db.stringValue(it)
	ks.Delete(it, keyspace.CauseDeleted)
	return value, nil
}

// MGet returns the values of keys. A key of another type counts as missing.
func (db *DB) MGet(keys ...string) []Value {
	ks := db.lock()
	defer db.unlock()
	values := results(db, &db.scratch().values, len(keys))
	for _, key := range keys {
		var v Value
		if it, _ := ks.read(key, TypeString); it.Exists() {
			v = Value{db.stringValue(it), true}
		}
		values = append(values, v)
	}
	return values
}

// StrLen returns the length of a key's value, or 0.
func (db *DB) StrLen(key string) (int, error) {
	ks := db.lock()
	defer db.unlock()
	text, err := ks.text(key)
	return len(text), err
}

// GetRange returns the bytes from start to end inclusive. A negative position counts from the end.
func (db *DB) GetRange(key string, start, end int) (string, error) {
	ks := db.lock()
	defer db.unlock()
	text, err := ks.text(key)
	from, to := byteRange(start, end, len(text))
	return db.result(text[from:to]), err
}

// byteRange resolves the inclusive positions of GETRANGE to a half-open range.
// Unlike in a list, an end before the beginning means the first byte.
func byteRange[N int | int64](start, end, length N) (from, to N) {
	if start < 0 && end < 0 && start > end {
		return 0, 0
	}
	if start < 0 {
		start = max(0, start+length)
	}
	if end < 0 {
		end = max(0, end+length)
	}
	end = min(end, length-1)
	if start > end {
		return 0, 0
	}
	return start, end + 1
}

// Append adds to the end of a key's value, keeping its TTL, and returns the new length.
func (db *DB) Append(key, suffix string) (int, error) {
	ks := db.lock()
	defer db.unlock()
	if db.outOfMemory() {
		return 0, ErrOutOfMemory
	}
	it, err := ks.write(key, TypeString)
	if err != nil {
		return 0, err
	}
	return ks.patch(it, key, len(textOf(it)), suffix, "append")
}

// SetRange overwrites a key's value from an offset, padding it with zero bytes
// up to there and keeping its TTL, and returns the new length.
func (db *DB) SetRange(key string, offset int, text string) (int, error) {
	ks := db.lock()
	defer db.unlock()
	if db.outOfMemory() {
		return 0, ErrOutOfMemory
	}
	if offset < 0 {
		return 0, ErrOffsetOutOfRange
	}
	it, err := ks.write(key, TypeString)
	if err != nil || text == "" {
		return len(textOf(it)), err
	}
	return ks.patch(it, key, offset, text, "setrange")
}

func (ks *space) patch(it item, key string, offset int, text, event string) (int, error) {
	if offset > MaxValueSize-len(text) {
		return 0, ErrTooLong
	}
	value := ks.extend(it, key, offset+len(text))
	copy(value[offset:], text)
	ks.Notify(keyspace.ClassString, event, key)
	return len(value), nil
}

// extend returns a string's bytes to change in place, at least length of them. It creates a missing key.
func (ks *space) extend(it item, key string, length int) []byte {
	if !it.Exists() {
		it = ks.Create(key, "", nil)
	}
	return it.Extend(length)
}

// update gives a string a new value and keeps its TTL. It creates a missing key.
func (ks *space) update(it item, key, text string) item {
	if !it.Exists() {
		return ks.Create(key, text, nil)
	}
	it.SetValue(text)
	return it
}

// textOf returns the value of a string, or "" for the zero item.
func textOf(it item) string {
	if !it.Exists() {
		return ""
	}
	return it.Value()
}
