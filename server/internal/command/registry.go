package command

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
)

// A registry lists the connected clients.
type registry struct {
	mu       sync.Mutex
	sessions map[int64]*Session
	lastID   int64

	accepted, rejected atomic.Int64
}

// add gives a session its id, unless there are limit sessions already.
func (r *registry) add(s *Session, limit int64) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if int64(len(r.sessions)) >= limit {
		return false
	}
	if r.sessions == nil {
		r.sessions = map[int64]*Session{}
	}
	r.lastID++
	s.id, r.sessions[r.lastID] = r.lastID, s
	r.accepted.Add(1)
	return true
}

func (r *registry) remove(s *Session) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.sessions, s.id)
}

func (r *registry) find(id int64) *Session {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.sessions[id]
}

// all returns the sessions, oldest first.
func (r *registry) all() []*Session {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.SortedFunc(maps.Values(r.sessions), func(a, b *Session) int { return cmp.Compare(a.id, b.id) })
}

// count returns the number of sessions that a filter selects.
func (r *registry) count(keep clientFilter) (n int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, s := range r.sessions {
		if keep(s) {
			n++
		}
	}
	return n
}
