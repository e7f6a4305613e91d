package sellbytest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sellby-dev/sellby/engine"
)

// Dump returns the database's keys in order, with their values and TTLs:
//
//	"code" string (expires in 5m0s)
//	  "1234"
//	"session" hash
//	  "token" "abc" (expires in 30s)
func (db DB) Dump() string {
	var text strings.Builder
	_ = db.Quiet().Atomically(func(db *engine.DB) error {
		for _, key := range slices.Sorted(slices.Values(db.Keys("*"))) {
			fmt.Fprintf(&text, "%q %v%s\n", key, db.Type(key), expiryNote(db.TTL(key)))
			for _, line := range elements(db, key) {
				fmt.Fprintf(&text, "  %s\n", line)
			}
		}
		return nil
	})
	return text.String()
}

func expiryNote(ttl engine.TTL) string {
	if ttl.State != engine.Expiring {
		return ""
	}
	return fmt.Sprintf(" (%v)", ttl)
}

// elements describes a key's value, a line for each element. No read can fail, since its type is known.
func elements(db *engine.DB, key string) []string {
	quote := func(s string) string { return fmt.Sprintf("%q", s) }
	switch db.Type(key) {
	case engine.TypeHash:
		pairs, _ := db.HGetAll(key)
		return slices.Sorted(slices.Values(each(pairs, func(p engine.Pair) string {
			ttls, _ := db.HTTL(key, p.Name)
			return fmt.Sprintf("%q %q%s", p.Name, p.Value, expiryNote(ttls[0]))
		})))
	case engine.TypeList:
		values, _ := db.LRange(key, 0, -1)
		return each(values, quote)
	case engine.TypeSet:
		members, _ := db.SMembers(key)
		slices.Sort(members)
		return each(members, quote)
	case engine.TypeSortedSet:
		members, _ := db.ZRange(key, engine.ByRank(0, -1))
		return each(members, func(m engine.Scored) string { return fmt.Sprintf("%q %v", m.Member, m.Score) })
	case engine.TypeStream:
		entries, _ := db.XRange(key, engine.StreamID{}, engine.MaxStreamID, 0)
		return each(entries, func(e engine.StreamEntry) string { return fmt.Sprintf("%v %q", e.ID, e.Fields) })
	default:
		value, _ := db.Get(key)
		return []string{quote(value)}
	}
}

func each[T any](items []T, describe func(T) string) []string {
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = describe(item)
	}
	return lines
}
