package session

import (
	"github.com/sellby-dev/sellby/server/internal/spec"
	"github.com/sellby-dev/sellby/server/resp"
)

func init() {
	handlers.Bind(map[string]handler{
		"multi":   multi,
		"exec":    exec,
		"discard": discard,
		"watch":   watch,
		"unwatch": unwatch,
	})
}

// A transaction is the commands queued since MULTI.
type transaction struct {
	queued []request
	flags  spec.Flags // of those commands together
	bytes  int
	doomed bool // a command was refused
}

func (t *transaction) add(s *Session, cmd *spec.Command, words []string) {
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
		t.flags |= cmd.Flags
	}
	s.call.W.Status("QUEUED")
}

// has reports whether a transaction, which may be nil, has queued a command with any of the flags.
func (t *transaction) has(flags spec.Flags) bool { return t != nil && t.flags&flags != 0 }

// discardTransaction reports whether the watched keys were unchanged.
func (s *Session) discardTransaction() bool {
	s.transaction = nil
	return s.hub.tx.Unwatch(&s.watch)
}

func multi(c *call) error {
	if c.transaction != nil {
		return failure("ERR MULTI calls can not be nested")
	}
	c.transaction = new(transaction)
	return c.OK(nil)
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
		c.W.NullArray()
		return nil
	}
	c.W.Array(len(t.queued))
	c.Indivisible = true
	for _, r := range t.queued {
		c.invokeAgain(fromTransaction, r.cmd, r.words)
	}
	c.Indivisible = false
	return nil
}

func discard(c *call) error {
	if c.transaction == nil {
		return failure("ERR DISCARD without MULTI")
	}
	c.discardTransaction()
	return c.OK(nil)
}

func watch(c *call) error {
	if c.transaction != nil {
		return failure("ERR WATCH inside MULTI is not allowed")
	}
	c.Tx.Watch(&c.watch, c.dbIndex, c.Rest()...)
	return c.OK(nil)
}

func unwatch(c *call) error {
	c.Tx.Unwatch(&c.watch)
	return c.OK(nil)
}
