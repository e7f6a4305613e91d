package keyspace

import (
	"slices"
	"strings"
)

// A Watch notices changes to a set of keys, as WATCH does. The zero Watch has no keys.
type Watch struct {
	keys   []watchedKey
	broken bool
}

type watchedKey struct {
	db  int
	key string
}

// Watch adds keys of a database to w. Call [Core.Unwatch] when done with it.
func (core *Core) Watch(w *Watch, db int, keys ...string) {
	ks := core.spaces[db]
	if ks.watched == nil {
		ks.watched = map[string][]*Watch{}
	}
	for _, key := range keys {
		ks.Peek(key) // a key that has already expired must not break the watch later
		if !slices.Contains(ks.watched[key], w) {
			key = strings.Clone(key)
			ks.watched[key] = append(ks.watched[key], w)
			w.keys = append(w.keys, watchedKey{db, key})
		}
	}
}

// Unwatch empties w, and reports whether its keys all stayed unchanged and unexpired.
func (core *Core) Unwatch(w *Watch) (intact bool) {
	for _, k := range w.keys {
		ks := core.spaces[k.db]
		ks.Peek(k.key)
		rest := slices.DeleteFunc(ks.watched[k.key], func(other *Watch) bool { return other == w })
		if len(rest) > 0 {
			ks.watched[k.key] = rest
		} else {
			delete(ks.watched, k.key)
		}
	}
	intact = !w.broken
	*w = Watch{}
	return intact
}

// Len returns the number of keys watched.
func (w *Watch) Len() int { return len(w.keys) }

func breakWatches(watches []*Watch) {
	for _, w := range watches {
		w.broken = true
	}
}

// breakWatchesOn breaks the watches on those keys of ks that exist in data.
func (ks *Space) breakWatchesOn(data *Space) {
	for key, watches := range ks.watched {
		if data != ks {
			data.Peek(key) // a key that has expired must not arrive, and break the watch by leaving
		}
		if data.items.Find(key).Exists() {
			breakWatches(watches)
		}
	}
}
