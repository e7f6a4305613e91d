package pubsub

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestPatternsWithOnePrefixAreDroppedInAnyOrder(t *testing.T) {
	var index patternIndex
	var topics []*topic
	for i := range 50 {
		topics = append(topics, &topic{name: "news.[^" + strconv.Itoa(i) + "]"})
		index.add(topics[i])
	}
	rng := rand.New(rand.NewPCG(1, 0))
	for len(topics) > 0 {
		i := rng.IntN(len(topics))
		index.remove(topics[i])
		topics = slices.Delete(topics, i, i+1)
		require.ElementsMatch(t, topics, slices.Collect(index.matching("news.x")))
	}
}
