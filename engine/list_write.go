package engine

import (
	"cmp"
	"math"

	"github.com/sellby-dev/sellby/engine/internal/deque"
)

// LPush adds elements on the left of a list, one after another, keeping its TTL. It returns the new length.
func (db *DB) LPush(key string, elements ...string) (int, error) {
	return db.push(key, Left, true, elements)
}

// RPush is [DB.LPush] on the right.
func (db *DB) RPush(key string, elements ...string) (int, error) {
	return db.push(key, Right, true, elements)
}

// LPushX is [DB.LPush] that leaves a missing key missing.
func (db *DB) LPushX(key string, elements ...string) (int, error) {
	return db.push(key, Left, false, elements)
}

// RPushX is [DB.RPush] that leaves a missing key missing.
func (db *DB) RPushX(key string, elements ...string) (int, error) {
	return db.push(key, Right, false, elements)
}

func (db *DB) push(key string, side Side, create bool, elements []string) (int, error) {
	ks := db.lock()
	defer db.unlock()
	if db.outOfMemory() {
		return 0, ErrOutOfMemory
	}
	l, it, err := writing[*list](ks, key)
	if err != nil || l == nil && (!create || len(elements) == 0) {
		return 0, err
	}
	if l == nil {
		l, it = newKey[*list](ks, key)
	}
	for _, element := range elements {
		l.Push(side.end(), element)
	}
	if len(elements) > 0 {
		ks.changed(it, side.choose("lpush", "rpush"))
	}
	return l.Len(), nil
}

// LPop removes and returns the leftmost element, or [ErrNotFound]. The key goes with its last element.
func (db *DB) LPop(key string) (string, error) { return db.pop(key, Left) }

// RPop is [DB.LPop] on the right.
func (db *DB) RPop(key string) (string, error) { return db.pop(key, Right) }

func (db *DB) pop(key string, side Side) (string, error) {
	_, elements, err := db.LMPop(side, 1, key)
	if err != nil {
		return "", err
	}
	return elements[0], nil
}

// LMPop removes up to count elements from one side of the first of the lists
// that exists, and returns its key and them. If none exists that is [ErrNotFound].
func (db *DB) LMPop(side Side, count int, keys ...string) (from string, elements []string, err error) {
	ks := db.lock()
	defer db.unlock()
	if count < 0 {
		return "", nil, ErrNegativeCount
	}
	for _, key := range keys {
		l, it, err := writing[*list](ks, key)
		if err != nil {
			return "", nil, err
		}
		if l == nil {
			continue
		}
		count = min(count, l.Len())
		elements = results(db, &db.scratch().strings, count)
		for range count {
			elements = append(elements, db.result(l.Pop(side.end())))
		}
		if count > 0 {
			ks.changed(it, side.choose("lpop", "rpop"))
		}
		return key, elements, nil
	}
	return "", nil, ErrNotFound
}

// LMove pops an element from one list, pushes it on another or the same, and
// returns it, or [ErrNotFound]. Rotating a list keeps its TTL, however short it is.
func (db *DB) LMove(from, to string, popSide, pushSide Side) (string, error) {
	ks := db.lock()
	defer db.unlock()
	if db.outOfMemory() {
		return "", ErrOutOfMemory
	}
	source, sourceItem, err := writing[*list](ks, from)
	if source == nil {
		return "", orNotFound(err)
	}
	target, targetItem, err := writing[*list](ks, to)
	if err != nil {
		return "", err
	}
	if target == nil {
		target, targetItem = newKey[*list](ks, to)
	}
	element := source.Move(popSide.end(), &target.Deque, pushSide.end())
	ks.changed(targetItem, pushSide.choose("lpush", "rpush"))
	ks.changed(sourceItem, popSide.choose("lpop", "rpop"))
	return db.result(element), nil
}

// LSet replaces the element at a position, which counts from the end if it is negative.
func (db *DB) LSet(key string, position int, element string) error {
	ks := db.lock()
	defer db.unlock()
	if db.outOfMemory() {
		return ErrOutOfMemory
	}
	l, it, err := writing[*list](ks, key)
	if l == nil {
		return cmp.Or(err, error(ErrNoSuchKey))
	}
	index, ok := l.index(position)
	if !ok {
		return ErrIndexOutOfRange
	}
	l.Set(index, element)
	ks.changed(it, "lset")
	return nil
}

// LInsert adds an element on one side of the leftmost pivot, and returns the
// new length: 0 for a missing key, and -1 if the list has no such pivot.
func (db *DB) LInsert(key string, side Side, pivot, element string) (int, error) {
	ks := db.lock()
	defer db.unlock()
	if db.outOfMemory() {
		return 0, ErrOutOfMemory
	}
	l, it, err := writing[*list](ks, key)
	if l == nil {
		return 0, err
	}
	for index := range l.Find(deque.Front, pivot, l.Len()) {
		if side == Right {
			index++
		}
		l.Insert(index, element)
		ks.changed(it, "linsert")
		return l.Len(), nil
	}
	return -1, nil
}

// LRem removes up to count occurrences of an element from the left, up to
// -count from the right, or for 0 all of them. It returns how many.
func (db *DB) LRem(key string, count int, element string) (int, error) {
	ks := db.lock()
	defer db.unlock()
	l, it, err := writing[*list](ks, key)
	if l == nil {
		return 0, err
	}
	end, limit := searchFrom(count)
	removed := l.Remove(end, element, cmp.Or(limit, math.MaxInt))
	if removed > 0 {
		ks.changed(it, "lrem")
	}
	return removed, nil
}

// LTrim keeps only what [DB.LRange] would return. If that is nothing, the key goes.
func (db *DB) LTrim(key string, start, stop int) error {
	ks := db.lock()
	defer db.unlock()
	l, it, err := writing[*list](ks, key)
	if l == nil {
		return err
	}
	index, n := span(start, stop, l.Len())
	l.Drop(deque.Front, index)
	l.Drop(deque.Back, l.Len()-n)
	ks.changed(it, "ltrim")
	return nil
}
