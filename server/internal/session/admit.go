package session

import (
	"slices"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/internal/spec"
)

// A source is where a command comes from.
type source uint8

const (
	fromClient      source = iota
	fromTransaction        // it was admitted to the queue, and EXEC now runs it
	fromWaiter             // it has blocked, and is tried again
	fromScript
)

const (
	errNoAuth    failure = "NOAUTH Authentication required."
	errCrossSlot failure = "CROSSSLOT Keys in request don't hash to the same slot"
	errReadOnly  failure = "READONLY You can't write against a read only replica."
	errUnsaved   failure = "MISCONF Redis is configured to save RDB snapshots, but it's currently unable to persist to disk. " +
		"Commands that may modify the data set are disabled, because this instance is configured to report errors during writes " +
		"if RDB snapshotting fails (stop-writes-on-bgsave-error option). Please check the Redis logs for details about the RDB error."
)

// admit makes all the checks that come before a command is run or queued, in Redis's order. A
// script passes them as its caller. Each check says which sources it spares, and why. It counts and logs
// nothing, since a command that a pause then holds back comes here again.
func (s *Session) admit(from source, cmd *spec.Command, words []string) error {
	h := s.hub
	if !h.version.WellFormed(cmd, words) {
		return s.malformed(from, cmd, words)
	}
	if cmd.Is(spec.OnlySentinel) && h.sentinel == nil || h.sentinel != nil && !cmd.Is(spec.OnSentinel) {
		return s.malformed(from, nil, words)
	}
	if s.needsLogin() && !cmd.Is(spec.NoAuth) {
		return errNoAuth
	}
	if from == fromClient && s.transaction != nil && cmd.Is(spec.NoMulti) {
		return failure("ERR Command not allowed inside a transaction")
	}
	if from == fromScript {
		if err := h.scripts.run.permits(cmd); err != nil {
			return err
		}
	}
	if !s.user.Unrestricted() {
		if err := s.checkPermission(from, cmd, words); err != nil {
			return err
		}
	}
	if h.env.Cluster {
		if err := s.checkSlots(from, cmd, words); err != nil {
			return err
		}
	}
	// Keys are evicted only between clients' commands. A script is judged by the state in which it began.
	if from == fromClient && h.settings.Limit.MaxMemory > 0 {
		h.makeRoom()
		if h.full && s.takesMemory(cmd, words) {
			return engine.ErrOutOfMemory
		}
	}
	// A transaction is judged whole at EXEC, so that it is never cut in the middle.
	if h.stopsWrites() && from != fromTransaction && (s.writes(cmd) || cmd.Is(spec.HealthCheck) && from == fromClient) {
		return errUnsaved
	}
	if s.onReplica() && from != fromTransaction && s.writes(cmd) {
		return errReadOnly
	}
	// The rest are about whether the connection can take a reply now, which is settled for any other source.
	if from != fromClient {
		return nil
	}
	if !s.out.RESP3 && s.subscribed() && !cmd.Is(spec.WhenSubscribed) {
		return spec.Errorf("ERR Can't execute '%s': only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / PING / QUIT / RESET are allowed in this context", cmd.Name)
	}
	if h.busy != nil && !cmd.Is(spec.AllowBusy) {
		return h.busy
	}
	return nil
}

// writes reports whether a command is a write, or runs a transaction that has one.
func (s *Session) writes(cmd *spec.Command) bool {
	return cmd.Is(spec.Write) || cmd.Is(spec.RunsQueue) && s.transaction.has(spec.Write)
}

func (s *Session) malformed(from source, cmd *spec.Command, words []string) error {
	switch {
	case from != fromScript:
		return s.hub.version.Malformed(cmd, words)
	case spec.Known(cmd, words):
		return failure("ERR Wrong number of args calling Redis command from script")
	}
	return failure("ERR Unknown Redis command called from script")
}

// checkSlots refuses a command, a transaction or a script whose keys are in several slots.
func (s *Session) checkSlots(from source, cmd *spec.Command, words []string) error {
	var slot spec.Slot
	switch {
	case cmd.Is(spec.AnySlot):
	case from == fromScript:
		return s.hub.scripts.run.checkSlots(cmd, words)
	case cmd.Is(spec.RunsQueue) && s.transaction != nil:
		if slices.ContainsFunc(s.transaction.queued, func(r request) bool { return !slot.Holds(r.cmd, r.words) }) {
			return errCrossSlot
		}
	case !slot.Holds(cmd, words):
		return errCrossSlot
	}
	return nil
}
