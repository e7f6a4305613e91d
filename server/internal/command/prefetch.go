package command

import (
	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/number"
)

// Fewer requests than this have too few cache misses to overlap.
const minPrefetchedMembers = 4

// prefetchMembers warms the cache for each run of requests about members of one key.
func (s *Session) prefetchMembers(requests []request) {
	for len(requests) >= minPrefetchedMembers {
		n := 0
		for n < len(requests) && requests[n].namesMember() && requests[n].words[1] == requests[0].words[1] {
			n++
		}
		if n >= minPrefetchedMembers {
			s.prefetchRun(requests[:n])
		}
		requests = requests[max(n, minPrefetchedMembers):] // at worst, the start of a run is passed over
	}
}

func (r *request) namesMember() bool { return r.cmd != nil && r.cmd.is(memberLast) && len(r.words) > 2 }

func (s *Session) prefetchRun(requests []request) {
	members, scores := make([]string, 0, engine.PrefetchBatch), make([]float64, 0, engine.PrefetchBatch)
	for _, r := range requests {
		last := len(r.words) - 1
		if members = append(members, r.words[last]); r.cmd.name == "zadd" {
			score, _ := number.ParseFloat(r.words[last-1])
			scores = append(scores, score)
		}
	}
	s.tx.PrefetchMembers(s.dbIndex, requests[0].words[1], members, scores)
}
