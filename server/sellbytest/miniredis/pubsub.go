package miniredis

import (
	"cmp"
	"slices"
)

// Publish is PUBLISH.
func (m *Miniredis) Publish(channel, message string) int {
	return integer(m.ask("PUBLISH", channel, message).Text)
}

// PubSubChannels returns, in order, the channels that have a subscriber and match a pattern. The empty pattern matches all.
func (m *Miniredis) PubSubChannels(pattern string) []string {
	channels := texts(m.ask("PUBSUB", "CHANNELS", cmp.Or(pattern, "*")))
	slices.Sort(channels)
	return channels
}

// PubSubNumSub returns how many subscribers each of the channels has.
func (m *Miniredis) PubSubNumSub(channels ...string) map[string]int {
	counts := map[string]int{}
	for _, p := range pairsOf(texts(m.ask(append([]string{"PUBSUB", "NUMSUB"}, channels...)...))) {
		counts[p.Name] = integer(p.Value)
	}
	return counts
}

// PubSubNumPat returns how many different patterns have a subscriber.
func (m *Miniredis) PubSubNumPat() int { return integer(m.ask("PUBSUB", "NUMPAT").Text) }
