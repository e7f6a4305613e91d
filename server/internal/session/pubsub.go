package session

import (
	"github.com/sellby-dev/sellby/server/internal/command"
	"github.com/sellby-dev/sellby/server/internal/pubsub"
)

func init() {
	handlers.Bind(map[string]handler{
		"subscribe":            subscribe(pubsub.Channel),
		"psubscribe":           subscribe(pubsub.Pattern),
		"ssubscribe":           subscribe(pubsub.Shard),
		"unsubscribe":          unsubscribe(pubsub.Channel),
		"punsubscribe":         unsubscribe(pubsub.Pattern),
		"sunsubscribe":         unsubscribe(pubsub.Shard),
		"publish":              publish,
		"spublish":             spublish,
		"pubsub|channels":      channels(pubsub.Channel),
		"pubsub|shardchannels": channels(pubsub.Shard),
		"pubsub|numsub":        numsub(pubsub.Channel),
		"pubsub|shardnumsub":   numsub(pubsub.Shard),
		"pubsub|numpat":        numpat,
	})
}

func (s *Session) subscribed() bool { return s.subscriber.Total() > 0 }

// confirm writes the reply for one name. Shard channels are counted apart from the other two kinds.
func (c *call) confirm(kind pubsub.Kind, name string, named bool) {
	count := c.subscriber.Count(pubsub.Shard)
	if kind != pubsub.Shard {
		count = c.subscriber.Total() - count
	}
	w := &c.out.Writer // which a client gets even if it wants no replies
	w.Push(3)
	w.Bulk(c.Cmd.Name)
	if named {
		w.Bulk(name)
	} else {
		w.Null()
	}
	w.Int(count)
}

func subscribe(kind pubsub.Kind) func(*call) error {
	return func(c *call) error {
		if kind == pubsub.Shard && c.Indivisible {
			return failure("ERR SSUBSCRIBE isn't allowed for a DENY BLOCKING client")
		}
		for _, name := range c.Rest() {
			c.hub.broker.Subscribe(&c.subscriber, kind, name)
			c.confirm(kind, name, true)
		}
		return nil
	}
}

func unsubscribe(kind pubsub.Kind) func(*call) error {
	return func(c *call) error {
		names := c.Rest()
		if len(names) == 0 {
			names = c.subscriber.Names(kind)
		}
		if len(names) == 0 {
			c.confirm(kind, "", false)
		}
		for _, name := range names {
			c.hub.broker.Unsubscribe(&c.subscriber, kind, name)
			c.confirm(kind, name, true)
		}
		return nil
	}
}

func publish(c *call) error  { return c.Count(c.hub.broker.Publish(c.Next(), c.Next()), nil) }
func spublish(c *call) error { return c.Count(c.hub.broker.PublishShard(c.Next(), c.Next()), nil) }
func numpat(c *call) error   { return c.Count(c.hub.broker.Count(pubsub.Pattern), nil) }

func channels(kind pubsub.Kind) func(*call) error {
	return func(c *call) error {
		pattern := "*"
		if c.More() {
			pattern = c.Next()
		}
		if c.More() {
			return c.SubcommandError()
		}
		return c.Bulks(c.hub.broker.Names(kind, pattern), nil)
	}
}

func numsub(kind pubsub.Kind) func(*call) error {
	return func(c *call) error {
		return command.Flat(&c.Call, c.Rest(), nil, func(name string) { c.IntEntry(name, int64(c.hub.broker.Subscribers(kind, name))) })
	}
}
