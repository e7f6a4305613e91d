package session

import (
	"github.com/sellby-dev/sellby/engine/frontend"
	"github.com/sellby-dev/sellby/engine/number"
	"github.com/sellby-dev/sellby/server/internal/spec"
)

// Fewer members than this have too few cache misses to overlap.
const minPrefetchedMembers = 4

const namesMembers = spec.MemberLast | spec.MembersFollow

// prefetch loads what a batch will read into the processor's cache, so that the misses overlap.
func (s *Session) prefetch(b *batch) {
	if len(b.requests) > 1 {
		s.hub.tx.Prefetch(s.call.dbIndex, b.keys)
	}
	if b.flags&namesMembers != 0 {
		s.prefetchMembers(b)
	}
}

// prefetchMembers prefetches for each run of requests about members of one key.
func (s *Session) prefetchMembers(b *batch) {
	for requests := b.requests; len(requests) > 0; {
		n, members := 0, 0
		for ; n < len(requests) && requests[n].namesMembers() && requests[n].words[1] == requests[0].words[1]; n++ {
			members += len(requests[n].members())
		}
		if members >= minPrefetchedMembers {
			s.prefetchRun(b, requests[:n])
		}
		requests = requests[min(max(n, minPrefetchedMembers), len(requests)):] // at worst, the start of a run is passed over
	}
}

func (r *request) namesMembers() bool {
	return r.cmd != nil && r.cmd.Is(namesMembers) && len(r.words) > 2
}

func (r *request) members() []string {
	if r.cmd.Is(spec.MembersFollow) {
		return r.words[2:]
	}
	return r.words[len(r.words)-1:]
}

func (s *Session) prefetchRun(b *batch, requests []request) {
	const most = 4 * frontend.PrefetchBatch // more would push each other out of the cache
	members, scores := b.members[:0], b.scores[:0]
	for _, r := range requests {
		named := r.members()
		members = append(members, named[:min(len(named), most-len(members))]...)
		if r.cmd.Is(spec.ScoreBeforeMember) {
			score, _ := number.ParseFloat(r.words[len(r.words)-2])
			scores = append(scores, score)
		}
	}
	b.members, b.scores = members, scores
	for at := 0; at < len(members); at, scores = at+frontend.PrefetchBatch, nil {
		s.hub.tx.PrefetchMembers(s.call.dbIndex, requests[0].words[1], members[at:], scores)
	}
}
