package pubsub

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/sellby-dev/sellby/engine/glob"
)

const longestPrefix = 63

// A patternIndex groups patterns by their literal prefix, so that a message is
// matched only against those that start as its channel does.
type patternIndex struct {
	byPrefix map[string][]*topic
	lengths  uint64 // a bit for each length of prefix that may be in use
}

func prefixOf(t *topic) string {
	prefix := glob.Prefix(t.name)
	return prefix[:min(len(prefix), longestPrefix)]
}

func (x *patternIndex) add(t *topic) {
	if len(x.byPrefix) == 0 {
		*x = patternIndex{byPrefix: map[string][]*topic{}}
	}
	prefix := prefixOf(t)
	t.position = len(x.byPrefix[prefix])
	x.byPrefix[prefix] = append(x.byPrefix[prefix], t)
	x.lengths |= 1 << len(prefix)
}

func (x *patternIndex) remove(t *topic) {
	prefix := prefixOf(t)
	group := x.byPrefix[prefix]
	last := len(group) - 1
	if last == 0 {
		delete(x.byPrefix, prefix)
		return
	}
	group[last].position = t.position
	group[t.position] = group[last]
	x.byPrefix[prefix] = slices.Delete(group, last, last+1)
}

func (x *patternIndex) matching(channel string) iter.Seq[*topic] {
	return func(yield func(*topic) bool) {
		for lengths := x.lengths; lengths != 0 && bits.TrailingZeros64(lengths) <= len(channel); lengths &= lengths - 1 {
			for _, t := range x.byPrefix[channel[:bits.TrailingZeros64(lengths)]] {
				if glob.Match(t.name, channel) && !yield(t) {
					return
				}
			}
		}
	}
}
