package command

import (
	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/number"
)

// Fewer members than this have too few cache misses to overlap.
const minPrefetchedMembers = 4

// prefetchMembers warms the cache for each run of requests about members of one key.
func (s *Session) prefetchMembers(requests []request) {
	for len(requests) > 0 {
		n, members := 0, 0
		for ; n < len(requests) && requests[n].namesMembers() && requests[n].words[1] == requests[0].words[1]; n++ {
			members += len(requests[n].members())
		}
		if members >= minPrefetchedMembers {
			s.prefetchRun(requests[:n])
		}
		requests = requests[min(max(n, minPrefetchedMembers), len(requests)):] // at worst, the start of a run is passed over
	}
}

func (r *request) namesMembers() bool {
	return r.cmd != nil && r.cmd.is(namesMembers) && len(r.words) > 2
}

func (r *request) members() []string {
	if r.cmd.is(membersFollow) {
		return r.words[2:]
	}
	return r.words[len(r.words)-1:]
}

func (s *Session) prefetchRun(requests []request) {
	const most = 4 * engine.PrefetchBatch // more would push each other out of the cache
	members, scores := make([]string, 0, most), make([]float64, 0, engine.PrefetchBatch)
	for _, r := range requests {
		named := r.members()
		if members = append(members, named[:min(len(named), most-len(members))]...); r.cmd.name == "zadd" {
			score, _ := number.ParseFloat(r.words[len(r.words)-2])
			scores = append(scores, score)
		}
	}
	for at := 0; at < len(members); at, scores = at+engine.PrefetchBatch, nil {
		s.tx.PrefetchMembers(s.dbIndex, requests[0].words[1], members[at:], scores)
	}
}
