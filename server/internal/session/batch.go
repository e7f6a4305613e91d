package session

import (
	"time"

	"github.com/sellby-dev/sellby/engine/frontend"
	"github.com/sellby-dev/sellby/server/internal/spec"
	"github.com/sellby-dev/sellby/server/resp"
)

// The engine is locked once for a batch of pipelined commands. These bound how long the sweep and the Go API wait for it.
const (
	maxBatch       = frontend.PrefetchBatch
	maxBatchOutput = 256 << 10
	maxBatchTime   = time.Millisecond
)

// Replies are held back until this many bytes of them, or the end of the input.
const sendSize = 64 << 10

// A request is a command that has been read ahead.
type request struct {
	cmd   *spec.Command // nil if unknown
	words []string
	start resp.Position
}

// A batch is the commands that are run under one lock.
type batch struct {
	requests []request
	words    []string
	keys     []string   // the first of each request that has any
	flags    spec.Flags // of those requests together
	recent   spec.Cache

	members []string // to be prefetched
	scores  []float64
}

// read takes up to limit whole commands. It reports a bad frame only once no good one precedes it.
func (b *batch) read(input *resp.Framer, version spec.Version, limit int) (err error) {
	requests, all, keys, flags := b.requests[:0], b.words[:0], b.keys[:0], spec.Flags(0)
	for len(requests) < limit {
		start, first := input.Position(), len(all)
		all, err = input.Next(all)
		if len(all) == first {
			break
		}
		words := all[first:]
		cmd := b.recent.Find(version, words)
		requests = append(requests, request{cmd, words, start})
		if cmd != nil && 0 < cmd.FirstKey && cmd.FirstKey < len(words) {
			keys = append(keys, words[cmd.FirstKey])
			flags |= cmd.Flags
		}
	}
	b.requests, b.words, b.keys, b.flags = requests, all, keys, flags
	if len(requests) > 0 {
		return nil
	}
	return err
}

// forgetWords drops the references that would keep a large input buffer alive.
func (b *batch) forgetWords() {
	const maxKeptWords = 16 << 10
	clear(b.requests[:cap(b.requests)])
	clear(b.keys[:cap(b.keys)])
	clear(b.members[:cap(b.members)])
	clear(b.words[:cap(b.words)])
	if cap(b.words) > maxKeptWords {
		b.words = nil
	}
}

// A State is what a session needs after [Session.Run].
type State uint8

// The states.
const (
	Idle     State = iota // more input, or a wake
	Ready                 // another Run
	Scripted              // another Run, on a goroutine that a script may keep for any time
	Draining              // room for its last output
	Finished              // its connection closed, after what was written
	Aborted               // its connection closed at once
)

// Run executes a batch of the commands in input, and sends what output it can. What the commands push to
// other clients is sent before their own replies. Unless mayRunScripts is set, it stops before any that could run one.
func (s *Session) Run(input *resp.Framer, mayRunScripts bool) State {
	h := s.hub
	h.lock()
	defer h.unlock()
	state := s.runBatch(input, mayRunScripts)
	if s.closing {
		s.release()
	}
	if h.busy == nil {
		h.Settle()
	}
	h.sendUnsentExcept(s)
	if state != Ready || s.closing || s.out.unsent() >= sendSize {
		s.send()
	}
	switch {
	case s.aborted:
		s.release()
		return Aborted
	case s.closing && s.out.unsent() > 0:
		return Draining
	case s.closing:
		return Finished
	}
	return state
}

func (s *Session) runBatch(input *resp.Framer, mayRunScripts bool) State {
	h := s.hub
	unread := input.Buffered()
	s.inputWaiting = unread > 0
	if !s.inputWaiting || s.parked() || s.closing || h.stopping.Load() {
		return Idle
	}
	b, limit := &h.batch, maxBatch
	if h.busy != nil {
		b = &h.batchWhileBusy
	}
	input.Restricted = s.needsLogin()
	if input.Restricted {
		limit = 1 // the next command may lift the restriction
	}
	if err := b.read(input, h.version, limit); err != nil {
		s.writer().Error(err.Error())
		s.closing = true
	}
	if len(b.requests) == 0 {
		return Idle
	}
	done := s.runRequests(b, mayRunScripts)
	state := Ready
	if done < len(b.requests) {
		input.Rewind(b.requests[done].start)
		if !mayRunScripts && !s.parked() && s.mayLinger(b.requests[done].cmd) {
			state = Scripted
		}
	}
	h.counts.bytesIn += int64(unread - input.Buffered())
	s.inputWaiting = input.Buffered() > 0
	if s.inputWaiting {
		return state
	}
	if input.Enlarged() {
		b.forgetWords()
		h.env.ForgetWords()
	}
	return Idle
}

// runRequests returns how many of the requests it got through.
func (s *Session) runRequests(b *batch, mayRunScripts bool) (done int) {
	h := s.hub
	defer s.endReply(h.current) // after a panic
	defer s.survivePanic()
	began, outputLimit := h.tx.Now(), s.out.unsent()+maxBatchOutput
	s.lastActive, s.idleSeconds, s.alone = began, 0, len(b.requests) == 1
	s.prefetch(b)
	s.writer()
	for i := range b.requests {
		r := &b.requests[i]
		if s.closing || s.parked() || s.out.unsent() > outputLimit || !mayRunScripts && s.mayLinger(r.cmd) {
			return i
		}
		interrupted := s.beginReply()
		consumed := s.dispatch(r.cmd, r.words)
		s.endReply(interrupted)
		if !consumed {
			return i
		}
		if h.busy != nil {
			continue // time stands still for the script, and waiters must not see its work half done
		}
		if len(h.waiting.ready) > 0 {
			h.waiting.serve(h.tx)
		}
		if r.cmd != nil && !r.cmd.Is(spec.Fast|spec.Brief) && i+1 < len(b.requests) {
			h.tx.Tick()
			if h.tx.Now().Sub(began) > maxBatchTime || h.stopping.Load() {
				return i + 1
			}
		}
	}
	return len(b.requests)
}

// mayLinger reports whether a command may run Lua or sleep.
func (s *Session) mayLinger(cmd *spec.Command) bool {
	switch {
	case cmd == nil:
		return false
	case s.transaction != nil:
		return cmd.Is(spec.RunsQueue) && s.transaction.has(spec.Lingers)
	}
	return cmd.Is(spec.Lingers)
}
