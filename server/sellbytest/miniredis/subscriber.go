package miniredis

import (
	"maps"
	"slices"
	"sync"

	"github.com/sellby-dev/sellby/engine/glob"
	"github.com/sellby-dev/sellby/server"
	"github.com/sellby-dev/sellby/server/sellbytest"
)

// A PubsubMessage is a message on a channel that was subscribed to by name.
type PubsubMessage struct {
	Channel string
	Message string
}

// A PubsubPmessage is a message on a channel that matched a pattern.
type PubsubPmessage struct {
	Pattern string
	Channel string
	Message string
}

// A Subscriber receives published messages without a client. They are kept until they are read, so no publisher waits for it.
type Subscriber struct {
	client    *server.Local
	messages  *mailbox[PubsubMessage]
	pmessages *mailbox[PubsubPmessage]

	mu                 sync.Mutex // guards the rest, and is taken before the engine's lock
	channels, patterns map[string]bool
}

// NewSubscriber returns a subscriber that has no subscriptions yet. It lasts until it or the server is closed.
func (m *Miniredis) NewSubscriber() *Subscriber {
	s := &Subscriber{
		messages: newMailbox[PubsubMessage](), pmessages: newMailbox[PubsubPmessage](),
		channels: map[string]bool{}, patterns: map[string]bool{},
	}
	s.client = m.srv.Local(s.receive)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.subscribers = append(m.subscribers, s)
	return s
}

func (s *Subscriber) receive(message sellbytest.Reply) {
	words := texts(message)
	if words[0] == "pmessage" {
		s.pmessages.put(PubsubPmessage{words[1], words[2], words[3]})
	} else {
		s.messages.put(PubsubMessage{words[1], words[2]})
	}
}

// Messages gives what arrives for [Subscriber.Subscribe].
func (s *Subscriber) Messages() <-chan PubsubMessage { return s.messages.out }

// Pmessages gives what arrives for [Subscriber.Psubscribe].
func (s *Subscriber) Pmessages() <-chan PubsubPmessage { return s.pmessages.out }

// Subscribe adds a channel, and returns the new [Subscriber.Count].
func (s *Subscriber) Subscribe(channel string) int {
	return s.change("SUBSCRIBE", s.channels, channel, true)
}

// Unsubscribe removes a channel, and returns the new [Subscriber.Count].
func (s *Subscriber) Unsubscribe(channel string) int {
	return s.change("UNSUBSCRIBE", s.channels, channel, false)
}

// Psubscribe adds a pattern, and returns the new [Subscriber.Count].
func (s *Subscriber) Psubscribe(pattern string) int {
	return s.change("PSUBSCRIBE", s.patterns, pattern, true)
}

// Punsubscribe removes a pattern, and returns the new [Subscriber.Count].
func (s *Subscriber) Punsubscribe(pattern string) int {
	return s.change("PUNSUBSCRIBE", s.patterns, pattern, false)
}

func (s *Subscriber) change(command string, names map[string]bool, name string, subscribed bool) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, _ = s.client.Do(command, name) // which fails only once it is closed
	if subscribed {
		names[name] = true
	} else {
		delete(names, name)
	}
	return len(s.channels) + len(s.patterns)
}

// Channels returns its channels, in order.
func (s *Subscriber) Channels() []string { return s.sorted(s.channels) }

// Patterns returns its patterns, in order.
func (s *Subscriber) Patterns() []string { return s.sorted(s.patterns) }

func (s *Subscriber) sorted(names map[string]bool) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(names))
}

// Count returns how many channels and patterns it has together.
func (s *Subscriber) Count() int { return len(s.Channels()) + len(s.Patterns()) }

// Publish hands a message to this subscriber alone, once for each subscription that it matches, and returns how many those were.
func (s *Subscriber) Publish(channel, message string) (n int) {
	if slices.Contains(s.Channels(), channel) {
		s.messages.put(PubsubMessage{channel, message})
		n++
	}
	for _, pattern := range s.Patterns() {
		if glob.Match(pattern, channel) {
			s.pmessages.put(PubsubPmessage{pattern, channel, message})
			n++
		}
	}
	return n
}

// Close ends the subscriptions. Each Go channel is closed once what had arrived on it has been read.
func (s *Subscriber) Close() {
	s.client.Close()
	s.messages.close()
	s.pmessages.close()
}
