// Package pubsub routes messages and keyspace notifications to subscribers.
// Nothing in it is safe for concurrent use: the engine's lock guards it.
package pubsub

import (
	"maps"
	"slices"
	"strings"

	"github.com/sellby-dev/sellby/engine/glob"
	"github.com/sellby-dev/sellby/server/resp"
)

// A Kind is one of the separate name spaces that can be subscribed to.
type Kind uint8

// The kinds of subscription.
const (
	Channel Kind = iota
	Pattern
	Shard
	kinds
)

// A Subscriber is a client's subscriptions.
type Subscriber struct {
	// Deliver takes a message, encoded as an array. It must not wait, or keep the bytes.
	Deliver func(message []byte)
	names   [kinds]map[string]*topic
}

// Count returns the number of subscriptions of a kind.
func (s *Subscriber) Count(kind Kind) int { return len(s.names[kind]) }

// Total returns the number of subscriptions of all kinds.
func (s *Subscriber) Total() int { return s.Count(Channel) + s.Count(Pattern) + s.Count(Shard) }

// Names returns the subscriptions of a kind, sorted.
func (s *Subscriber) Names(kind Kind) []string { return slices.Sorted(maps.Keys(s.names[kind])) }

type topic struct {
	name        string
	subscribers map[*Subscriber]struct{}
	position    int // of a pattern, among those with its prefix
}

// A Broker holds all subscriptions. The zero Broker has none.
type Broker struct {
	topics   [kinds]map[string]*topic
	patterns patternIndex
	message  resp.Writer
}

// Subscribe adds a subscription, unless s has it.
func (b *Broker) Subscribe(s *Subscriber, kind Kind, name string) {
	t := b.topics[kind][name]
	if t == nil {
		t = &topic{name: strings.Clone(name), subscribers: map[*Subscriber]struct{}{}}
		insert(&b.topics[kind], t)
		if kind == Pattern {
			b.patterns.add(t)
		}
	}
	t.subscribers[s] = struct{}{}
	insert(&s.names[kind], t)
}

func insert(topics *map[string]*topic, t *topic) {
	if *topics == nil {
		*topics = map[string]*topic{}
	}
	(*topics)[t.name] = t
}

// Unsubscribe removes a subscription, if s has it.
func (b *Broker) Unsubscribe(s *Subscriber, kind Kind, name string) {
	t := s.names[kind][name]
	if t == nil {
		return
	}
	delete(s.names[kind], name)
	delete(t.subscribers, s)
	if len(t.subscribers) == 0 {
		delete(b.topics[kind], name)
		if kind == Pattern {
			b.patterns.remove(t)
		}
	}
}

// Leave removes all the subscriptions of s.
func (b *Broker) Leave(s *Subscriber) {
	for kind, names := range s.names {
		for name := range names {
			b.Unsubscribe(s, Kind(kind), name)
		}
	}
}

// Publish sends a message to a channel, and returns how many times it was delivered.
func (b *Broker) Publish(channel, message string) int {
	count := b.send(b.topics[Channel][channel], "message", channel, message)
	for t := range b.patterns.matching(channel) {
		count += b.send(t, "pmessage", t.name, channel, message)
	}
	return count
}

// PublishShard is Publish for a shard channel, which no pattern sees.
func (b *Broker) PublishShard(channel, message string) int {
	return b.send(b.topics[Shard][channel], "smessage", channel, message)
}

func (b *Broker) send(t *topic, parts ...string) int {
	if t == nil {
		return 0
	}
	b.message.Bulks(parts...)
	for s := range t.subscribers {
		s.Deliver(b.message.Buf)
	}
	b.message.Buf = b.message.Buf[:0]
	if cap(b.message.Buf) > 64<<10 {
		b.message.Buf = nil
	}
	return len(t.subscribers)
}

// Count returns the number of names of a kind that have a subscriber.
func (b *Broker) Count(kind Kind) int { return len(b.topics[kind]) }

// Names returns, sorted, the names of a kind that have a subscriber and match a pattern.
func (b *Broker) Names(kind Kind, pattern string) []string {
	names := slices.Sorted(maps.Keys(b.topics[kind]))
	return slices.DeleteFunc(names, func(name string) bool { return !glob.Match(pattern, name) })
}

// Subscribers returns the number of subscribers to a name.
func (b *Broker) Subscribers(kind Kind, name string) int {
	if t := b.topics[kind][name]; t != nil {
		return len(t.subscribers)
	}
	return 0
}
