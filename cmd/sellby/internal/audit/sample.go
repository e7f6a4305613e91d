package audit

import (
	"math/rand/v2"
	"slices"
)

// sampleSize bounds the keys that are kept for the medians and the forecast.
const sampleSize = 250_000

// A sample is a uniform choice of the keys that expire, in random order, as the hashes of their names would put them.
type sample struct {
	keys        []sampledKey
	seen, bytes int64 // of all the keys that it was chosen from
	rng         *rand.Rand
}

type sampledKey struct {
	end, bytes int64
	tally      *tally // nil for a key that is in no group
	place      place
	byFields   bool // it goes with its last field
}

// A place is one database of one node.
type place struct{ node, db int32 }

func newSample() *sample {
	return &sample{keys: make([]sampledKey, 0, sampleSize), rng: rand.New(rand.NewPCG(1, 1))}
}

func (s *sample) add(k *Key, t *tally) {
	s.seen++
	s.bytes += k.Bytes
	i := s.rng.Int64N(s.seen)
	if i >= sampleSize {
		return
	}
	if len(s.keys) < sampleSize {
		s.keys = append(s.keys, sampledKey{})
		s.keys[len(s.keys)-1] = s.keys[i]
	}
	end := k.end()
	s.keys[i] = sampledKey{end, k.Bytes, t, place{int32(k.Node), int32(k.DB)}, end != k.Deadline}
}

// scale returns how many keys each sampled one stands for.
func (s *sample) scale() float64 { return ratio(s.seen, int64(len(s.keys))) }

func (s *sample) medianTTLs(now int64) map[*tally]*int64 {
	ttls := map[*tally][]int64{}
	for _, k := range s.keys {
		if k.tally != nil {
			t := k.tally.current()
			ttls[t] = append(ttls[t], k.end-now)
		}
	}
	medians := map[*tally]*int64{}
	for t, all := range ttls {
		slices.Sort(all)
		medians[t] = &all[len(all)/2]
	}
	return medians
}
