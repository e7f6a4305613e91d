package command

import "github.com/sellby-dev/sellby/server/internal/pubsub"

func init() {
	const (
		leaving = pubSub | noScript | anyState | whenSubscribed
		joining = denyOOM | leaving
	)
	register("pubsub", []row{
		{"subscribe", -2, joining, noKeys, base, subscribe(pubsub.Channel)},
		{"psubscribe", -2, joining, noKeys, base, subscribe(pubsub.Pattern)},
		{"ssubscribe", -2, joining, allKeys, v7_0, subscribe(pubsub.Shard)},
		{"unsubscribe", -1, leaving, noKeys, base, unsubscribe(pubsub.Channel)},
		{"punsubscribe", -1, leaving, noKeys, base, unsubscribe(pubsub.Pattern)},
		{"sunsubscribe", -1, leaving, allKeys, v7_0, unsubscribe(pubsub.Shard)},
		{"publish", 3, pubSub | anyState | fast, noKeys, base, publish},
		{"spublish", 3, pubSub | anyState | fast, oneKey, v7_0, spublish},
		{"pubsub|channels", -2, pubSub | anyState, noKeys, base, channels(pubsub.Channel)},
		{"pubsub|shardchannels", -2, pubSub | anyState, noKeys, v7_0, channels(pubsub.Shard)},
		{"pubsub|numsub", -2, pubSub | anyState, noKeys, base, numsub(pubsub.Channel)},
		{"pubsub|shardnumsub", -2, pubSub | anyState, noKeys, v7_0, numsub(pubsub.Shard)},
		{"pubsub|numpat", 2, pubSub | anyState, noKeys, base, numpat},
	})
}

func (s *Session) subscribed() bool { return s.subscriber.Total() > 0 }

// confirm writes the reply for one name. Shard channels are counted apart from the other two kinds.
func (c *call) confirm(kind pubsub.Kind, name string, named bool) {
	count := c.subscriber.Count(pubsub.Shard)
	if kind != pubsub.Shard {
		count = c.subscriber.Total() - count
	}
	c.w.Push(3)
	c.optionalEntry(c.cmd.name, name, named)
	c.w.Int(count)
}

func subscribe(kind pubsub.Kind) func(*call) error {
	return func(c *call) error {
		if kind == pubsub.Shard && c.indivisible {
			return failure("ERR SSUBSCRIBE isn't allowed for a DENY BLOCKING client")
		}
		for _, name := range c.rest() {
			c.hub.broker.Subscribe(&c.subscriber, kind, name)
			c.confirm(kind, name, true)
		}
		return nil
	}
}

func unsubscribe(kind pubsub.Kind) func(*call) error {
	return func(c *call) error {
		names := c.rest()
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

func publish(c *call) error  { return c.count(c.hub.broker.Publish(c.next(), c.next()), nil) }
func spublish(c *call) error { return c.count(c.hub.broker.PublishShard(c.next(), c.next()), nil) }
func numpat(c *call) error   { return c.count(c.hub.broker.Count(pubsub.Pattern), nil) }

func channels(kind pubsub.Kind) func(*call) error {
	return func(c *call) error {
		pattern := "*"
		if c.more() {
			pattern = c.next()
		}
		if c.more() {
			return c.subcommandError()
		}
		return c.bulks(c.hub.broker.Names(kind, pattern), nil)
	}
}

func numsub(kind pubsub.Kind) func(*call) error {
	return func(c *call) error {
		return flat(c, c.rest(), nil, func(name string) { c.intEntry(name, int64(c.hub.broker.Subscribers(kind, name))) })
	}
}
