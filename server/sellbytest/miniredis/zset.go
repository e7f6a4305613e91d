package miniredis

import "github.com/sellby-dev/sellby/engine"

// ZAdd gives a member a score, and reports whether the member is new.
func (db *RedisDB) ZAdd(key string, score float64, member string) (bool, error) {
	added, err := db.data().ZAdd(key, engine.Scored{Member: member, Score: score})
	return added > 0, err
}

// ZRem removes a member, and reports whether it was there. It fails on a missing key.
func (db *RedisDB) ZRem(key, member string) (bool, error) {
	removed, err := existing(db, key, func(data *engine.DB) (int, error) { return data.ZRem(key, member) })
	return removed > 0, err
}

func (db *RedisDB) ranked(key string) ([]engine.Scored, error) {
	return existing(db, key, func(data *engine.DB) ([]engine.Scored, error) { return data.ZRange(key, engine.ByRank(0, -1)) })
}

// ZMembers returns the members, from the lowest score up.
func (db *RedisDB) ZMembers(key string) (members []string, err error) {
	ranked, err := db.ranked(key)
	for _, r := range ranked {
		members = append(members, r.Member)
	}
	return members, err
}

// SortedSet returns each member's score.
func (db *RedisDB) SortedSet(key string) (map[string]float64, error) {
	ranked, err := db.ranked(key)
	if err != nil {
		return nil, err
	}
	scores := make(map[string]float64, len(ranked))
	for _, r := range ranked {
		scores[r.Member] = r.Score
	}
	return scores, nil
}

// ZScore is [RedisDB.ZMScore] for one member.
func (db *RedisDB) ZScore(key, member string) (float64, error) {
	scores, err := db.ZMScore(key, []string{member})
	if err != nil {
		return 0, err
	}
	return scores[0], nil
}

// ZMScore returns the scores of some members, with 0 for one that is missing. It fails on a missing key.
func (db *RedisDB) ZMScore(key string, members []string) (scores []float64, err error) {
	found, err := existing(db, key, func(data *engine.DB) ([]engine.Score, error) { return data.ZMScore(key, members...) })
	for _, score := range found {
		scores = append(scores, score.Value)
	}
	return scores, err
}

// ZMScore is [RedisDB.ZMScore] with the members as arguments.
func (m *Miniredis) ZMScore(key string, members ...string) ([]float64, error) {
	return m.selected.ZMScore(key, members)
}
