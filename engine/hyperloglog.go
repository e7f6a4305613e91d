package engine

import (
	"github.com/sellby-dev/sellby/engine/internal/hll"
	"github.com/sellby-dev/sellby/engine/internal/keyspace"
	"github.com/sellby-dev/sellby/engine/view"
)

// The errors of a string that is used as a HyperLogLog.
const (
	ErrNotHyperLogLog     Error = "WRONGTYPE Key is not a valid HyperLogLog string value."
	ErrCorruptHyperLogLog Error = "INVALIDOBJ Corrupted HLL object detected"
)

// sketchOf takes the results of a lookup, and returns the string's own bytes, or nil for a missing key.
func sketchOf(it item, err error) (hll.Sketch, error) {
	switch {
	case !it.Exists():
		return nil, err
	case !hll.Valid(it.Value()):
		return nil, ErrNotHyperLogLog
	}
	return it.Bytes(), nil
}

// PFAdd counts elements in a HyperLogLog, keeping the key's TTL, and reports
// whether that changed it. A HyperLogLog is a string of at most 12,304 bytes, in Redis's format.
func (db *DB) PFAdd(key string, elements ...string) (changed bool, err error) {
	ks := db.lock()
	defer db.unlock()
	if db.outOfMemory() {
		return false, ErrOutOfMemory
	}
	it, err := ks.write(key, TypeString)
	s, err := sketchOf(it, err)
	if err != nil {
		return false, err
	}
	inPlace := s != nil && s.Dense()
	changed = s == nil
	if changed {
		s = append(ks.scratch.sketch[:0], hll.Empty...)
	} else if !inPlace { // a sparse one changes size, and may turn out corrupt halfway
		s = append(ks.scratch.sketch[:0], s...)
	}
	for _, element := range elements {
		var raised, ok bool
		if s, raised, ok = s.Add(element, ks.Encodings().SparseHyperLogLogBytes); !ok {
			return false, ErrCorruptHyperLogLog
		}
		changed = changed || raised
	}
	if !inPlace && len(s) <= hll.MaxSize {
		ks.scratch.sketch = s
	}
	if changed {
		ks.sketchChanged(it, key, s, inPlace)
	}
	return changed, nil
}

func (ks *space) sketchChanged(it item, key string, s hll.Sketch, inPlace bool) {
	s.Invalidate()
	if !inPlace {
		ks.update(it, key, view.String(s))
	}
	ks.Notify(keyspace.ClassString, "pfadd", key)
}

// PFCount estimates the number of distinct elements in the union of
// HyperLogLogs, with a standard error of 0.81%. A missing key is empty.
func (db *DB) PFCount(keys ...string) (int64, error) {
	ks := db.lock()
	defer db.unlock()
	if len(keys) == 1 {
		return ks.countSketch(keys[0])
	}
	union, err := ks.uniteSketches(keys...)
	if err != nil {
		return 0, err
	}
	return union.Count(), nil
}

// countSketch notes the count in the string, which is a change to it.
func (ks *space) countSketch(key string) (int64, error) {
	s, err := sketchOf(ks.read(key, TypeString))
	if s == nil {
		return 0, err
	}
	if count, ok := s.Cached(); ok {
		return count, nil
	}
	union := ks.emptyUnion()
	if !union.Include(s) {
		return 0, ErrCorruptHyperLogLog
	}
	count := union.Count()
	s.Cache(count)
	ks.Notify(keyspace.ClassQuiet, "pfcount", key)
	return count, nil
}

// emptyUnion returns one that holds until the next call.
func (ks *space) emptyUnion() *hll.Union {
	union := revive(&ks.scratch.union)
	*union = hll.Union{}
	return union
}

func (ks *space) uniteSketches(keys ...string) (*hll.Union, error) {
	union := ks.emptyUnion()
	for _, key := range keys {
		s, err := sketchOf(ks.read(key, TypeString))
		if err != nil {
			return nil, err
		}
		if s != nil && !union.Include(s) {
			return nil, ErrCorruptHyperLogLog
		}
	}
	return union, nil
}

// PFMerge adds the elements of other HyperLogLogs to one, keeping its TTL. It creates a missing key.
func (db *DB) PFMerge(key string, sources ...string) error {
	ks := db.lock()
	defer db.unlock()
	if db.outOfMemory() {
		return ErrOutOfMemory
	}
	union, err := ks.uniteSketches(append([]string{key}, sources...)...)
	if err != nil {
		return err
	}
	it, header := ks.Peek(key), hll.Sketch(hll.Empty)
	if it.Exists() {
		header = it.Bytes()
	}
	ks.sketchChanged(it, key, union.Sketch(header, ks.Encodings().SparseHyperLogLogBytes), false)
	return nil
}
