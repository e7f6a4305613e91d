package command

import (
	"slices"

	"github.com/sellby-dev/sellby/server/resp"
)

func init() {
	const control = noScript | anyState | fast | allowBusy
	register("transaction", []row{
		{"multi", 1, control | unqueued, noKeys, base, multi},
		{"exec", 1, noScript | anyState | skipSlowlog | unqueued, noKeys, base, exec},
		{"discard", 1, control | unqueued, noKeys, base, discard},
		{"watch", -2, control | unqueued, allKeys, base, watch},
		{"unwatch", 1, control, noKeys, base, unwatch},
	})
}

// A transaction is the commands queued since MULTI.
type transaction struct {
	queued []request
	bytes  int
	doomed bool // a command was refused
}

func (t *transaction) add(s *Session, cmd *command, words []string) {
	for _, word := range words {
		t.bytes += len(word) + 16
	}
	if t.bytes > resp.MaxUnread {
		t.queued = nil
		s.reject(cmd, words, failure("ERR a transaction cannot queue more than 1 GB"))
		return
	}
	if !t.doomed {
		t.queued = append(t.queued, request{cmd: cmd, words: cloned(words)})
	}
	s.w.Status("QUEUED")
}

// writes reports whether a transaction, which may be nil, has a write in it.
func (t *transaction) writes() bool {
	return t != nil && slices.ContainsFunc(t.queued, func(r request) bool { return r.cmd.is(write) })
}

// discardTransaction reports whether the watched keys were unchanged.
func (s *Session) discardTransaction() bool {
	s.transaction = nil
	return s.tx.Unwatch(&s.watch)
}

func multi(c *call) error {
	if c.transaction != nil {
		return failure("ERR MULTI calls can not be nested")
	}
	c.transaction = new(transaction)
	return c.ok(nil)
}

func exec(c *call) error {
	t := c.transaction
	if t == nil {
		return failure("ERR EXEC without MULTI")
	}
	switch intact := c.discardTransaction(); {
	case t.doomed:
		return failure("EXECABORT Transaction discarded because of previous errors.")
	case !intact:
		c.w.NullArray()
		return nil
	}
	c.w.Array(len(t.queued))
	c.indivisible = true
	for _, r := range t.queued {
		c.invoke(r.cmd, r.words)
	}
	c.indivisible = false
	return nil
}

func discard(c *call) error {
	if c.transaction == nil {
		return failure("ERR DISCARD without MULTI")
	}
	c.discardTransaction()
	return c.ok(nil)
}

func watch(c *call) error {
	if c.transaction != nil {
		return failure("ERR WATCH inside MULTI is not allowed")
	}
	c.tx.Watch(&c.watch, c.dbIndex, c.rest()...)
	return c.ok(nil)
}

func unwatch(c *call) error {
	c.tx.Unwatch(&c.watch)
	return c.ok(nil)
}
