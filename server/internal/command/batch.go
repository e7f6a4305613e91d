package command

import (
	"runtime/debug"
	"time"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/resp"
)

// The engine is locked once for a batch of pipelined commands. These bound how
// long others wait for it.
const (
	maxBatch       = engine.PrefetchBatch
	maxBatchOutput = 256 << 10
	maxBatchTime   = time.Millisecond
)

// A request is a command that has been read ahead.
type request struct {
	cmd   *command // nil if unknown
	words []string
	start resp.Position
}

// A batch is the commands that are run under one lock.
type batch struct {
	requests []request
	words    []string
	keys     []string // the first of each request that has any
	flags    flags    // of those requests together
	recent   recentCommands
}

// read takes up to limit whole commands. It reports a bad frame only once no good one precedes it.
func (b *batch) read(input *resp.Framer, version Version, limit int) (err error) {
	requests, all, keys, seen := b.requests[:0], b.words[:0], b.keys[:0], flags(0)
	for len(requests) < limit {
		start, first := input.Position(), len(all)
		if all, err = input.Next(all); len(all) == first {
			break
		}
		words := all[first:]
		cmd := b.recent.find(version, words)
		requests = append(requests, request{cmd, words, start})
		if cmd != nil && cmd.keys.step > 0 && cmd.keys.first < len(words) {
			keys, seen = append(keys, words[cmd.keys.first]), seen|cmd.flags
		} else if cmd != nil && cmd.is(noMandatoryKeys) && len(words) > firstScriptKey {
			keys = append(keys, words[firstScriptKey])
		}
	}
	if b.requests, b.words, b.keys, b.flags = requests, all, keys, seen; len(requests) > 0 {
		return nil
	}
	return err
}

// Run executes a batch of the commands in input and queues their replies. It
// reports whether to call it again before reading more.
func (s *Session) Run(input *resp.Framer) (more bool) {
	if s.parked.Load() || s.closing.Load() || s.hub.lifetime.Err() != nil {
		return false
	}
	limit := maxBatch
	if input.Restricted = !s.authenticated; input.Restricted {
		limit = 1 // the next command may lift the restriction
	}
	err := s.batch.read(input, s.hub.version, limit)
	requests := s.batch.requests
	if err != nil {
		var w resp.Writer
		w.Error(err.Error())
		s.peer.Queue(w.Buf)
		s.closing.Store(true)
	}
	if len(requests) == 0 {
		return false
	}
	if done := s.runBatch(requests); done < len(requests) {
		input.Rewind(requests[done].start)
	}
	if input.Buffered() > 0 {
		return true
	}
	if input.Enlarged() { // the words that these hold would keep the buffer alive once it is replaced
		b := &s.batch
		b.requests, b.words, b.keys, s.call.pairs = wiped(b.requests), wiped(b.words), wiped(b.keys), wiped(s.call.pairs)
	}
	return false
}

// wiped returns a buffer that refers to nothing, with its old memory unless that is large.
func wiped[T any](buffer []T) []T {
	if cap(buffer) > maxKeptWords {
		return nil
	}
	clear(buffer[:cap(buffer)])
	return buffer[:0]
}

// runBatch returns how many of the requests it got through.
func (s *Session) runBatch(requests []request) (done int) {
	h := s.hub
	h.gate.Lock()
	defer h.gate.Unlock()
	defer s.survivePanic()
	if h.gate.busy != nil {
		s.answerWhileBusy(requests[0])
		return 1
	}

	tx := h.engine.Begin()
	defer func() {
		h.current = nil
		s.queueReplies()
		tx.End()
	}()
	s.tx = tx
	began := tx.Now()
	s.lastActive = began
	if len(requests) > 1 {
		tx.Prefetch(s.dbIndex, s.batch.keys)
	}
	if s.batch.flags&namesMembers != 0 {
		s.prefetchMembers(requests)
	}
	for i := range requests {
		if s.closing.Load() || s.parked.Load() || len(s.w.Buf) > maxBatchOutput {
			return i
		}
		r := &requests[i]
		slow := r.cmd != nil && !r.cmd.is(fast|brief)
		if slow {
			s.peer.Dwell()
		}
		h.current = s
		consumed := s.dispatch(r.cmd, r.words)
		s.endCommand()
		if !consumed {
			return i
		}
		if len(h.waiting.ready) > 0 {
			s.queueReplies() // or a push that the waiters cause would come before them, or inside one
			h.waiting.serve(tx)
		}
		if slow && i+1 < len(requests) {
			if tx.Tick(); tx.Now().Sub(began) > maxBatchTime {
				return i + 1
			}
		}
	}
	return len(requests)
}

// survivePanic makes a bug in a handler cost only the connection that met it.
func (s *Session) survivePanic() {
	if cause := recover(); cause != nil {
		s.hub.config.Logger.Error("closing a connection after a panic",
			"client", s.id, "panic", cause, "stack", string(debug.Stack()))
		s.closing.Store(true)
	}
}
