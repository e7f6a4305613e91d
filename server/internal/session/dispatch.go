package session

import (
	"strings"
	"time"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/frontend"
	"github.com/sellby-dev/sellby/server/internal/command"
	"github.com/sellby-dev/sellby/server/internal/spec"
)

// A failure is an error reply, code included.
type failure = engine.Error

const (
	errSyntax     = engine.ErrSyntax
	errNotInteger = engine.ErrNotInteger
)

// A call is a command that runs for a session: sent by its client, or called by its script.
type call struct {
	command.Call
	*Session
	dbIndex int // which a script changes only for itself
}

// A handler is a [command.Handler] that needs the session.
type handler = func(*call) error

var handlers = spec.NewHandlers[handler]()

// dispatch deals with a command from the client. It reports false if the command is to be read again later.
func (s *Session) dispatch(cmd *spec.Command, words []string) (consumed bool) {
	h := s.hub
	if h.pause != nil && h.pause.hold(s, cmd, words) {
		return false
	}
	if h.config.LogCommands && s.delay == nil {
		h.log.add(s, cmd, words)
	}
	s.pastHandshake = s.pastHandshake || cmd != nil && !cmd.Is(spec.Handshake)
	if s.delay != nil || h.faults.Len() > 0 {
		return s.dispatchWithFaults(cmd, words)
	}
	s.perform(cmd, words)
	return true
}

// perform refuses a command, queues it in a transaction, or runs it.
func (s *Session) perform(cmd *spec.Command, words []string) {
	s.lastCommand = cmd
	switch err := s.admit(fromClient, cmd, words); {
	case err != nil:
		s.reject(cmd, words, err)
	case s.transaction != nil && !cmd.Is(spec.Unqueued):
		s.transaction.add(s, cmd, words)
	default:
		s.commandCount++
		s.call.invoke(cmd, words)
		if s.tracker != nil && s.transaction == nil && !cmd.Is(spec.KeepsCaching) {
			s.tracker.caching = false
		}
	}
	if s.mute != nil {
		s.discardReply()
	}
}

// reject answers a command that was not run. That dooms a transaction.
func (s *Session) reject(cmd *spec.Command, words []string, err error) {
	s.countRefusal(fromClient, cmd, err)
	switch {
	case cmd == nil && (strings.EqualFold(words[0], "post") || strings.EqualFold(words[0], "host:")):
		// A web page can make a browser send this, with commands as the body.
		s.hub.config.Logger.Warn("closing a connection that sent an HTTP request", "client", s.id)
		s.closing = true
		return
	case cmd != nil && cmd.Is(spec.RunsQueue):
		s.discardTransaction()
		if err != errCrossSlot {
			err = failure("EXECABORT Transaction discarded because of: " + strings.TrimPrefix(err.Error(), "ERR "))
		}
	case s.transaction != nil:
		s.transaction.doomed = true
	}
	s.call.writeError(err)
}

// countRefusal notes a command, which is nil if it is unknown, that was not run.
func (s *Session) countRefusal(from source, cmd *spec.Command, err error) {
	if cmd != nil {
		s.hub.statsOf(cmd).Rejected++
	}
	if d, denied := err.(denial); denied {
		s.logDenial(from, d.Denial, s.user.Name)
	}
}

// invokeAgain runs a command that was admitted once, and has been kept since.
func (c *call) invokeAgain(from source, cmd *spec.Command, words []string) {
	if err := c.admit(from, cmd, words); err != nil {
		c.countRefusal(from, cmd, err)
		c.writeError(err)
	} else {
		c.invoke(cmd, words)
	}
}

// invoke runs a command that has just been admitted.
func (c *call) invoke(cmd *spec.Command, words []string) {
	h, firstTry := c.hub, c.waiter == nil
	c.Start(cmd, words, h.tx.DB(c.dbIndex))
	h.tx.SetCaller(frontend.Caller{
		Operation: cmd.Operation, Client: c.id, NoTouch: c.noTouch, KeepsExpired: h.pause != nil && cmd.Is(spec.ReadOnly),
	})
	counts := h.statsOf(cmd)
	timed := firstTry && c.worthTiming(cmd, counts.Calls)
	var began time.Duration
	if timed {
		began = time.Since(h.started)
	}
	var err error
	if run := command.HandlerOf(cmd); run != nil {
		err = run(&c.Call)
	} else {
		err = handlers[cmd.Index](c)
	}
	if err == engine.ErrInvalidExpiry {
		err = spec.Errorf("%s in '%s' command", err, cmd.Name)
	}
	switch {
	case err != nil:
		counts.Failed++
		c.writeError(err)
	case c.Wait != nil:
		h.waiting.block(c)
	}
	if firstTry {
		h.counts.commands++
		counts.Calls++
		if timed {
			took := time.Since(h.started) - began
			counts.Took(took)
			c.noteIfSlow(cmd, words, took)
		}
		if len(h.monitors) > 0 && !cmd.Is(spec.Admin|spec.SkipMonitor) {
			c.showMonitors(cmd, words)
		}
	}
	if c.tracker != nil && cmd.Is(spec.ReadOnly) && !cmd.Is(spec.Untracked) {
		c.track(cmd, words)
	}
	c.Words, c.Wait = nil, nil
}

func (c *call) writeError(err error) {
	c.hub.counts.errors.Add(err.Error())
	c.W.Error(err.Error())
}

// cloned returns a copy of lent words, in two allocations.
func cloned(words []string) []string {
	all, copies := strings.Join(words, ""), make([]string, len(words))
	if len(words) == 1 {
		all = strings.Clone(all)
	}
	for i, word := range words {
		copies[i], all = all[:len(word)], all[len(word):]
	}
	return copies
}
