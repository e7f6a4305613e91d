package engine

import "strings"

// ErrNegativeCount is the error of asking to pop fewer than no elements.
const ErrNegativeCount Error = "ERR value is out of range, must be positive"

// SAdd adds members to a set, keeping its TTL, and returns how many were new.
func (db *DB) SAdd(key string, members ...string) (int, error) {
	ks := db.lock()
	defer db.unlock()
	if db.outOfMemory() {
		return 0, ErrOutOfMemory
	}
	if len(members) == 0 {
		_, err := ks.write(key, TypeSet)
		return 0, err
	}
	s, it, err := creating[*set](ks, key)
	if err != nil {
		return 0, err
	}
	return ks.addMembers(it, s, members...), nil
}

func (ks *space) addMembers(it item, s *set, members ...string) int {
	limits := ks.Encodings()
	s.expect(members, limits)
	return ks.changeMembers(it, members, func(member string) bool { return s.add(member, limits) }, "sadd")
}

// SRem removes members, and the key with the last of them. It returns how many existed.
func (db *DB) SRem(key string, members ...string) (int, error) {
	ks := db.lock()
	defer db.unlock()
	s, it, err := writing[*set](ks, key)
	if s == nil {
		return 0, err
	}
	return ks.changeMembers(it, members, s.remove, "srem"), nil
}

// changeMembers returns for how many of the members change reported an effect, and announces the event if for any.
func (ks *space) changeMembers(it item, members []string, change func(string) bool, event string) (n int) {
	for _, member := range members {
		if change(member) {
			n++
		}
	}
	if n > 0 {
		ks.changed(it, event)
	}
	return n
}

// SMove takes a member from one set to another, and reports whether the first had it.
func (db *DB) SMove(from, to, member string) (bool, error) {
	ks := db.lock()
	defer db.unlock()
	source, it, err := writing[*set](ks, from)
	_, targetErr := ks.write(to, TypeSet)
	switch {
	case source == nil:
		return false, err
	case targetErr != nil:
		return false, targetErr
	case from == to:
		return source.has(member), nil
	case ks.changeMembers(it, []string{member}, source.remove, "srem") == 0:
		return false, nil
	}
	target, it, _ := creating[*set](ks, to)
	ks.addMembers(it, target, member)
	return true, nil
}

// SPop removes and returns up to count members at random, and the key with the last of them.
func (db *DB) SPop(key string, count int) ([]string, error) {
	ks := db.lock()
	defer db.unlock()
	if count < 0 {
		return nil, ErrNegativeCount
	}
	s, it, err := writing[*set](ks, key)
	if s == nil || count == 0 {
		return nil, err
	}
	var members []string
	if count >= s.Len() {
		members = db.collect(s.members(), s.Len())
		*s = set{}
	} else {
		members = results(db, &db.scratch().strings, count)
		for range count {
			member := strings.Clone(s.random(ks.Rand()))
			s.remove(member)
			members = append(members, member)
		}
	}
	ks.changed(it, "spop")
	return members, nil
}
