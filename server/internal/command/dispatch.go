package command

import (
	"fmt"
	"strings"

	"github.com/sellby-dev/sellby/engine"
)

// dispatch deals with a command from the client. It reports false if the
// command is to be read again later.
func (s *Session) dispatch(cmd *command, words []string) (consumed bool) {
	if s.hub.config.LogCommands && s.delay == nil {
		s.hub.log.add(s, cmd, words)
	}
	s.greeted = s.greeted || cmd != nil && !cmd.inHandshake()
	if s.delay != nil || s.hub.faults.Len() > 0 {
		return s.dispatchWithFaults(cmd, words)
	}
	s.perform(cmd, words)
	return true
}

// perform refuses a command, queues it in a transaction, or runs it.
func (s *Session) perform(cmd *command, words []string) {
	s.lastCommand = cmd
	switch err := s.admit(cmd, words); {
	case err != nil:
		s.reject(cmd, words, err)
	case s.transaction != nil && !cmd.is(unqueued):
		s.transaction.add(s, cmd, words)
	default:
		s.commandCount++
		s.invoke(cmd, words)
		if s.tracker != nil && s.transaction == nil && cmd.container() != "client" {
			s.tracker.caching = false
		}
	}
}

// admit makes the checks that come before a command is run or queued, in Redis's order.
func (s *Session) admit(cmd *command, words []string) error {
	if err := s.hub.wellFormed(cmd, words); err != nil {
		return err
	}
	switch {
	case !s.authenticated && !cmd.is(noAuth):
		return errNoAuth
	case s.transaction != nil && cmd.is(noMulti):
		return failure("ERR Command not allowed inside a transaction")
	}
	if s.hub.config.Cluster {
		if err := s.checkSlots(cmd, words); err != nil {
			return err
		}
	}
	switch {
	case s.hub.replica && (cmd.is(write) || cmd.name == "exec" && s.transaction.writes()):
		return errReadOnly
	case !s.w.RESP3 && s.subscribed() && !cmd.is(whenSubscribed):
		return failf("ERR Can't execute '%s': only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / PING / QUIT / RESET are allowed in this context", cmd.name)
	}
	return nil
}

// wellFormed checks that a command exists, and has a number of words that it accepts.
func (h *Hub) wellFormed(cmd *command, words []string) error {
	switch {
	case cmd == nil:
		return h.unknownCommand(words)
	case cmd.subcommands != nil && len(words) > 1,
		!cmd.accepts(len(words)) || h.version < v8_8 && !h.acceptsInVersion(cmd, len(words)):
		return h.malformed(cmd, words)
	}
	return nil
}

func (h *Hub) unknownCommand(words []string) error {
	quote, separator := "'", " "
	if h.version == base {
		quote, separator = "`", ", "
	}
	message, args := fmt.Sprintf("ERR unknown command %s%.128s%[1]s", quote, words[0]), ""
	for _, word := range words[1:] {
		if len(args) < 128 {
			args += quote + word[:min(len(word), 128-len(args))] + quote + separator
		}
	}
	if args != "" || h.version < v8_8 {
		message += ", with args beginning with: " + args
	}
	return failure(message)
}

// reject answers a command that was not run. That dooms a transaction.
func (s *Session) reject(cmd *command, words []string, err error) {
	switch {
	case cmd == nil && (strings.EqualFold(words[0], "post") || strings.EqualFold(words[0], "host:")):
		// A web page can make a browser send this, with commands as the body.
		s.hub.config.Logger.Warn("closing a connection that sent an HTTP request", "client", s.id)
		s.closing.Store(true)
		return
	case cmd != nil && cmd.name == "exec":
		if s.discardTransaction(); err != errCrossSlot {
			err = failure("EXECABORT Transaction discarded because of: " + strings.TrimPrefix(err.Error(), "ERR "))
		}
	case s.transaction != nil:
		s.transaction.doomed = true
	}
	s.writeError(err)
}

// invoke runs a well-formed command: for a client, a transaction, a script or a client that was blocked.
func (s *Session) invoke(cmd *command, words []string) {
	h, c := s.hub, &s.call
	c.cmd, c.words, c.at, c.err, c.db = cmd, words, cmd.nameWords, nil, s.tx.DB(s.dbIndex)
	s.tx.SetOrigin(cmd.operation, s.id)
	firstTry := s.waiter == nil
	if err := cmd.run(c); err == engine.ErrInvalidExpiry {
		s.writeError(failf("%s in '%s' command", err, cmd.name))
	} else if err != nil {
		s.writeError(err)
	}
	if firstTry {
		if h.counts.commands++; len(h.monitors) > 0 {
			h.showMonitors(s, cmd, words)
		}
	}
	if s.tracker != nil && cmd.flags&(readonly|untracked) == readonly {
		s.track(cmd, words)
	}
	c.words = nil
}

func (s *Session) writeError(err error) {
	s.hub.counts.errors++
	s.w.Error(err.Error())
}
